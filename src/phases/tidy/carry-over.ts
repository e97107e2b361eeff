/** When one note is merged into another, this finds what the survivor lacks: passages of the body, and frontmatter. */

import { fold } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, type Note, writtenBody } from "../../brain/notes/note";
import { dayMeantBy } from "../../brain/notes/stated-days";
import { sourceNote } from "../../brain/sources";
import { carried } from "../../brain/stray-links";
import {
  codeBlocks,
  type FieldValue,
  hiddenRanges,
  isBlank,
  isHeading,
  isListItem,
  listOf,
  searchIn,
  textOf,
  titleOf,
} from "../../markdown";
import { hookOf } from "../../review/operations/index-lines";
import type { Operation } from "../../review/proposal";
import { lineKey } from "../../review/validate";
import { set } from "../shared/changes";
import { indexLinesOf } from "../shared/notes";

/** Keys that describe the file rather than its knowledge, or that follow from the observations. */
const OWN_KEYS = /^(title|type|created.*|updated.*|synthesized|last_reviewed|reviewed|confidence|maturity)$/;
const NAME_KEYS = /^(id|permalink)$/;
const LIST_KEYS = /^(sources|tags|alias|aliases|supersedes|related)$/;

/** The loser's passages that the survivor lacks, each whole and under its heading. Empty where there are none. */
export function uniqueText(loser: Note, survivor: Note, brain: Snapshot): string {
  const keys = (text: string): string[] => text.split("\n").map(lineKey).filter(Boolean);
  const held = keys(writtenBody(survivor));
  // An observation that the survivor has marked as superseded must not come back unmarked.
  const unmarked = held.filter((key) => !/^(> )?superseded::? /i.test(key));
  const searches = [held, unmarked].map((all) => searchIn(`\n${all.join("\n")}\n`));
  const lines = new Set(held);
  const isNew = (passage: string): boolean => {
    const own = keys(passage);
    // Most passages are told by a line that the survivor lacks, which spares a search of its whole text.
    if (own.length < 2 || !own.every((key) => lines.has(key))) return own.some((key) => !lines.has(key));
    return !searches.some((holds) => holds(`\n${own.join("\n")}\n`));
  };

  const sections: { heading: string; passages: string[] }[] = [{ heading: "", passages: [] }];
  const body = carried(writtenBody(loser).replaceAll("\r\n", "\n"), loser.path, survivor.path, brain);
  for (const passage of passagesOf(body)) {
    if (isHeading(passage)) sections.push({ heading: passage, passages: [] });
    else sections.at(-1)?.passages.push(passage);
  }
  const gained = sections.flatMap(({ heading, passages }) => {
    const unique = passages.filter(isNew);
    if (heading.trim() === titleLine(loser))
      return unique.length > 0 && isNew(heading) ? [`#${heading}`, ...unique] : unique;
    if (unique.length > 0) return [heading, ...unique];
    // The same words under another heading may mean something else.
    return isNew(heading) ? [heading, ...passages] : [];
  });
  const text = gained.join("").trim();
  return text && `${text}\n`;
}

/** The heading with which a body opens, if that is its title. */
export function titleLine(note: Note): string | undefined {
  const body = bodyOf(note);
  return titleOf(body) ? body.trimStart().split("\n", 1)[0]?.trimEnd() : undefined;
}

/** Headings, top-level items with what is nested in them, and runs of lines. Each keeps the blank lines after it. */
function passagesOf(body: string): string[] {
  const wholes = [...codeBlocks(body), ...hiddenRanges(body)].sort(([a], [b]) => b - a);
  const passages: string[] = [];
  let [at, wholeEnd] = [0, 0];
  for (const line of body.split(/(?<=\n)/)) {
    const last = passages.at(-1);
    while ((wholes.at(-1)?.[0] ?? at) < at) wholeEnd = Math.max(wholeEnd, wholes.pop()?.[1] ?? 0);
    const isInside = at < wholeEnd;
    const opens = isHeading(line) || isListItem(line) || last?.endsWith("\n\n") || isHeading(last ?? "");
    if (last === undefined || (opens && !isInside && /^\S/.test(line))) passages.push(line);
    else if (isHeading(last) && line.trim()) passages.push(line);
    else passages[passages.length - 1] = last + line;
    at += line.length;
  }
  return passages;
}

