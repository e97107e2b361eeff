/**
 * `queries/` answers the shells' questions about a brain: what is pending (here), what is broken, where a claim comes
 * from, and what past cycles did. A fix or an edit that is asked for here only changes the queue.
 */

import type { OpenBrain } from "../open/open-brain";
import { StoredQueue } from "../queue/stored-queue";
import type { Preview, QueueItem } from "../types/engine";

/** Everything pending, the most valuable first and what is outdated last. */
export function listQueue(open: OpenBrain, { parentTitles = false }: { parentTitles?: boolean } = {}): QueueItem[] {
  const queue = new StoredQueue(open);
  const proposals = queue.ranked();
  queue.refresh(proposals);
  const items = proposals.map((proposal): QueueItem => {
    const { item } = queue.preview(proposal);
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
  return queue.preview(queue.findFresh(id));
}
