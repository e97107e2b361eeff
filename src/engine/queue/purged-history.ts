/** Rewrites the history as if a source had never been read, so that undo still works and brings none of its words back. */

import { isDeepStrictEqual } from "node:util";
import { orConflict } from "../../base";
import { parseNote } from "../../brain/notes/parse-note";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import { presetOf } from "../../review/decision";
import type { Erasure } from "../../review/forgetting/erasure";
import type { Traces } from "../../review/forgetting/traces";
import { overlaid } from "../../review/plan";
import type { FileChange } from "../../review/proposal";
import { reversal, undoDataOf } from "../../review/state/decide";
import { type PastDecision, readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { blankOf, proposalWithout } from "./purged-proposal";

type Written = PastDecision["files"][number];

/** By name, the records that change. One that has nothing left to show or to undo is undefined. */
export function historyWithout(
  open: OpenBrain,
  erasure: Erasure,
  traces: Traces,
  changes: readonly FileChange[],
): Map<string, PastDecision | undefined> {
  const { layout } = open;
  const revised = new Map<string, PastDecision | undefined>();
  const stepBack = stepperFor(open, erasure, traces, changes);
  for (const { name, ...past } of readHistory(open.state).reverse()) {
    const files = past.files.flatMap((file) => stepBack(past, file) ?? []);
    const isForgetting = past.proposal.kind === "forget" && past.verdict === "accepted";
    const rest = isForgetting ? past.proposal : proposalWithout(past.proposal, erasure, traces, layout);
    const now: PastDecision = {
      ...past,
      files,
      // A rejected diff is needed for nothing but showing, so it goes without a search for the source's words.
      ...(past.unwritten?.length && { unwritten: undefined }),
      proposal: rest === past.proposal ? rest : rest ? withClaimsRecounted(rest) : blankOf(past.proposal),
      ...(past.question && { question: proposalWithout(past.question, erasure, traces, layout) }),
      ...(past.reason && traces.tells(past.reason) && { reason: presetOf(past.reason) }),
      ...(!rest && { isPurged: true }),
    };
    if (!isDeepStrictEqual(now, past)) revised.set(name, rest || files.length > 0 ? now : undefined);
  }
  return revised;
}

/**
 * Gives a function that takes each written file in turn, the latest first. It goes back through two lines of versions:
 * those that there were, and the same without the source. The step between two of the latter is what undo keeps.
 */
function stepperFor(
  open: OpenBrain,
  erasure: Erasure,
  traces: Traces,
  changes: readonly FileChange[],
): (past: PastDecision, file: Written) => Written | undefined {
  const actual = new Map<string, FileChange>();
  const purged = new Map(changes.map(({ path, after }) => [path, after]));
  const linesIn = ({ back }: Written): string[] => back.hunks.flatMap(({ lines }) => lines);

  return (past: PastDecision, file: Written): Written | undefined => {
    const { path } = file;
    const to = erasure.pathOf(path);
    const isNameless =
      erasure.gone.has(path) ||
      (!erasure.keeps(path) && traces.tells(path) && (erasure.isSource(path) || linesIn(file).length === 0));
    if (isNameless) return undefined;
    const now = orConflict(() => ({ text: purged.has(to) ? purged.get(to) : open.read(path)?.text }));
    if (typeof now === "string") return file;
    // Words that the file will hold anyway are not brought back by an undo.
    const restores = (written: Written): boolean =>
      linesIn(written).some((line) => traces.quotes(line, erasure.isSource(path) ? "" : now.text));
    if (erasure.isSource(path)) return linesIn(file).some((line) => traces.tells(line)) ? undefined : file;
    if (!purged.has(to) && !restores(file)) return file;

    const read = overlaid(actual, open.read);
    const back = orConflict(() => reversal({ ...past, files: [file] }, read));
    if (typeof back === "string") return to !== path || restores(file) ? undefined : file;
    for (const change of back) actual.set(path, change);
    const earlier = read(path)?.text;
    const rest = earlier === undefined ? undefined : erasure.without(path, earlier);
    const isEmptied =
      rest !== undefined &&
      rest !== earlier &&
      erasure.isEmptied(parseNote(path, { text: rest, editable: true }, open.layout), rest);
    const before = isEmptied ? undefined : rest;
    const step = undoDataOf({ ...file, path: to, before, after: now.text });
    if (before === now.text || restores(step) || (now.text === undefined && traces.tells(to, before))) return undefined;
    purged.set(to, before);
    return step;
  };
}
