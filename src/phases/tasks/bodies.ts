/** What a task's body says of its own, without its template. */

import { fold } from "../../base/names";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { Boilerplate } from "../../search/boilerplate";

const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{N}+(?:\.\p{N}+)+|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\+\+|#)?/gu;
const HAN_EDGE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const BLANK_SECTION =
  /^\W*(description|summary|details|context|background|notes?|acceptance criteria|definition of done|implementation (plan|notes)|checklist|steps|tbd|todo|n\/a|none|no description( provided)?)\W*$/i;

const templates = new WeakMap<Snapshot, Boilerplate>();

/** Words in lower case. Each character of a script without spaces is one, and "C++" and "3.1" stay whole. */
export function wordsOf(text: string): string[] {
  const folded = fold(text);
  return (/[^ -~\s]/.test(folded) ? folded.replace(HAN_EDGE, " $& ") : folded).match(WORD) ?? [];
}

/** The body without comments, the headings that every task has, and a repeat of its title. */
export function proseOf(note: Note): string {
  const title = titleKey(note.title);
  const isFiller = (line: string): boolean =>
    line.trim() === "" ||
    (line.length < 60 && BLANK_SECTION.test(line)) ||
    (line.length < title.length + 20 && titleKey(line.replace(/^#+ /, "")) === title);
  return bodyOf(note)
    .replace(COMMENT, "")
    .split(/\r?\n/)
    .filter((line) => !isFiller(line))
    .join("\n");
}

/** The prose without the lines that come from a template. */
export function ownText(note: Note, brain: Snapshot): string {
  const prose = proseOf(note);
  return prose === "" ? "" : templateOf(brain).split(prose).own;
}

function templateOf(brain: Snapshot): Boilerplate {
  const known = templates.get(brain);
  if (known) return known;
  const notes = [...brain.notes.values()];
  const made = new Boilerplate(
    notes.filter(isWork).map((note) => ({ key: note.path, title: titleKey(note.title), body: bodyOf(note) })),
    notes.filter((note) => note.type === "template").map(bodyOf),
  );
  templates.set(brain, made);
  return made;
}

/** Equal for titles that differ only in case, spacing and final punctuation. */
export function titleKey(title: string): string {
  const key = fold(title).replace(/\s+/g, " ").trim();
  const spaced = /[^ -~]/.test(key)
    ? key.replace(
        / (?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]) /gu,
        "",
      )
    : key;
  return spaced.replace(/[ .!?:;,…。！？、]{1,20}$/, "");
}

/** Whether each has a number, or a name such as "C++", that the other lacks: "Backport to 3.1" and "to 3.2". */
export function differInFigures(a: readonly string[], b: readonly string[]): boolean {
  const hasOwn = (ours: readonly string[], theirs: ReadonlySet<string>): boolean =>
    ours.some((word) => /[\p{N}+#]|^[a-z]$/u.test(word) && !theirs.has(word));
  return hasOwn(a, new Set(b)) && hasOwn(b, new Set(a));
}
