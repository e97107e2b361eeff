/** What a text says, apart from how it is laid out. Two texts that a formatter turns into each other have one wording. */

import { codeBlocks } from "./code";

const LAYOUT = [
  // A line that is only a rule, a heading's underline or the row beneath a table's head.
  String.raw`^[ \t>]*[-=*_|:][-=*_|: \t]+\r?$`,
  // What opens a line: quotation marks, bullets, numbers, a heading's marks and a fence.
  String.raw`^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)]|#{1,6})(?=[ \t])|~{3,}))+`,
  String.raw`(?<=[ \t])#{1,6}[ \t]*\r?$`,
  // The folders in a link, which an editor rewrites when a note moves.
  String.raw`(?<=\]\(<?)[^():<>\n]{0,300}/|(?<=\[\[)[^[\]|\n]{0,300}/`,
  // Marks of emphasis. Inside a word, or with space on both sides, they are part of what is said.
  String.raw`(?<![\p{L}\p{N}*_\\])[*_]+(?![\s*_])|(?<![\s*_\\])[*_]+(?![\p{L}\p{N}*_])|\*{2,}`,
  String.raw`\\(?=[^\p{L}\p{N}])|[\s|\x60]`,
];
const LAYOUT_RUN = new RegExp(`(?:${LAYOUT.join("|")})+`, "gmu");
const QUOTE_MARKS = /["'‘’‚‛“”„‟«»‹›]/g;
/** A letter or digit of a script that sets its words apart. */
const SPACED = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}]`;
const BETWEEN_WORDS = new RegExp(`^${SPACED} ${SPACED}$`, "u");

/** A text with its quote marks and its Unicode form made uniform. */
export function uniform(text: string): string {
  return text.normalize("NFD").replace(QUOTE_MARKS, '"');
}

/** The words and signs of a text, with a space only where two words would otherwise run together. */
export function wording(text: string): string {
  return uniform(text.replace(LAYOUT_RUN, (run: string, at: number) => gapFor(text, run, at)));
}

/** A text's wording, with the place in the text at which each of its characters starts and ends. */
export interface PlacedWording {
  readonly words: string;
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

export function placedWording(text: string): PlacedWording {
  const [forms, starts, ends]: [string[], number[], number[]] = [[], [], []];
  const add = (form: string, start: number, length: number): void => {
    forms.push(form);
    for (let unit = 0; unit < form.length; unit++) {
      starts.push(start);
      ends.push(start + length);
    }
  };
  let from = 0;
  for (const { 0: run, index } of [...text.matchAll(LAYOUT_RUN), { 0: "", index: text.length }]) {
    for (const letter of text.slice(from, index).matchAll(/\P{M}\p{M}*|\p{M}+/gu))
      add(uniform(letter[0]), from + letter.index, letter[0].length);
    add(gapFor(text, run, index), index, run.length);
    from = index + run.length;
  }
  return { words: forms.join(""), starts, ends };
}

function gapFor(text: string, run: string, at: number): string {
  return BETWEEN_WORDS.test(`${text[at - 1] ?? ""} ${text[at + run.length] ?? ""}`) ? " " : "";
}

/** The wording of a whole body. A formatter also rewrites the code in it, so of that only the words count. */
export function bodyWording(body: string): string {
  const plain = (/^[ \t>]*(```|~~~)/m.test(body) ? codeBlocks(body) : []).reduceRight(
    (text, [start, end]) =>
      `${text.slice(0, start)}\n${text.slice(start, end).replace(/[^\p{L}\p{N}]+/gu, " ")}\n${text.slice(end)}`,
    body,
  );
  return wording(plain).replaceAll("[X]", "[x]");
}

/** The text itself, and then the ways in which it may have been written before a formatter chose its marks. */
export function spellingsOf(text: string): string[] {
  const emphases = ["*", "_"].flatMap((light) =>
    ["**", "__"].map((bold) =>
      text.replace(/(?<![\p{L}\p{N}\\])[*_]+(?![\s*_])|(?<![\s\\])[*_]+(?![\p{L}\p{N}])/gu, (marks) =>
        marks.length === 1 ? light : marks.length === 2 ? bold : marks,
      ),
    ),
  );
  const all = emphases.flatMap((each) => ["-", "*", "+"].map((mark) => each.replace(/(?<=^[ \t]*)[-*+](?= )/gm, mark)));
  return [...new Set([text, ...all, ...all.map((each) => each.replace(/\\(?=[*_])/g, ""))])];
}
