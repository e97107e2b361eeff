/** Questions about many notes. Each note is asked about once, whichever group it falls into. */

import { counted, oneLine } from "../../base/wording";
import type { Note } from "../../brain/notes/note";
import { sourceHash } from "../../review/identity";
import type { Choice, Proposal } from "../../review/proposal";
import { noChange } from "./changes";
import type { PhaseContext } from "./phase";

/** The notes that a question lists and gives choices of their own. The rest are among its files. */
const LISTED = 20;

export interface Member {
  readonly note: Note;
  readonly detail?: string;
  /** Each settles this note alone. */
  readonly choices?: () => Choice[];
}

export interface QuestionGroup {
  /** Names the kind of finding in the readings. */
  readonly by: string;
  readonly members: readonly Member[];
  readonly title: (count: number) => string;
  readonly reason: string;
  /** Choices for all of them at once. */
  readonly forAll?: (members: readonly Member[]) => Choice[];
  readonly flags?: string[];
}

export function wasAsked(by: string, { path }: Note, { readings, brain }: PhaseContext): boolean {
  const marks = readings.marks(by, path);
  return marks.length > 0 && marks.includes(sourceHash(brain, path));
}

export function pendingQuestions(phase: string, { queue }: PhaseContext): Proposal[] {
  return [...queue.pending.values()].filter((each) => each.kind === "question" && each.phase === phase);
}

/** Gives the number of notes asked about. While one question of a kind is pending, later findings wait for it. */
export async function askAbout(group: QuestionGroup, context: PhaseContext): Promise<number> {
  const { by, title, reason, forAll, flags } = group;
  const { brain, queue, readings } = context;
  if (readings.marks(by, "").some((id) => queue.pending.has(id))) return 0;
  const members = group.members.filter(({ note }) => !wasAsked(by, note, context));
  if (members.length === 0) return 0;
  const listed = members.slice(0, LISTED);
  const lines = listed.map(({ note, detail }) =>
    oneLine(`- “${note.title}” (${note.path})${detail ? `: ${detail}` : ""}`),
  );
  if (members.length > LISTED) lines.push(`- and ${counted(members.length - LISTED, "more", "more")}`);
  const changes = [
    ...(forAll?.(members) ?? []),
    ...listed.flatMap(({ note, choices }) =>
      (choices?.() ?? []).map((choice) => ({ ...choice, partial: true, subject: note.path })),
    ),
  ];
  const rest = noChange(members.length === 1 ? "Leave it as it is" : "Leave the rest as they are");
  const noted = {
    ...noChange("Dismiss this notice"),
    reason: "Nothing changes, and these notes are not listed again.",
  };
  const isNotice = changes.length === 0;
  const { status, id } = await context.propose({
    kind: "question",
    about: by,
    title: `${isNotice ? "Notice: " : ""}${title(members.length)}`,
    reason: `${reason}\n${lines.join("\n")}`,
    targets: members.map(({ note }) => note.path),
    flags,
    choices: [...changes, isNotice ? noted : rest],
  });
  if (status === "refused") return 0;
  readings.record(by, "", id, [id]);
  for (const { note } of members) readings.record(by, note.path, sourceHash(brain, note.path), [id]);
  return status === "queued" ? members.length : 0;
}
