/** What a person should look at after a memory's statement is superseded. */

import { Conflict } from "../../base/refusal";
import type { Snapshot } from "../../brain/brain";
import { indexFiles } from "../../brain/notes/layout";
import { firstText } from "../../markdown/fields";
import { withSuperseded } from "../../review/operations/claims";
import { hookOf, indexLines, isEntryOf } from "../../review/operations/index-lines";
import { retraction } from "../../review/operations/retraction";
import type { SupersedeOperation } from "../../review/proposal";

/** A sentence to end a reason with, naming the summaries that the operation leaves as they are. Empty if none. */
export function summaryCheck(operation: SupersedeOperation, brain: Snapshot): string {
  const { index } = brain.layout;
  const note = brain.notes.get(operation.path);
  if (!index || !note) return "";
  const hook = indexFiles(brain.layout).flatMap((path) =>
    indexLines(brain.notes.get(path)?.text ?? "")
      .filter((line) => isEntryOf(line, path, note.path))
      .map((line) => hookOf(line)),
  )[0];
  let mend: ReturnType<typeof retraction>;
  try {
    const after = withSuperseded({ path: note.path, text: note.text, layout: brain.layout }, operation);
    mend = retraction(note.text, after, brain.layout);
  } catch (error) {
    // The statement is still pending, so no summary repeats it yet.
    if (!(error instanceof Conflict)) throw error;
  }
  const unchanged = Object.entries({ description: firstText(note.fields, "description"), "index hook": hook })
    .filter(([, summary]) => summary && (mend?.(summary) ?? summary) === summary)
    .map(([name]) => name);
  if (unchanged.length === 0) return "";
  return ` Check its ${unchanged.join(" and ")}, which this leaves unchanged.`;
}
