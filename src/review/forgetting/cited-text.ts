/** Takes out of one note's text all that cites a source: claims with their explanations, and `Superseded:` remarks. */

import { groupBy } from "../../base";
import type { Layout } from "../../brain/notes/layout";
import { type PlacedObservation, type Quotation, quotationsIn } from "../../brain/notes/observation";
import {
  type Block,
  headingLevel,
  isHeading,
  leadInsOf,
  lineEndOf,
  linksIn,
  outlineOf,
  type Range,
  withLineEnds,
  withoutBullet,
  withoutHeadingMark,
  withoutQuoteMarks,
} from "../../markdown";
import { confidenceFrom, maturityFrom } from "../claims/confidence";
import { OUR_HEADINGS } from "../claims/kinds";
import { changeList, type NoteText, setField, valuesAt } from "../operations/field-edit";
import { type SourceWords, withOwnWordsApart, wordHashesOf } from "./source-words";

export interface Citing {
  /** Whether a link, or a transcript's name, means the source. */
  names(written: string): boolean;
  /** Whether a passage that cites something else only passes the source's words on. */
  passesOn(passage: Quotation): boolean;
  /** Whether each heading states what the claims beneath it show, as in a synthesis. */
  readonly hasStatements: boolean;
  readonly words: SourceWords;
}

export interface Stripped {
  readonly text: string;
  /** What the removed passages said, without the words of their form. */
  readonly said: readonly string[];
  /** Whether the owner's own words stay, in an item that cites the source or beside one that goes. */
  readonly keepsOwn?: boolean;
  /** Whether a claim goes in which the owner may have typed words that cannot be set apart. */
  readonly mayLoseOwn?: boolean;
}

/** A remark on a line of its own, in each layout's form, and the one that follows struck-out prose. */
const REMARK =
  /\r?\n(?:\r?\n(?=\*\*))?[> \t]*(?:\*\*)?superseded::?(?:\*\*)? [\d-]{10}, by (.*?): “(.*)”[ \t]*(?=\r?$)/gim;
const STRUCK_REMARK = /~~((?:(?!~~)[\s\S])+)~~ \(Superseded: [\d-]{10}, by (.*?): “(.*?)”\)/g;
/** The keys by which a block says that it is superseded. */
const SUPERSEDED_KEYS = /\r?\nsuperseded(?:_by_date)?:.*/g;

export function withoutCited(note: NoteText, citing: Citing): Stripped {
  const { layout } = note;
  const said: string[] = [];
  const before = layout.observations.read(note.text);
  let text = withoutRemarks({ ...note, text: withoutSharedCitations(note, citing) }, citing, said);

  const goes = (passage: Quotation): boolean => citing.names(passage.source) || citing.passesOn(passage);
  // A claim's words are made of all its passages, so it goes with any one of them.
  const cites = (claim: PlacedObservation): boolean => quotationsIn(claim).some(goes);
  const whole = text;
  for (const item of layout.observations.read(text).filter(cites).reverse())
    if (item.filed) text = withOwnWordsApart(text, item, citing.words);

  const all = layout.observations.read(text);
  const isOwners = ({ filed, text: words }: PlacedObservation): boolean =>
    filed !== undefined && !filed.isStated && !citing.words.addedTo(words, true);
  const going = all.filter((claim) => cites(claim) && !isOwners(claim));
  const keepsOwn = text !== whole || all.some((claim) => cites(claim) && isOwners(claim));
  const mayLoseOwn = going.some((claim) => mayHoldOwnWords(claim, { ...note, text }, citing.words));
  for (const claim of going)
    said.push(
      claim.text,
      ...quotationsIn(claim)
        .filter(goes)
        .map(({ quote = "" }) => quote),
    );
  const ranges = going.map((claim) => rangeOf(claim, { ...note, text }, all, going, citing));
  for (const [start, end] of ranges) said.push(...explanationsIn(text.slice(start, end), layout));
  const leadIns = leadInsOf(text, ranges).filter(
    (range) =>
      !going.some(({ filed }) => filed) ||
      citing.words.addedTo(withoutBullet(text.slice(...range).trim()), true)?.length === 0,
  );
  said.push(...leadIns.map((range) => text.slice(...range)).filter((line) => !isHeading(withoutBullet(line))));
  text = withoutRanges(text, [...emptiedHeadingsOf(text, [...leadIns, ...ranges]), ...leadIns, ...ranges]);

  if (layout.divisionOf(note.path)?.form === "block") return { text, said, keepsOwn, mayLoseOwn };
  const cited = (claims: readonly PlacedObservation[]): string[] =>
    claims.flatMap(quotationsIn).map(({ source }) => source);
  const [lost, kept] = [cited(going), cited(layout.observations.read(text))];
  const isUncited = (source: string): boolean => lost.includes(source) && !kept.includes(source);
  const sources = valuesAt({ ...note, text }, "sources").filter((each) => citing.names(each) || isUncited(each));
  if (sources.length > 0) text = withoutItems({ ...note, text }, "sources", sources);
  return { text: going.length > 0 ? regraded({ ...note, text }, before) : text, said, keepsOwn, mayLoseOwn };
}

