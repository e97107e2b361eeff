/**
 * `queries/` answers the shells' questions about a brain: what is pending (here), what is broken, where a claim comes
 * from, and what past cycles did. A fix or an edit that is asked for here only changes the queue.
 */

import { editBetween } from "../../review/merge-text";
import type { Proposal } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import { StoredQueue } from "../queue/stored-queue";
import type { Preview, QueueItem } from "../types/engine";
import { stampsIn } from "./proposed-text";

/** Everything pending, the most valuable first and what is outdated last. */
export function listQueue(open: OpenBrain, { parentTitles = false }: { parentTitles?: boolean } = {}): QueueItem[] {
  const queue = new StoredQueue(open);
  const proposals = queue.ranked();
  queue.refresh(proposals);
  const items = proposals.map((proposal): QueueItem => {
    const { item } = withAlongside(queue.preview(proposal), proposal);
    if (!parentTitles || item.parent === undefined) return item;
    // A move's targets are the task and then its new parent.
    const [task = "", parent = ""] = proposal.targets;
    const { brain } = open;
    return { ...item, parentTitle: brain.notes.get(parent)?.title, formerParentTitle: brain.parentOf(task)?.title };
  });
  // From level 2 the person reviews QA's decisions, its rejections first.
  if ((open.options.automation?.trust ?? 1) >= 2)
    items.sort((a, b) => Number(b.qa?.passed === false) - Number(a.qa?.passed === false));
  return [...items.filter((item) => !item.outdated), ...items.filter((item) => item.outdated)];
}

export function show(open: OpenBrain, id: string): Preview {
  const queue = new StoredQueue(open);
  const proposal = queue.findFresh(id);
  return withAlongside(queue.preview(proposal), proposal);
}

/** Beyond this many lines, the other files deserve a diff. */
const MOST_ALONGSIDE = 3;

function withAlongside(preview: Preview, proposal: Proposal): Preview {
  const [made, ...rest] = preview.changes;
  if (!made || made.before !== undefined || rest.length === 0) return preview;
  const stamps = stampsIn(proposal);
  const alongside: { path: string; line: string }[] = [];
  for (const { path, before = "", after } of rest.filter((each) => !stamps.includes(each.path))) {
    const { hunks } = editBetween(before, after ?? "");
    if (after === undefined || hunks.some(({ from, to }) => to > from)) return preview;
    for (const line of hunks.flatMap(({ lines }) => lines))
      if (line.trim()) alongside.push({ path, line: line.trim() });
  }
  const isFew = alongside.length > 0 && alongside.length <= MOST_ALONGSIDE;
  return isFew ? { ...preview, item: { ...preview.item, alongside } } : preview;
}
