/** One question about a few notes with the same fault. No note is asked about twice while it stays unchanged. */

import { counted, daysBetween, hashOf, localDay } from "../../base";
import type { Note } from "../../brain/notes/note";
import { exactSourceHash, sourceHash } from "../../review/identity";
import { memberLine, together } from "../../review/members";
import type { Choice, Proposal } from "../../review/proposal";
import { noChange } from "./changes";
import type { PhaseContext } from "./phase";

/** The most notes in one question. The others are asked about once it is answered. */
const MEMBERS = 8;
/** Whoever turns down a question about several notes does not want the next notes either, for this many days. */
const REST_DAYS = 56;

/** One note in such a question. */
export interface QuestionItem {
  readonly note: Note;
  /** What the person needs to know of it in order to choose. */
  readonly detail?: string;
  /** Each settles this note alone. Its `action` says which choice for all it belongs to. */
  choices(): Choice[];
}

export interface QuestionGroup {
  /** The question's topic, and the name under which the readings record the notes that were asked about. */
  readonly by: string;
  /** The most pressing first. */
  readonly items: readonly QuestionItem[];
  /** How many of them one question takes, if fewer than usual. */
  readonly most?: number;
  readonly title: (count: number) => string;
  /** Why it matters. */
  readonly reason: string;
  readonly worth: number;
  /** By action, the title of the choice that takes it for all. `#` stands for their number. */
  readonly forAll: Readonly<Record<string, string>>;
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

/** Whether `askAbout` could ask a question of this sort now. While one is pending, the notes that are found later wait. */
export function mayAskAbout(by: string, { queue, readings, scope, today }: PhaseContext): boolean {
  // An item that was rejected once it was outdated has no sort.
  const rejected = queue.decided.filter(
    ({ kind, verdict, dismissed, sort }) => kind === "question" && (verdict === "rejected" || dismissed) && sort,
  );
  const rests = rejected.some(
    ({ about, at, basis }) =>
      about === hashOf(by) && Object.keys(basis).length > 1 && daysBetween(localDay(new Date(at)), today) < REST_DAYS,
  );
  if (rests && !scope.focus) return false;
  const isPending = [...queue.pending.values()].some(({ kind, topic }) => kind === "question" && topic === by);
  return !isPending && !readings.marks(by, "").some((id) => queue.pending.has(id));
}

export async function askAbout(group: QuestionGroup, context: PhaseContext): Promise<void> {
  const { by, title, reason, worth, flags, most = MEMBERS } = group;
  const { brain, queue, readings } = context;
  if (!mayAskAbout(by, context)) return;
  const unasked = group.items.filter(({ note }) => !wasAsked(by, note, context));
  const members: (QuestionItem & { readonly offered: Choice[] })[] = [];
  for (const item of unasked) {
    const offered = item.choices().filter((each) => !queue.isDeclined(each));
    if (offered.length > 0 && members.push({ ...item, offered }) === most) break;
  }
  if (members.length === 0) return;
  const lines = members.map(({ note, detail }) => memberLine({ path: note.path, title: note.title, detail }));
  const later = unasked.length - 1 - unasked.findIndex(({ note }) => note === members.at(-1)?.note);
  if (later > 0 && members.length > 1)
    lines.push(
      `${counted(later, "more follows", "more follow")} once these are settled. If you leave them all as they are, none is asked about for eight weeks.`,
    );
  const forOne = members.flatMap(({ note, offered }) =>
    offered.map((each) => ({ ...each, partial: true, subject: note.path })),
  );
  const rest = noChange(members.length === 1 ? "Leave it as it is" : "Leave the rest as they are");
  // These come last, because scripts know the other choices by their numbers.
  const keeps = (members.length > 1 ? members : []).map(({ note }) => ({
    ...noChange(`Keep “${note.title}” as it is`),
    partial: true,
    subject: note.path,
  }));
  const { status, id } = await context.propose({
    kind: "question",
    about: by,
    topic: by,
    worth,
    title: title(members.length),
    reason: `${reason}\n${lines.join("\n")}`,
    targets: members.map(({ note }) => note.path),
    flags,
    choices: [...forOne, ...choicesForAll(group, forOne), rest, ...keeps],
  });
  if (status === "refused") return;
  readings.record(by, "", id, [id]);
  for (const { note } of members) readings.record(by, note.path, sourceHash(brain, note.path), [id]);
}

function choicesForAll({ forAll }: QuestionGroup, forOne: readonly Choice[]): Choice[] {
  return Object.entries(forAll).flatMap(([action, title]) => {
    const alike = forOne.filter((each) => each.action === action);
    const [first, second] = alike;
    if (!first || !second) return [];
    const reason = "The same answer for each of them that has none of its own.";
    const all = { title: title.replace("#", String(alike.length)), reason, operations: together(alike) };
    return [{ kind: first.kind, action, evidence: [], ...all }];
  });
}