/** The owner's words are moved out of an item whose wording is known. Any other claim goes whole. */
function mayHoldOwnWords(claim: PlacedObservation, { text, layout }: NoteText, words: SourceWords): boolean {
  if (claim.filed && (!claim.filed.isStated || words.sinceAccepted(claim.text))) return false;
  if (!words.isUntouched(claim)) return true;
  // A line that is no part of the form is not read, and so is missing when the claim is written again.
  const read = new Set(wordHashesOf(layout.observations.write(claim)));
  return wordHashesOf(text.slice(claim.start, claim.end)).some((word) => !read.has(word));
}

/** Takes from a closed task the reason for closing it, where that was made of the source. The task stays closed. */
export function withoutReasons(note: NoteText, isMadeOfIt: (reason: string) => boolean): Stripped {
  const { remarksKey } = note.layout.closing;
  const { fields } = note.layout.readHeader(note.text);
  const keys = ["completion_reason", "archive_reason"].filter((key) => isMadeOfIt(String(fields[key] ?? "")));
  const text = keys.reduce(
    (edited, key) => setField({ ...note, text: edited }, key, "The reason has been forgotten."),
    note.text,
  );
  const remarks = valuesAt(note, remarksKey ?? "").filter(
    (each) => /^(?:Completed|Archived): /.test(each) && isMadeOfIt(each),
  );
  return {
    text: remarksKey && remarks.length > 0 ? withoutItems({ ...note, text }, remarksKey, remarks) : text,
    said: [],
  };
}

/** Takes items from a list in the frontmatter, and the key with the last of them. */
export function withoutItems(note: NoteText, key: string, items: readonly string[]): string {
  const isEmptied = valuesAt(note, key).every((each) => items.includes(each));
  return isEmptied ? setField(note, key, null) : changeList(note, key, [], items);
}

export function isExplanation(line: string, { observations }: Layout): boolean {
  return observations.explanation?.test(withoutBullet(line.trimStart())) === true;
}

/** A claim that the owner has given several sources keeps the others, and loses only its quotation of this one. */
function withoutSharedCitations({ text, layout }: NoteText, citing: Citing): string {
  return layout.observations.read(text).reduceRight((edited, claim) => {
    const links = linksIn(claim.source, 0, layout.labelFirst).map(({ start, end }) => claim.source.slice(start, end));
    const others = links.filter((link) => !citing.names(link));
    if (others.length === 0 || others.length === links.length) return edited;
    const quote = citing.passesOn({ ...claim, source: "" }) ? undefined : claim.quote;
    const written = layout.observations.write({ ...claim, source: others.join(", "), quote });
    return edited.slice(0, claim.start) + withLineEnds(written, lineEndOf(text)) + edited.slice(claim.end);
  }, text);
}

/** With its remark gone, a statement that the source superseded stands again. */
function withoutRemarks({ path, text, layout }: NoteText, citing: Citing, said: string[]): string {
  const without = (passage: string): string =>
    passage
      .replace(REMARK, (all, by: string, holds: string) => (citing.names(by) && said.push(holds) ? "" : all))
      .replace(STRUCK_REMARK, (all, old: string, by: string, holds: string) =>
        citing.names(by) && said.push(holds) ? old : all,
      );
  const division = layout.divisionOf(path);
  if (!division?.superseded) return without(text);
  return division.read(text).reduceRight((edited, entry) => {
    const rest = without(entry.text);
    if (rest === entry.text) return edited;
    return (
      edited.slice(0, entry.start) + rest.replace(SUPERSEDED_KEYS, "") + edited.slice(entry.start + entry.text.length)
    );
  }, text);
}

