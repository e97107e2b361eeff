/** Turns meaning on and off, by putting a model in its place and taking it away. Only the user's own command leads here. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../../base";
import { localEmbedder } from "./local-embedder";
import { ABOUT_FILE, type LocalModel, type MeaningPlaces, MODEL_FILES } from "./local-model";
import type { ModelFiles } from "./usual-model";

/** Where a copy of a hub's repository has its network, the smallest first. */
const NETWORKS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

/** A sentence-transformers model in ONNX, laid out as on the hub. */
export async function modelInFolder(folder: string): Promise<ModelFiles> {
  const fileOf = (...names: string[]): Promise<Buffer> => {
    const file = names.map((name) => join(folder, name)).find(existsSync);
    if (!file) throw new Refusal(`${folder} holds no model: it has no ${names.join(" or ")}.`);
    return readFile(file);
  };
  return {
    origin: folder,
    network: await fileOf(...NETWORKS),
    tokenizer: await fileOf(MODEL_FILES.tokenizer),
    tokenizerSettings: await fileOf(MODEL_FILES.tokenizerSettings),
  };
}

/** The model takes its place whole, and only once it has made a vector. Until then, any earlier one stays. */
export async function installModel(files: ModelFiles, places: MeaningPlaces): Promise<LocalModel> {
  await mkdir(dirname(places.folder), { recursive: true });
  const staging = await mkdtemp(`${places.folder}-`);
  try {
    const folder = join(staging, "new");
    await mkdir(folder);
    const digest = createHash("sha256");
    for (const [part, name] of Object.entries(MODEL_FILES) as [keyof typeof MODEL_FILES, string][]) {
      digest.update(files[part]);
      await writeFile(join(folder, name), files[part], { flush: true });
    }
    const about = { id: digest.digest("hex").slice(0, 16), origin: files.origin };
    await writeFile(join(folder, ABOUT_FILE), JSON.stringify(about), { flush: true });
    await localEmbedder({ ...places, ...about, folder })
      .embed(["A first sentence."])
      .catch((error: unknown) => {
        throw new Refusal(`${files.origin} cannot be used, so nothing has changed. ${messageOf(error)}`);
      });
    if (existsSync(places.folder)) await rename(places.folder, join(staging, "old"));
    await rename(folder, places.folder);
    return { ...places, ...about };
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function removeModel({ folder }: MeaningPlaces): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
