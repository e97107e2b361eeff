/** Clears long-finished tasks off the board, as `backlog cleanup` does, for an owner who has done that before. */

import { bestFirst, daysBetween, folderOf, groupBy, localDay, once } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, isConflictCopy, isOpen, isWork, type Note } from "../../brain/notes/note";
import { strayLinksTo } from "../../brain/stray-links";
import { hasDottedAddress, listOf } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { canEdit, unchanged } from "../shared/changes";
import { byPath, lastActivity, lastChange, notesWhere } from "../shared/notes";
import type { Mender } from "./mender";

/** What was finished in the brain's last so many days of work is still of interest. */
const RECENT_DAYS = 30;

export const finishedTasks: Mender = {
  looksFor: "finished tasks that are still on the board",
  find(context): GroupDraft[] {
    const { brain, shared, queue, today } = context;
    const { completedPath } = brain.layout.closing;
    if (!completedPath) return [];
    const done = notesWhere(brain, (note) => isWork(note) && note.status === "done").sort(byPath);
    // The owner may keep finished tasks in the archive instead.
    const offBoard = done.filter(({ path }) => !completedPath(path));
    const [usual] = bestFirst([...groupBy(offBoard, ({ path }) => folderOf(path))], ([, tasks]) => tasks.length);
    const justClosed = new Set(
      queue.decided
        .filter(({ kind, at }) => kind === "complete" && daysBetween(localDay(new Date(at)), today) < RECENT_DAYS)
        .flatMap(({ basis }) => Object.keys(basis)),
    );
    const cited = once(() => [...brain.notes.values()].flatMap(({ fields }) => listOf(fields.references)).join("\n"));
    const parts = done.flatMap((task): PartDraft[] => {
      const { path } = task;
      const [to, changed] = [completedPath(path), lastChange(task, brain)];
      if (!to || !changed || usual?.[0] !== folderOf(to) || justClosed.has(path) || brain.notes.has(to)) return [];
      if (daysBetween(changed, lastActivity(context) ?? changed) < RECENT_DAYS || isNeededHere(task, brain)) return [];
      if (!canEdit(task) || cited().includes(path) || !shared.mayCarry(task, { ...task, path: to })) return [];
      const line = `${task.id ?? path}, “${task.title}”, last changed on ${changed}`;
      return [{ targets: [path], line, operations: [unchanged(task, "status"), { op: "move", path, to }] }];
    });
    return [
      {
        sort: "finished-tasks",
        kind: "archive",
        titles: ["Move a finished task to the completed ones", "Move # finished tasks to the completed ones"],
        reason:
          "Each has been done for a month, and still crowds the board. It moves as it is, to where your other finished tasks are.",
        parts,
        most: 200,
      },
    ];
  },
};

/** Whether open work is above or beneath it, or a link depends on its place. */
function isNeededHere(task: Note, brain: Snapshot): boolean {
  const family = [brain.parentOf(task.path) ?? [], brain.childrenOf(task.path)].flat();
  const links = [...brain.edgesTo(task.path), ...brain.edgesFrom(task.path), ...strayLinksTo(task.path, brain)];
  return (
    isConflictCopy(task) ||
    family.some(isOpen) ||
    hasDottedAddress(bodyOf(task)) ||
    links.some(({ reference }) => reference.isPath || reference.target.includes("/"))
  );
}
