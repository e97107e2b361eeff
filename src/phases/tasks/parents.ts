import type { Snapshot } from "../../brain/brain";
import { slug } from "../../brain/names";
import { isOpen, type Note } from "../../brain/note";
import type { Draft, Operation } from "../../review/proposal";
import type { PhaseContext } from "../phase";
import { set, titleEvidence } from "./operations";

/** Gives a way to find the one open epic whose whole title stands in a task's title. */
export function epicFinder({ brain, queue }: PhaseContext): (task: Note) => Note | undefined {
  const epics = [...brain.notes.values()]
    .filter((note) => note.type === "epic" && isOpen(note) && !queue.holds(note.path))
    .map((note) => ({ note, name: `-${slug(note.title)}-` }));
  return (task: Note): Note | undefined => {
    const title = `-${slug(task.title)}-`;
    const named = epics.filter(({ name }) => title.includes(name));
    return named.length === 1 ? named[0]?.note : undefined;
  };
}

export function reparentDraft(
  task: Note,
  parent: Note,
  reason: string,
  brain: Snapshot,
  more: readonly Operation[] = [],
): Draft {
  const { layout } = brain;
  return {
    kind: "reparent",
    title: `Move “${task.title}” under “${parent.title}”`,
    reason,
    targets: [task.path, parent.path],
    evidence: titleEvidence(task),
    operations: [set(task, layout.keys.parent, layout.reference(parent, task.path, brain)), ...more],
  };
}
