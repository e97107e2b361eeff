/** The words of a task's title and body, without the template that it was made from. */

import { fold, memoized } from "../../base";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { sentencesOf, withoutComments, withoutHeadingMark } from "../../markdown";
import { Boilerplate } from "../../search";
import { notesWhere } from "../shared/notes";
import { type PhaseContext, perCycle } from "../shared/phase";

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+(?:\.\p{N}+)+|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\+\+|#)?/gu;
const HAN_EDGE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const SPACE_BESIDE_HAN =
  / (?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]) /gu;
const BLANK_SECTION =
  /^\W*(description|summary|details|context|background|notes?|acceptance criteria|definition of done|implementation (plan|notes)|checklist|steps|tbd|todo|n\/a|none|no description( provided)?)\W*$/i;

/** Words in lower case. Each character of a script without spaces is one, and "C++" and "3.1" stay whole. */
export function wordsOf(text: string): string[] {
  const folded = fold(text);
  return (/[^ -~\s]/.test(folded) ? folded.replace(HAN_EDGE, " $& ") : folded).match(WORD) ?? [];
}

/** The body without comments, the headings that every task has, and a repeat of its title. */
export const proseOf = memoized((note: Note): string => {
  const title = titleKey(note.title);
  const isFiller = (line: string): boolean =>
    line.trim() === "" ||
    (line.length < 60 && BLANK_SECTION.test(line)) ||
    (line.length < title.length + 20 && titleKey(withoutHeadingMark(line)) === title);
  const lines = withoutComments(bodyOf(note)).split(/\r?\n/);
  return lines.filter((line) => !isFiller(line)).join("\n");
});

const LONGEST_OPENING = 200;

/** The start of what a task says, in quotation marks, to remind the person of it. */
export function openingOf(task: Note): string | undefined {
  const [line = ""] = proseOf(task).split("\n", 1);
  const sentence = line.slice(...(sentencesOf(line, [0, line.length])[0] ?? [0, 0])).trim();
  // A secret that is cut in half would not be recognised, so a long sentence is left out. So is a mere lead-in.
  const isTelling = sentence.length <= LONGEST_OPENING && wordsOf(sentence).length > 2 && !sentence.endsWith(":");
  return isTelling ? `“${sentence}”` : undefined;
}

/** The lines that many tasks, or the brain's templates, have in common. */
const boilerplateOf = perCycle(({ brain }): Boilerplate => {
  const tasks = notesWhere(brain, isWork);
  const documents = tasks.map((note) => ({ key: note.path, title: titleKey(note.title), body: bodyOf(note) }));
  return new Boilerplate(documents, notesWhere(brain, (note) => note.type === "template").map(bodyOf));
});

/** The prose without the lines that come from a template. */
export function ownText(note: Note, context: PhaseContext): string {
  const prose = proseOf(note);
  return prose === "" ? "" : boilerplateOf(context).split(prose).own;
}

/** Equal for titles that differ only in case, spacing and final punctuation. */
export function titleKey(title: string): string {
  const key = fold(title).replace(/\s+/g, " ").trim();
  const spaced = /[^ -~]/.test(key) ? key.replace(SPACE_BESIDE_HAN, "") : key;
  return spaced.replace(/[ .!?:;,…。！？、]{1,20}$/, "");
}

/** A title that is only a number is the task's place in a series, and says nothing of the task. */
export function isWorded(title: string): boolean {
  return /\p{L}/u.test(title);
}

/** Whether each has a number, or a name such as "C++", that the other lacks: "Backport to 3.1" and "to 3.2". */
export function differInFigures(a: readonly string[], b: readonly string[]): boolean {
  const hasOwn = (ours: readonly string[], theirs: ReadonlySet<string>): boolean =>
    ours.some((word) => /[\p{N}+#]|^[a-z]$/u.test(word) && !theirs.has(word));
  return hasOwn(a, new Set(b)) && hasOwn(b, new Set(a));
}
