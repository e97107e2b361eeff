/** The instructions that stand in a brain's files, line by line. */

import { oneLine } from "../../base";
import { bodyOf, type Note } from "../../brain/notes/note";
import { type Block, outlineOf, type Range, sentencesOf, withoutBold } from "../../markdown";
import type { Operation } from "../../review/proposal";
import { saysTheSame } from "../../search";
import { DENIAL } from "./cues";
import { checkRunBy } from "./failures";
import { Likeness, subjectOf, wordsOf } from "./sameness";

export interface WrittenLine {
  readonly note: Note;
  /** On one line, and without bold. */
  readonly text: string;
  /** As it stands in the file, and where it starts in the body. */
  readonly quote: string;
  readonly start: number;
  readonly kind: Block["kind"];
  /** It stands under words such as "Don't", which turn it around. */
  readonly isDenied: boolean;
  /** The heading, the item or the opening line that it stands under. */
  readonly above: string;
}

/** An item is one line. A paragraph has one for each sentence, and a block of code one for each of its own. */
export function linesOf(note: Note, body = bodyOf(note)): WrittenLine[] {
  let lead = "";
  return outlineOf(body).flatMap((block) => {
    const { kind, start, end, parent } = block;
    if (kind !== "item")
      lead = kind === "paragraph" && /:\W*$/.test(body.slice(start, end)) ? body.slice(start, end) : "";
    if (kind === "heading") return [];
    const above = `${kind === "item" ? lead : ""} ${parent ? body.slice(parent.start, parent.end) : ""}`;
    const isDenied = DENIAL.test(above) || /❌|🚫|\b(?:bad|wrong|don'?ts|forbidden|anti-?patterns?)\b/i.test(above);
    return rangesOf(block, body).map(([from, to]) => {
      const quote = body.slice(from, to);
      return { note, text: oneLine(withoutBold(quote)), quote, start: from, kind, isDenied, above };
    });
  });
}

function rangesOf({ kind, start, end }: Block, body: string): Range[] {
  if (kind === "paragraph") return sentencesOf(body, [start, end]);
  if (kind !== "code") return [[start, end]];
  const lines = body.slice(start, end).matchAll(/\w.*/g);
  return Array.from(lines, ({ 0: line, index }): Range => [start + index, start + index + line.length]);
}

export class Written {
  private readonly likeness: Likeness<WrittenLine>;

  constructor(readonly lines: readonly WrittenLine[]) {
    this.likeness = new Likeness(this.lines);
  }

  /** The lines that say this rule, the nearest first. */
  saying(rule: string): WrittenLine[] {
    const about = this.likeness.about(rule);
    const denied = DENIAL.test(rule) ? about.filter(({ isDenied }) => isDenied) : [];
    const check = checkRunBy(rule);
    // A line that only names a command does not say when to run it.
    const running = check
      ? this.lines.filter(
          ({ text, above }) => checkRunBy(text, check) ?? checkRunBy(oneLine(`${above} ${text}`), check),
        )
      : [];
    return [...new Set([...this.likeness.saying(rule), ...denied, ...running])];
  }

  /** The line that comes nearest to a rule without saying it, or its opposite. Only the person can tell if it is enough. */
  nearest(rule: string): WrittenLine | undefined {
    const known = new Set([...this.saying(rule), ...this.opposing(rule)]);
    // Its verb may be another, but not what it is about.
    const subject = subjectOf(rule).slice(1);
    const isOnSubject = ({ text }: WrittenLine): boolean => subject.every((word) => wordsOf(text).has(word));
    return this.likeness
      .about(rule, REWORDED)
      .find((line) => line.kind !== "code" && !known.has(line) && isOnSubject(line));
  }

  /** The lines that say the opposite. */
  opposing(rule: string): WrittenLine[] {
    return this.likeness.opposing(rule).filter(({ isDenied, kind }) => !isDenied && kind !== "code");
  }

  /** Where a rule that was accepted stands now, even if the person has reworded it a little. */
  placesOf(rule: string): WrittenLine[] {
    const [nearest] = [...this.likeness.repeating(rule), ...this.likeness.about(rule, REWORDED)].filter(
      ({ kind, text }) => kind !== "code" && text.length < 3 * rule.length + 40,
    );
    const exact = this.lines.filter(({ text }) => saysTheSame(text, rule));
    return exact.length > 0 ? exact : this.lines.filter(({ text }) => nearest && saysTheSame(text, nearest.text));
  }
}

/** A line with this share of a rule's words is that rule, where no line has them all. */
const REWORDED = 0.6;

/** Takes a line out of its file. An item goes with its bullet. */
export function removalOf({ note, quote, start }: WrittenLine): Operation {
  const body = bodyOf(note);
  const [before, after] = [body.slice(body.lastIndexOf("\n", start) + 1, start), body.slice(start + quote.length)];
  const end = /^[ \t]*(?:\r?\n|$)/.exec(after)?.[0];
  const isWhole = end !== undefined && !/\p{L}/u.test(before);
  const find = isWhole ? before + quote + end : quote + (/^ */.exec(after)?.[0] ?? "");
  return { op: "replace", path: note.path, find, text: "" };
}

/** Puts other words in a line's place. It is found with the line end before it, since a memory's description repeats it. */
export function rewordingOf({ note, quote, start }: WrittenLine, text: string): Operation {
  const body = bodyOf(note);
  const before = body.slice(Math.max(0, body.lastIndexOf("\n", start) - 1), start).replace(/^[^\r](?=\n)/, "");
  return { op: "replace", path: note.path, find: before + quote, text: before + text };
}
