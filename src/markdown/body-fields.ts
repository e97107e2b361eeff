/** Reads what a note with no frontmatter says of itself under a label, such as `**Status:** Done`. */
import { cellsOf, headingLevel, withoutBullet, withoutHeadingMark } from "./lines";

/** Labels stand near the top, so a long note is not read to its end. */
const FARTHEST = 20_000;
/** Between two labelled values on one line. A bar inside a wikilink divides nothing. */
const DIVIDER = /\s+[·•]\s+|\s+\|\s+(?![^[]*\]\])|\s+(?=\*\*[^*]{1,30}(?::\*\*|\*\*:))/;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*\|[\s|:-]*$/;

interface Labelled {
  readonly label: string;
  readonly value: string;
  /** It stands above the first section or has a section of its own, and so is not about one part of the note. */
  readonly isOfNote: boolean;
}

/**
 * The value under one of `labels`, which are in lower case. It may be on a line, in a table or under a heading. Where
 * several sections each have the label, as steps with a status each do, none of them speaks for the note.
 */
export function valueUnderLabel(body: string, labels: readonly string[]): Omit<Labelled, "isOfNote"> | undefined {
  const found = labelledIn(body).filter(({ label, value }) => value !== "" && labels.includes(label));
  return found.find(({ isOfNote }) => isOfNote) ?? (found.length === 1 ? found[0] : undefined);
}

function labelledIn(body: string): Labelled[] {
  const lines = body.slice(0, FARTHEST).split(/\r?\n/);
  const opening = lines.findIndex((line) => line.trim() !== "");
  const found: Labelled[] = [];
  let isLead = true;
  for (const [at, line] of lines.entries()) {
    const add = (label: string, value = "", isOfNote = isLead): void => {
      found.push({
        label: label
          .replace(/\P{L}+/gu, " ")
          .trim()
          .toLowerCase(),
        value: bare(value),
        isOfNote,
      });
    };
    const level = headingLevel(line);
    if (level > 0) {
      const [label, value] = halves(withoutHeadingMark(line));
      // A title such as "Epic: New roof" names the note itself.
      if (at === opening && level === 1) continue;
      isLead = false;
      const below = lines.slice(at + 1, at + 5).find((each) => each.trim() !== "") ?? "";
      add(label, value || (headingLevel(below) > 0 || isRow(below) ? "" : withoutBullet(below)), level <= 2);
    } else if (isRow(line)) {
      const cells = cellsIn(line);
      const isHead = TABLE_RULE.test(lines[at + 1] ?? "");
      const hasOneRow = isHead && isRow(lines[at + 2] ?? "") && !isRow(lines[at + 3] ?? "");
      // A table with labels across the top gives the note's own values only if it has a single row.
      if (hasOneRow) for (const [column, label] of cells.entries()) add(label, cellsIn(lines[at + 2] ?? "")[column]);
      if (cells.length === 2) add(cells[0] ?? "", cells[1]);
    } else if (/[:：]/.test(line) && !/^\s{2,}[-*+] /.test(line)) {
      for (const part of line.split(DIVIDER)) add(...halves(part));
    }
  }
  return found;
}

function halves(text: string): [label: string, value: string] {
  const colon = /::?|：/.exec(text);
  return colon ? [text.slice(0, colon.index), text.slice(colon.index + colon[0].length)] : [text, ""];
}

/** Without the emphasis or code marks around it. */
function bare(value: string): string {
  return value.replace(/^[\s*_`]+/, "").replace(/(?<![\s*_`])[\s*_`]+$/, "");
}

function isRow(line: string): boolean {
  return line.trimStart().startsWith("|");
}

function cellsIn(row: string): string[] {
  return cellsOf(row.trimEnd().replace(/\|$/, "")).map(([start, end]) => row.slice(start, end));
}
