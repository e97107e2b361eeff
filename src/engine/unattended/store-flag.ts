/** A store's own request for a cycle. The flag's file is the tool's, so the cycle's record says that it was answered. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { probeOf } from "../../brain/layouts/detect";
import { type CycleRecord, seenMark } from "../../review/store/records";
import type { OpenBrain } from "../open-brain";

/** A flag is raised anew only when its file has been written again and a session has ended since. Either alone is no news. */
export function flagMarks({ layout, root }: OpenBrain): string[] {
  const flag = layout.store?.raisedFlag?.(probeOf(root));
  if (!flag) return [];
  const written = statSync(join(root, flag.file), { throwIfNoEntry: false })?.mtimeMs;
  return [`flag after ${flag.occasion}`, `flag written ${written}`].map(seenMark);
}

export function flagIsDue(open: OpenBrain, last: CycleRecord | undefined): string | undefined {
  const marks = flagMarks(open);
  const isNew = marks.length > 0 && !marks.some((mark) => last?.seen?.includes(mark));
  return isNew ? "The store's own flag asks for a cycle." : undefined;
}