/** All that goes with a claim: its whole block if no other claim is left there, its statement, or its explanations. */
function rangeOf(
  claim: PlacedObservation,
  { path, text, layout }: NoteText,
  all: readonly PlacedObservation[],
  going: readonly PlacedObservation[],
  { hasStatements }: Citing,
): Range {
  if (claim.filed) return [claim.start, claim.end];
  const division = layout.divisionOf(path);
  const block =
    division?.form === "block" ? division.read(text).findLast(({ start }) => start <= claim.start) : undefined;
  if (block) {
    const end = block.start + block.text.length;
    const own = all.filter(({ start }) => block.start <= start && start < end);
    if (claim.start < end && own.every((each) => going.includes(each))) return [block.start, end];
  }

  const lines = Array.from(text.matchAll(/^.*\S.*$/gm), ({ 0: line, index: start }) => ({
    line,
    start,
    end: start + line.length,
  }));
  const isClaimed = ({ start }: { start: number }): boolean =>
    all.some((each) => each.start <= start && start < each.end);
  const later = lines.filter(({ start }) => start >= claim.end);
  const heading = lines.findLast((each) => each.start < claim.start && !isClaimed(each));
  if (hasStatements && heading && headingLevel(withoutBullet(heading.line)) > 1) {
    const next = later.findIndex((each) => !isClaimed(each));
    return [heading.start, (next < 0 ? later : later.slice(0, next)).at(-1)?.end ?? claim.end];
  }
  const next = later.findIndex((each) => isClaimed(each) || !isExplanation(each.line, layout));
  return [claim.start, (next < 0 ? later : later.slice(0, next)).at(-1)?.end ?? claim.end];
}

/** Our own headings, where all that stands under them goes. */
function emptiedHeadingsOf(text: string, going: readonly Range[]): Range[] {
  if (going.length === 0) return [];
  const goes = ({ start }: Block): boolean => going.some(([from, to]) => from <= start && start < to);
  const isOurs = ({ start, end }: Block): boolean => OUR_HEADINGS.includes(withoutHeadingMark(text.slice(start, end)));
  return [...groupBy(outlineOf(text), ({ parent }) => parent)].flatMap(([parent, nested]): Range[] =>
    parent && isOurs(parent) && !goes(parent) && nested.every(goes)
      ? [[text.lastIndexOf("\n", parent.start) + 1, parent.end]]
      : [],
  );
}

function explanationsIn(passage: string, layout: Layout): string[] {
  return passage.split("\n").flatMap((written) => {
    const line = withoutBullet(withoutQuoteMarks(written).trimStart());
    if (isHeading(line)) return line;
    return isExplanation(line, layout) ? line.replace(layout.observations.explanation ?? "", "") : [];
  });
}

/** Each range is whole lines, less the last line end. The blank line that set it apart goes with it. */
export function withoutRanges(text: string, ranges: readonly Range[]): string {
  let [edited, done] = [text, text.length + 1];
  for (const [start, end] of mergedRanges(ranges).reverse()) {
    const head = edited.slice(0, start);
    const tail = edited.slice(Math.min(end, done)).replace(/^\r?\n/, "");
    const isApart = /(^\uFEFF?|\n\r?\n)$/.test(head);
    if (isApart && tail.trim() === "") edited = head.replace(/(?<=\n)\r?\n$/, "");
    else edited = head + (isApart ? tail.replace(/^\r?\n/, "") : tail);
    done = start;
  }
  return edited;
}

function mergedRanges(ranges: readonly Range[]): [number, number][] {
  const merged: [number, number][] = [];
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** A confidence or maturity that code set is worked out again. */
function regraded(note: NoteText, before: readonly PlacedObservation[]): string {
  const { fields } = note.layout.readHeader(note.text);
  const after = note.layout.observations.read(note.text);
  const grades = [
    ["confidence", confidenceFrom(before), confidenceFrom(after)],
    ["maturity", maturityFrom(before, fields), maturityFrom(after, fields)],
  ] as const;
  return grades.reduce(
    (text, [key, was, now]) => (fields[key] === was && was !== now ? setField({ ...note, text }, key, now) : text),
    note.text,
  );
}
