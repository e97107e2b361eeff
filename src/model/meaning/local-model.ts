/**
 * Where the local model is kept. It lies among the user's own files, outside every brain, and only `install.ts` puts it
 * there. So its being there is the user's consent, which no repository can give.
 */

import { readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { attempt } from "../../base";

export interface MeaningPlaces {
  /** It exists only while meaning is on. */
  readonly folder: string;
  /** The built `src/embedder/main.ts`. */
  readonly program: string;
}

export interface LocalModel extends MeaningPlaces {
  /** A hash of its files. */
  readonly id: string;
  /** Its name on the hub, or the folder that it was copied from. */
  readonly origin: string;
}

export const MODEL_FILES = {
  network: "model.onnx",
  tokenizer: "tokenizer.json",
  tokenizerSettings: "tokenizer_config.json",
} as const;
export const ABOUT_FILE = "about.json";

/** `script` is any script in `dist/`, by default the one that this process was started with. */
export function meaningPlaces(script: string = process.argv[1] ?? ""): MeaningPlaces {
  return {
    // A relative XDG_DATA_HOME must not lead into the current folder, which may be a clone.
    folder: resolve(homedir(), envPaths("sleep-cycle", { suffix: "" }).data, "meaning"),
    program: join(dirname(attempt(() => realpathSync(script)) ?? script), "embedder.js"),
  };
}

/** Nothing while meaning is off. */
export function installedModel(places: MeaningPlaces | undefined): LocalModel | undefined {
  if (!places) return undefined;
  const { id, origin } = Object(attempt(() => JSON.parse(readFileSync(join(places.folder, ABOUT_FILE), "utf8"))));
  return typeof id === "string" && typeof origin === "string" ? { ...places, id, origin } : undefined;
}
