/** Where a new line goes in an index, and what it is called there. Both follow the lines that the owner has. */

import { dayInPath, fold, folderOf, groupBy, stemOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { type IndexLine, indexLines, isMemoryType, memoryTypeOf, notePathsIn } from "../../brain/listings";
import type { Note } from "../../brain/notes/note";
import {
  headingLevel,
  isHeading,
  isListItem,
  lineEndOf,
  withoutHeadingMark,
  withoutLinks,
  withoutMarks,
} from "../../markdown";
import { entryLine } from "./index-lines";

/** Heads the lines that fit none of the owner's sections. */
const OTHERS = "More notes";
const NAMES_OTHERS = /^\W*(?:more notes|others?|misc\w*|unsorted)\W*$/i;

/** The lines from one heading up to the next. */
interface Section {
  readonly heading: string;
  readonly from: number;
  readonly to: number;
}

/**
 * The index `path` with a line for a note. That goes under a heading that is named for the note's type, else into the
 * section with most of its like. Under any other heading it would mislead, so it then gets one of its own.
 */
export function withEntryFor(text: string, path: string, note: Note, brain: Snapshot, title?: string): string {
  const lines = text === "" ? [] : indexLines(text);
  const line = entryLine(note, path, labelLike(lines, note) ?? title);
  const sections = sectionsIn(lines);
  const type = fold(memoryTypeOf(note) ?? "");
  const likeness = lines.map((each) => likenessOf(each, path, note, brain));
  const closest = Math.max(0, ...likeness);
  const alikeIn = ({ from, to }: Section): number => likeness.slice(from, to).filter((each) => each === closest).length;
  const tooFewIn = ({ from, to }: Section): number => {
    // In a free-form file, one page that is named in passing makes no list of pages.
    if (!brain.layout.index) return Math.max(1, (to - from) / 3);
    // In an index, a type alone says nothing of a section that lists several types.
    return closest > 1 ? 0 : lines.slice(from, to).filter(({ isEntry }) => isEntry).length / 2;
  };
  const isHome = (each: Section): boolean => closest > 0 && alikeIn(each) > tooFewIn(each);
  const isDivided = lines.some((each) => headingLevel(each.text) > 1) || sections.length > 2;
  const section =
    sections.find(({ heading }) => type && fold(heading).split(/s?\W+/).includes(type)) ??
    (isDivided ? undefined : { heading: "", from: 0, to: lines.length }) ??
    sections
      .filter(isHome)
      .toReversed()
      .sort((a, b) => alikeIn(b) - alikeIn(a))[0] ??
    sections.find(({ heading }) => NAMES_OTHERS.test(heading));

  const eol = lineEndOf(text);
  if (!section) {
    const isByType = sections.some(({ heading }) => isMemoryType(fold(withoutHeadingMark(heading).trim())));
    const heading = isByType && isMemoryType(type) ? type.charAt(0).toUpperCase() + type.slice(1) : OTHERS;
    const gap = /\n\r?\n$/.test(text) ? "" : text.endsWith("\n") ? eol : eol + eol;
    return `${text}${gap}## ${heading}${eol}${line}${eol}`;
  }
  const lastWith = (test: (each: IndexLine, at: number) => unknown): number =>
    lines.findLastIndex((each, at) => at >= section.from && at < section.to && test(each, at));
  const lastEntry = lastWith(({ isEntry }, at) => isEntry || likeness[at]);
  let after = lastEntry >= 0 ? lastEntry : lastWith((each) => each.text.trim());
  while (/^\s+\S/.test(lines[after + 1]?.text ?? "")) after++;

  const texts = lines.map((each) => each.text);
  const before = texts.slice(0, after + 1).join("");
  const followsList = lastEntry >= 0 || after < 0 || isListItem(texts[after]?.trimStart() ?? "");
  const gap = (/(^|\n)$/.test(before) ? "" : eol) + (followsList ? "" : eol);
  return before + gap + line + eol + texts.slice(after + 1).join("");
}

/** The first is what stands above every heading, and may be empty. */
function sectionsIn(lines: readonly IndexLine[]): Section[] {
  const starts = lines.flatMap(({ text }, at) => (isHeading(text) ? [{ heading: text, from: at }] : []));
  const all = [{ heading: "", from: 0 }, ...starts];
  return all.map((each, at) => ({ ...each, to: all[at + 1]?.from ?? lines.length }));
}

/** How like a note the one is that a line lists: by folder, then by type and the first word of its file's name. */
function likenessOf({ text, isEntry, links: [link] }: IndexLine, from: string, note: Note, brain: Snapshot): number {
  // A free-form file has no entries, but may have a list of the pages beside it.
  if (!brain.layout.index) return Number(isListItem(text) && namesPage(text));
  if (!isEntry || !link) return 0;
  const listed = brain.resolve(link.target, from, link.isPath);
  const path = listed?.path ?? folderOf(from) + link.target;
  if (folderOf(path) !== folderOf(note.path)) return 0;
  const openingOf = (each: string): string | undefined => /^\p{L}+(?=\d*[-_ ])/u.exec(fold(stemOf(each)))?.[0];
  const [type, opening] = [memoryTypeOf(note), openingOf(note.path)];
  const isOfType = type !== undefined && type === (listed ? memoryTypeOf(listed) : openingOf(path));
  return 2 * Number(opening !== undefined && opening === openingOf(path)) + Number(isOfType);
}

/** Whether a line gives the path of a page, other than a day's log or what has been put away. */
function namesPage(line: string): boolean {
  return notePathsIn(line).some((path) => path.includes("/") && !dayInPath(path) && !/archiv/i.test(path));
}

/** The name of the note's file, with or without its extension, if most entries are labelled so. */
function labelLike(lines: readonly IndexLine[], { path }: Note): string | undefined {
  const namings = [stemOf, (each: string): string => each.slice(folderOf(each).length)];
  const entries = lines.filter(({ isEntry }) => isEntry);
  const byNaming = groupBy(entries, ({ text, links: [link] }) => {
    const label = withoutMarks(withoutLinks(text.slice(link?.start, link?.end)));
    return link?.isPath ? namings.find((nameOf) => withoutMarks(nameOf(link.target)) === label) : undefined;
  });
  return namings.find((nameOf) => 2 * (byNaming.get(nameOf)?.length ?? 0) > entries.length)?.(path);
}
