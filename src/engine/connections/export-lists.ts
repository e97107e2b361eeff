/** Remembers which conversations each export holds, so that a large one is not read through for every cycle and recall. */
import * as z from "zod";
import { attempt, hashOf } from "../../base";
import { exportFormatNames } from "../../transcripts/formats/format";
import type { ExportLists } from "../../transcripts/holders";
import type { OpenBrain } from "../open/open-brain";

/** It holds ids, times and sizes, and nothing that was said. */
export const EXPORTS_FOLDER = "local/exports";

const listSchema = z.object({
  stamp: z.string(),
  fault: z.string().optional(),
  sessions: z.array(
    z.object({
      id: z.string(),
      format: z.enum(exportFormatNames),
      bytes: z.number(),
      modifiedMs: z.number(),
      began: z.string().optional(),
      workingFolder: z.string().optional(),
      ignored: z.literal("program").optional(),
    }),
  ),
});

export function exportListsOf({ state, forgotten }: OpenBrain): ExportLists {
  const nameOf = (file: string): string => `${EXPORTS_FOLDER}/${hashOf(file)}.json`;
  return {
    get(file, stamp) {
      const stored = state.read(nameOf(file), listSchema);
      return stored?.stamp === stamp ? stored : undefined;
    },
    set(file, stamp, { sessions, fault }) {
      const kept = sessions.filter(({ id }) => !forgotten.hasName(id));
      // A brain that cannot be written to can still be read.
      attempt(() => state.write(nameOf(file), { stamp, fault, sessions: kept }));
    },
  };
}
