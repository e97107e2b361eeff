/** Mends what sums a note up, once it has lost claims: its title, its description and its other keys. */

import { posix } from "node:path";
import { folderOf, legalStem, oneLine, stemOf } from "../../base";
import type { Layout } from "../../brain/notes/layout";
import { type Observation, quotationsIn } from "../../brain/notes/observation";
import { isHeading, listOf, withoutBullet, withoutLinks, withoutMarks } from "../../markdown";
import { wordingOf } from "../claims/claim";
import { type NoteText, setField } from "../operations/field-edit";
import { asSummary } from "../operations/summaries";
import { isExplanation, withoutItems, withoutRanges } from "./cited-text";
import { isOnlyLinks } from "./links";
import type { Traces } from "./traces";

/** A note's new name, in place of one that was made of the source's words. */
export interface Renaming {
  readonly was: string;
  readonly title: string;
  readonly path: string;
}

const TITLE_WORDS = 5;
const LONGEST_TITLE = 50;
const SUMMARY_KEYS = ["description", "desc", "summary"];
const NAME_KEYS = ["name", "id", "permalink"];
const OTHER_KEYS = ["consumer", "tags", "aliases", "alias", "topic"];
/** In a file of blocks, each block has these keys of its own. */
const BLOCK_KEY = /^(summary|tags): .*/gm;

/** A title from the opening words of a claim. */
export function titleFrom(claim: Pick<Observation, "text" | "quote">): string {
  const words = oneLine(withoutMarks(withoutLinks(withoutBullet(wordingOf(claim))))).replace(/^\p{L}+: /u, "");
  const title = legalStem(words.split(" ").slice(0, TITLE_WORDS).join(" ").slice(0, LONGEST_TITLE)).replace(
    /[\s\p{P}]+$/u,
    "",
  );
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** Where a note goes under a new title. It stays in its folder, unless that was named for it. */
export function pathFor(old: string, title: string, layout: Layout): string {
  const usual = layout.knowledgePath({ title, topic: title, wanted: false });
  return posix.basename(folderOf(old)) === stemOf(old) ? usual : folderOf(old) + posix.basename(usual);
}

export function bodyIn({ text, layout }: NoteText): string {
  return text.slice(layout.readHeader(text).bodyStart);
}

/** The lines of a note's body that are neither claims, nor their explanations, nor headings, nor lists of links. */
export function proseIn(note: NoteText): string[] {
  const { layout } = note;
  const body = bodyIn(note);
  const rest = withoutRanges(
    body,
    layout.observations.read(body).map(({ start, end }) => [start, end]),
  );
  const isForm = (line: string): boolean =>
    isHeading(withoutBullet(line)) || isExplanation(line, layout) || isOnlyLinks(line, layout);
  return rest.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line) && !isForm(line));
}

/** What a note says without its keys, headings and explanations. */
export function substanceOf(note: NoteText): string {
  const claims = note.layout.observations
    .read(note.text)
    .flatMap((each) => [each.text, ...quotationsIn(each).map(({ quote = "" }) => quote)]);
  const isBlocks = note.layout.divisionOf(note.path)?.form === "block";
  return [...claims, ...proseIn(isBlocks ? { ...note, text: note.text.replace(BLOCK_KEY, "") } : note)].join("\n");
}

/** In a note that the owner wrote in, only a key that quotes the source is touched. In any other, one word is enough. */
export function withSummariesMended(note: NoteText, traces: Traces, isOurs: boolean, renaming?: Renaming): string {
  const { layout } = note;
  const substance = substanceOf(note);
  const tells = (value: string): boolean => (isOurs ? traces.tells(value, substance) : traces.quotes(value, substance));
  let text = withoutExplanations(note, (line) => traces.tells(line, substance));
  if (layout.divisionOf(note.path)?.form === "block") return withBlocksMended({ ...note, text }, traces);

  const { fields } = layout.readHeader(text);
  const stem = renaming && stemOf(renaming.path);
  for (const [key, value] of Object.entries(fields)) {
    const telling = listOf(value).filter(tells);
    const now = { ...note, text };
    if (renaming && key === "title") text = setField(now, key, renaming.title);
    else if (stem && NAME_KEYS.includes(key) && (telling.length > 0 || value === stemOf(note.path)))
      text = setField(now, key, stem);
    else if (telling.length > 0 && SUMMARY_KEYS.includes(key)) text = setField(now, key, summaryIn(now) ?? null);
    else if (telling.length > 0 && OTHER_KEYS.includes(key)) text = withoutItems(now, key, telling);
  }
  if (!renaming) return text;
  const retitled = (line: string): string =>
    isHeading(line) ? line.replace(renaming.was, () => renaming.title) : line;
  return text.split("\n").map(retitled).join("\n");
}

/** The latest claim that still holds, else the first line of prose. */
function summaryIn(note: NoteText): string | undefined {
  const claims = note.layout.observations.read(note.text).filter(({ text }) => !isExplanation(text, note.layout));
  const claim = claims.findLast(({ superseded }) => !superseded);
  const statement = claim ? wordingOf(claim) : proseIn(note)[0];
  return statement && asSummary(withoutBullet(statement));
}

function withoutExplanations({ text, layout }: NoteText, tells: (words: string) => boolean): string {
  const { explanation } = layout.observations;
  if (!explanation) return text;
  const cited = new Set(layout.observations.read(text).map(({ start }) => start));
  const going = [...text.matchAll(/^.+$/gm)].filter(
    ({ 0: line, index }) =>
      isExplanation(line, layout) &&
      !cited.has(index) &&
      tells(withoutBullet(line.trimStart()).replace(explanation, "")),
  );
  return withoutRanges(
    text,
    going.map(({ 0: line, index }) => [index, index + line.length]),
  );
}

function withBlocksMended({ path, text, layout }: NoteText, traces: Traces): string {
  return (layout.divisionOf(path)?.read(text) ?? []).reduceRight((edited, block) => {
    const claims = layout.observations.read(block.text);
    const [first] = claims;
    if (!first) return edited;
    const substance = claims.map(({ text, quote }) => `${text}\n${quote}`).join("\n");
    const mended = block.text.replace(BLOCK_KEY, (line: string, key: string): string => {
      if (!traces.tells(line.slice(key.length), substance)) return line;
      return `${key}: ${key === "tags" ? "[]" : asSummary(withoutBullet(wordingOf(first)))}`;
    });
    return edited.slice(0, block.start) + mended + edited.slice(block.start + block.text.length);
  }, text);
}
