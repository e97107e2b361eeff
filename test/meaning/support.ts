import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { buildEmbedder } from "../../scripts/build-embedder.mjs";
import { installModel, modelInFolder } from "../../src/model/meaning/install";
import type { MeaningPlaces } from "../../src/model/meaning/local-model";
import { scratchFolder } from "../support/brain";
import { tinyModel } from "../support/tiny-model";

/** It lies beside the command that `cliPath` builds, as it does in `dist/`. */
export const program: string = await buildEmbedder(process.env.HOME);

export function emptyPlaces(): MeaningPlaces {
  return { folder: join(scratchFolder(), "meaning"), program };
}

export async function withTinyModel(): Promise<{ meaning: MeaningPlaces }> {
  const meaning = emptyPlaces();
  await installModel(await modelInFolder(scratchFolder(tinyModel())), meaning);
  return { meaning };
}

const vectorsIn = (root: string) => join(root, ".sleep-cycle/local/embeddings");

export function vectorFiles(root: string): string[] {
  const names = existsSync(vectorsIn(root)) ? readdirSync(vectorsIn(root), { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => name.endsWith(".vectors")).map((name) => join(vectorsIn(root), name));
}

export const isAtWork = (root: string) => existsSync(join(vectorsIn(root), "background.lock"));

export function backgroundDone(root: string): Promise<void> {
  return expect.poll(() => isAtWork(root), { timeout: 100_000 }).toBe(false);
}
