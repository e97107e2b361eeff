import * as z from "zod";
import { once } from "../../base";
import type { ForgottenMark } from "../../brain/forgotten";
import type { State } from "../../review/state/state";

/** It goes into git, so that no clone reads a forgotten source. Its files are never packed. */
export const FORGOTTEN_FOLDER = "forgotten";
/** A copy of each mark, which no stash and no older branch takes away. */
const KEPT_FOLDER = "local/forgotten";

/** It is made at first use, so that a brain that has forgotten nothing starts without it. */
const markSchema = once(() => {
  const hashes = z.array(z.string());
  return z.object({
    id: z.string(),
    names: hashes,
    phrases: z.array(z.number()),
    turns: hashes,
    hasClaims: z.boolean().optional(),
  });
});

export function readForgotten(state: State): ForgottenMark[] {
  const readOnly = state.withoutWriting();
  return markNames(state).flatMap(
    (name) => readOnly.read(name, markSchema()) ?? readOnly.read(keptName(name), markSchema()) ?? [],
  );
}

/** The name of each mark in the shared folder, whether it is there now or only its copy is. */
export function markNames(state: State): string[] {
  const kept = state.listLoose(KEPT_FOLDER).map((name) => FORGOTTEN_FOLDER + name.slice(KEPT_FOLDER.length));
  return [...new Set([...state.listLoose(FORGOTTEN_FOLDER), ...kept])].sort();
}

export function keptName(name: string): string {
  return KEPT_FOLDER + name.slice(FORGOTTEN_FOLDER.length);
}

/** Changes when a source is forgotten, here or by a pull. */
export function forgottenSignature(state: State): string {
  return markNames(state).join();
}
