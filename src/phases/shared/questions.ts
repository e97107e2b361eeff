/** One question that lists many notes with the same fault. No note is asked about twice while it stays unchanged. */

import { counted, oneLine } from "../../base";
import type { Note } from "../../brain/notes/note";
import { exactSourceHash, sourceHash } from "../../review/identity";
import type { Choice, Proposal } from "../../review/proposal";
import { choice, noChange } from "./changes";
import type { PhaseContext } from "./phase";

/** How many notes a question names and gives choices of their own. */
const LISTED = 20;

/** One note in such a question. */
export interface QuestionItem {
  readonly note: Note;
  readonly detail?: string;
  /** Each settles this note alone. */
  readonly choices?: (note: Note) => Choice[];
}

export interface QuestionGroup {
  /** The name under which the readings record the notes that were asked about. */
  readonly by: string;
  readonly items: readonly QuestionItem[];
  readonly title: (count: number) => string;
  readonly reason: string;
  /** Choices for all of them at once. */
  readonly forAll?: (items: readonly QuestionItem[]) => Choice[];
  readonly flags?: string[];
}

/** Whether a question of this sort has listed the note as it reads now, or was rejected with the note in it. */
export function wasAsked(by: string, { path }: Note, { readings, brain, moves }: PhaseContext): boolean {
  const exact = (): string[] => moves.pathsOf(path).map((each) => exactSourceHash(brain, path, each));
  return readings.wasRejected(by, path) || readings.includes(by, path, () => sourceHash(brain, path), exact);
}

/** The questions of one phase that wait for an answer. */
export function pendingQuestions(phase: string, { queue }: PhaseContext): Proposal[] {
  return [...queue.pending.values()].filter((each) => each.kind === "question" && each.phase === phase);
}

/** Asks the question. While one of its sort is pending, the notes that are found later wait for another cycle. */
export async function askAbout(group: QuestionGroup, context: PhaseContext): Promise<void> {
  const { by, title, reason, forAll, flags } = group;
  const { brain, queue, readings } = context;
  if (readings.marks(by, "").some((id) => queue.pending.has(id))) return;
  const items = group.items.filter(({ note }) => !wasAsked(by, note, context));
  if (items.length === 0) return;
  const listed = items.slice(0, LISTED);
  const lines = listed.map(({ note, detail }) =>
    oneLine(`- “${note.title}” (${note.path})${detail ? `: ${detail}` : ""}`),
  );
  if (items.length > LISTED) lines.push(`- and ${counted(items.length - LISTED, "more", "more")}`);
  const forOne = listed.flatMap(({ note, choices }) =>
    (choices?.(note) ?? []).map((each) => ({ ...each, partial: true, subject: note.path })),
  );
  const changes = [...(forAll?.(items) ?? []), ...forOne];
  const rest = noChange(items.length === 1 ? "Leave it as it is" : "Leave the rest as they are");
  const noted = choice("question", "Dismiss this notice", "Nothing changes, and these notes are not listed again.");
  const isNotice = changes.length === 0;
  const { status, id } = await context.propose({
    kind: "question",
    about: by,
    title: `${isNotice ? "Notice: " : ""}${title(items.length)}`,
    reason: `${reason}\n${lines.join("\n")}`,
    targets: items.map(({ note }) => note.path),
    flags,
    choices: [...changes, isNotice ? noted : rest],
  });
  if (status === "refused") return;
  readings.record(by, "", id, [id]);
  for (const { note } of items) readings.record(by, note.path, sourceHash(brain, note.path), [id]);
}
