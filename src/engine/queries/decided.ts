/** What a past decision was about, and the change that was decided. */

import { type Decoded, hashOf, once, orConflict, Refusal } from "../../base";
import { applyEdit, linesOf } from "../../review/merge-text";
import { render } from "../../review/plan";
import type { FileChange } from "../../review/proposal";
import type { PastDecision } from "../../review/state/records";
import { atCurrentPaths } from "../../review/state/renamed";
import type { OpenBrain } from "../open/open-brain";
import { StoredQueue } from "../queue/stored-queue";
import { wholeHistory } from "../queue/undoing";
import type { Decided } from "../types/queries";

/** Stands in for a line that was only near the change, and of which nothing but its hash is left. */
const LOST_LINE = "(a line that has been changed since)\n";

export function decided(open: OpenBrain, id: string): Decided {
  const history = wholeHistory(open);
  const past = history.findLast(({ proposal }) => proposal.id === id);
  if (!past) throw new Refusal(`This machine keeps no decision on ${id}.`);
  const { proposal, verdict, unwritten } = past;
  const { item, changes } = new StoredQueue(open).preview(proposal);
  const files = verdict === "accepted" ? past.files : unwritten;
  return {
    item: { ...item, outdated: undefined },
    verdict,
    // A rejection whose diff was not kept is shown as it would apply today.
    changes: files ? writtenBy({ ...past, files }, history, open) : changes,
  };
}

/**
 * History keeps the lines that a change removed, and a hash of each line that it left. So the text is put together
 * from the lines that can still be found: in the note, in what later decisions removed, and in the proposal itself.
 */
function writtenBy(past: PastDecision, history: readonly PastDecision[], open: OpenBrain): FileChange[] {
  const lines = new Map<string, string>();
  const learn = (text = ""): void => {
    for (const line of linesOf(text)) lines.set(hashOf(line), line);
  };
  const notes = once(() => [...open.brain.notes.values()]);
  const moved = orConflict(() => atCurrentPaths(past, open.read, notes, new Map()).files);
  const paths = new Set([...past.files, ...(typeof moved === "string" ? [] : moved)].map(({ path }) => path));
  for (const path of paths) learn(open.read(path)?.text);
  for (const { path, back } of history.flatMap(({ files, unwritten = [] }) => [...files, ...unwritten]))
    if (paths.has(path)) for (const hunk of back.hunks) learn(hunk.lines.join(""));
  for (const { added } of past.unwritten ?? []) for (const line of added) learn(line);

  const assembled = (): FileChange[] =>
    past.files.map(({ path, before, after, back }) => {
      const left = back.base.map((hash) => lines.get(hash) ?? LOST_LINE);
      const earlier = applyEdit({ ...back, base: left.map(hashOf) }, left.join(""));
      return { path, before: before && earlier, after: after && left.join("") };
    });
  const changes = assembled();
  if (past.files.every(({ back }) => back.base.every((hash) => lines.has(hash)))) return changes;

  const asItWas = (path: string): Decoded | undefined => {
    const change = changes.find((each) => each.path === path);
    if (!change) return open.read(path);
    return change.before === undefined ? undefined : { text: change.before, editable: true };
  };
  const again = orConflict(() => render(past.proposal, open.brain, asItWas));
  for (const { after } of typeof again === "string" ? [] : again) learn(after);
  for (const { text } of past.proposal.edits) learn(text);
  return assembled();
}
