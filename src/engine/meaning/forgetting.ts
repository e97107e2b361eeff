import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isWork } from "../../brain/notes/note";
import type { Erasure } from "../../review/forgetting/erasure";
import { ifPresent, removeFolder } from "../../review/state/disk";
import type { State } from "../../review/state/state";
import { VECTORS_FOLDER } from "./vector-cache";

/** A vector does not say which source it is of, so all go. Those of tasks cost requests, and go only with a task. */
export function forgetVectors(state: State, { sources }: Erasure): void {
  const folder = state.file(VECTORS_FOLDER);
  const mayBeTask = sources.some((note) => isWork(note) || note.text === "");
  const names = ifPresent(() => readdirSync(folder)) ?? [];
  // The background's claim goes first, so that it stores nothing more.
  for (const name of names.sort((a, b) => Number(b.endsWith(".lock")) - Number(a.endsWith(".lock"))))
    if (mayBeTask || !/(-tasks|\.json)$/.test(name)) removeFolder(join(folder, name));
}
