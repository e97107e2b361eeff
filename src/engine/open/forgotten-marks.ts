import * as z from "zod";
import { once } from "../../base";
import type { ForgottenMark } from "../../brain/forgotten";
import type { State } from "../../review/state/state";

/** It goes into git, so that no clone reads a forgotten source. Its files are never packed. */
export const FORGOTTEN_FOLDER = "forgotten";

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
  return state.listLoose(FORGOTTEN_FOLDER).flatMap((name) => state.withoutWriting().read(name, markSchema()) ?? []);
}

/** Changes when a source is forgotten, here or by a pull. */
export function forgottenSignature(state: State): string {
  return state.listLoose(FORGOTTEN_FOLDER).join();
}