interface CarriedFields {
  readonly operations: Operation[];
  /** Values that give way to the survivor's own. */
  readonly losses: string[];
  /** Some value is too deeply nested to be copied, so the loser's frontmatter has to stay. */
  readonly mustStay: boolean;
}

/** The operations that give the survivor the loser's frontmatter, and what they cannot carry over. */
export function uniqueFields(loser: Note, survivor: Note, brain: Snapshot): CarriedFields {
  const { path } = survivor;
  const operations: Operation[] = [];
  const losses: string[] = [];
  let mustStay = false;
  const named = (value: string, from: Note): string => sourceNote(brain, value, from.path)?.path ?? fold(value);
  const gain = (key: string, values: readonly string[]): void => {
    const isName = key.startsWith("alias") || key === "tags";
    const meaning = (value: string, from: Note): string => (isName ? fold(value) : named(value, from));
    const held = new Set([path, loser.path, ...listOf(survivor.fields[key]).map((value) => meaning(value, survivor))]);
    const add = values.filter((value) => !held.has(meaning(value, loser)));
    if (add.length > 0) operations.push({ op: "list", path, key, add, remove: [] });
  };

  for (const [key, value] of Object.entries(loser.fields)) {
    const own = survivor.fields[key];
    // A memory's type tells the agent how to use it.
    const isOwn =
      (OWN_KEYS.test(key) || /^(date|created|modified)$/.test(dayMeantBy(key) ?? "")) &&
      !(key === "type" && brain.layout.filing);
    if (value === null || value === "" || isOwn || JSON.stringify(own) === JSON.stringify(value)) continue;
    const [text, ownText] = [textOf(value), textOf(own)];
    const isNested = [value].flat().some((each) => typeof each === "object" && !Array.isArray(each));
    // Where notes are not found by title, no stub is kept: an agent would load it as one more memory.
    if (isNested && brain.layout.lacks.titles) losses.push(`${key}: ${JSON.stringify(value)}`);
    else if (isNested) mustStay = true;
    else if (LIST_KEYS.test(key) || text === undefined) gain(key, listOf(value));
    else if (key === "description" && ownText && brain.layout.lacks.titles) {
      const both = bothDescriptions(ownText, text);
      if (both !== ownText) operations.push(set(survivor, key, both));
    } else if (!isBlank(own) || NAME_KEYS.test(key)) losses.push(`${key}: ${text}`);
    else operations.push({ op: "set", path, key, value: typed(text, key, loser), was: [] });
  }
  return { operations, losses, mustStay };
}

/** An agent recalls a memory by its description, so the survivor's must say what either said. */
function bothDescriptions(own: string, other: string): string {
  const bare = (text: string): string => text.replace(/[.;]$/, "");
  const opensWith = (text: string, start: string): boolean =>
    `${fold(bare(text))} `.startsWith(`${fold(bare(start))} `);
  if (own.split("; ").some((clause) => opensWith(clause, other)) || opensWith(own, other)) return own;
  return opensWith(other, own) ? other : `${bare(own)}; ${other}`;
}

/** The loser's lines in the layout's index, where they say what neither the survivor nor its own line does. */
export function uniqueHooks(loser: Note, survivor: Note, brain: Snapshot): string[] {
  const descriptions = [survivor, loser].flatMap(({ fields }) => textOf(fields.description) ?? []);
  const hooks = indexLinesOf(survivor, brain).map(hookOf);
  const held = [...hooks, ...descriptions, ...bodyOf(survivor).split("\n")].map(lineKey);
  return indexLinesOf(loser, brain)
    .filter((line) => hookOf(line) !== "" && !held.includes(lineKey(hookOf(line))))
    .map(({ text }) => text.trim());
}

/** Frontmatter is read as text, but a number or a truth value that was written bare must stay one. */
function typed(text: string, key: string, note: Note): FieldValue {
  if (!note.text.slice(0, note.bodyStart).toLowerCase().includes(`${key}: ${text}`)) return text;
  if (text === "true" || text === "false") return text === "true";
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}
