/** Closes a task as its own tool does. Only a task that was finished is ever marked as done. */

import { posix } from "node:path";
import { bestFirst, folderOf, groupBy, withoutExtension } from "../../base";
import type { Edge, Snapshot } from "../../brain/brain";
import { bodyOf, isEpisode, isOpen, isWork, type Note } from "../../brain/notes/note";
import { strayLinksTo } from "../../brain/stray-links";
import { firstText, hasDottedAddress, listOf, withoutWikilinkMarks } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import type { Choice, Operation } from "../../review/proposal";
import { canEdit, set, titleEvidence, unchanged } from "../shared/changes";
import { noteNamedBy, notesWhere } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";

type Closing = Pick<PhaseContext, "brain" | "shared">;

/** Closes a task as finished or as dropped, with the reason in its frontmatter. */
export function closing(
  kind: "complete" | "archive",
  task: Note,
  reason: string,
  context: Closing,
  evidence: Evidence[] = titleEvidence(task),
): Choice {
  const { brain } = context;
  const { done, remarksKey } = brain.layout.closing;
  const isDone = kind === "complete";
  const words = withoutWikilinkMarks(reason);
  // A tool's list of references takes what says where to look, or why a task is gone. The owner's own word needs neither.
  const remark = evidence.length > 0 ? remarking(task, `${isDone ? "Completed" : "Archived"}: ${words}`, brain) : [];
  const explaining = remarksKey ? remark : [set(task, isDone ? "completion_reason" : "archive_reason", words)];
  const { operations, caveat } = isDone
    ? { operations: [set(task, "status", done), ...explaining], caveat: "" }
    : dropping(task, explaining, context);
  const title = isDone ? `Mark “${task.title}” done` : `Archive “${task.title}”`;
  return { kind, title, reason: reason + caveat, evidence, operations };
}

/** Adds a sentence to the list in which a tool keeps free text. Nothing for a tool that has no such list. */
export function remarking(task: Note, sentence: string, { layout }: Snapshot): Operation[] {
  const key = layout.closing.remarksKey;
  return key ? [{ op: "list", path: task.path, key, add: [sentence], remove: [] }] : [];
}

/**
 * Closes a task that was not done. `explaining` are the edits that say why, and `survivor` is the task that replaces it.
 * `caveat` is a sentence for the end of the proposal's reason, where the task cannot go to its tool's archive.
 */
export function dropping(
  task: Note,
  explaining: readonly Operation[],
  { brain, shared }: Closing,
  survivor?: Note,
): { operations: Operation[]; caveat: string } {
  const inPlace = (): Operation[] => [set(task, "status", droppedWord(brain)), ...explaining];
  const usual = brain.layout.closing.archivePath?.(task.path);
  if (!usual) return { operations: inPlace(), caveat: "" };

  let to = usual;
  for (let number = 2; brain.notes.has(to); number++) to = `${withoutExtension(usual)}-${number}.md`;
  const byPath = brain
    .edgesTo(task.path)
    .filter(({ reference, match }) => match === "file" && (to !== usual || isByPath(reference)));
  const isPinned =
    holdsRelativeLink(task, brain) ||
    strayLinksTo(task.path, brain).some(({ reference }) => to !== usual || isByPath(reference)) ||
    !byPath.every((edge) => canFollow(edge, brain));
  if (isPinned || !shared.mayCarry(task, { ...task, path: to })) {
    const caveat = ` ${task.path} stays in its folder, since a move would ${isPinned ? "break a link" : "end its privacy"}.`;
    return { operations: [...inPlace(), ...releasing(task, survivor, undefined, brain)], caveat };
  }
  const linking = new Set(byPath.map(({ from }) => from));
  const operations: Operation[] = [
    unchanged(task, "status"),
    ...explaining,
    { op: "move", path: task.path, to },
    ...[...linking].map((path): Operation => ({ op: "relink", path, from: task.path, to })),
    ...releasing(task, survivor, to, brain),
  ];
  return { operations, caveat: "" };
}

/** The word that most of the brain's dropped tasks have, or else the layout's. */
export function droppedWord(brain: Snapshot): string {
  const words = notesWhere(brain, (note) => note.status === "cancelled" && isWork(note)).flatMap((note) => {
    const word = firstText(note.fields, "status") ?? "";
    // These two tell of a successor or of one occurrence, and so do not fit every task.
    return brain.layout.statusOf(word) === "cancelled" && !/^(superseded|skipped)$/i.test(word) ? [word] : [];
  });
  const [commonest] = bestFirst([...groupBy(words.sort(), (word) => word).values()], ({ length }) => length);
  return commonest?.[0] ?? brain.layout.closing.dropped;
}

function isByPath({ isPath, target }: Edge["reference"]): boolean {
  return isPath || target.includes("/");
}

/** Whether a link can be led to a file's new place. Those in an episode's body or in a quotation cannot. */
function canFollow({ from, reference }: Edge, brain: Snapshot): boolean {
  const referrer = brain.notes.get(from);
  return (
    referrer !== undefined && reference.role === "link" && reference.isPath && canEdit(referrer) && !isEpisode(referrer)
  );
}

/** Whether its body links to something by a path that starts from its own folder. */
function holdsRelativeLink(task: Note, brain: Snapshot): boolean {
  const isBeside = ({ to, reference: { isPath, target } }: Edge): boolean =>
    isPath && to === posix.join(folderOf(task.path), target);
  return hasDottedAddress(bodyOf(task)) || brain.edgesFrom(task.path).some(isBeside);
}

/**
 * A tool with an archive gives an archived task's id to a new task, so no open task may go on naming it. A merge has
 * pointed the dependencies at its survivor already. `to` is the task's new path, if it moves.
 */
function releasing(task: Note, survivor: Note | undefined, to: string | undefined, brain: Snapshot): Operation[] {
  const { keys, closing, reference } = brain.layout;
  const listKeys = [survivor ? [] : keys.dependencies, closing.remarksKey ?? []].flat();
  return notesWhere(brain, (note) => isWork(note) && isOpen(note) && note !== task && canEdit(note)).flatMap((note) =>
    listKeys.flatMap((key): Operation[] => {
      const naming = listOf(note.fields[key]).filter((value) => noteNamedBy(value, note, brain) === task);
      const paths = naming.filter((value) => value.includes("/"));
      const ids = naming.filter((value) => !paths.includes(value));
      const moved = to ? paths.filter((value) => value.includes(task.path)) : [];
      const add = [
        ...moved.map((value) => value.replace(task.path, () => to ?? task.path)),
        ...(survivor && survivor !== note && ids.length > 0 ? [reference(survivor, note.path, brain)] : []),
      ];
      const remove = [...ids, ...moved];
      return remove.length > 0 ? [{ op: "list", path: note.path, key, add, remove }] : [];
    }),
  );
}
