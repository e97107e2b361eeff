/** The links that Sleep Cycle itself writes to a note: entries of indexes and maps, lists of links, and keys. */

import type { Snapshot } from "../../brain/brain";
import { isListing } from "../../brain/cited-notes";
import type { Layout } from "../../brain/notes/layout";
import { isEpisode, type Note } from "../../brain/notes/note";
import { sourceNote } from "../../brain/sources";
import { isListItem, linksIn, type Range, withoutBullet, withoutCode, withoutWholeLinks } from "../../markdown";
import { changeList, type NoteText, valuesAt } from "../operations/field-edit";
import { entryLine } from "../operations/index-lines";
import { withoutItems, withoutRanges } from "./cited-text";

/** The keys whose values only point at other notes. */
export const POINTING_KEYS = ["sources", "related", "consumer"];

/** What has become of a note: it is `gone`, or it is another `Note` now. Nothing if it is as it was. */
export type Fate = (path: string) => Note | "gone" | undefined;

/** Whether a line holds links, and at most a one-word label such as "Related:". */
export function isOnlyLinks(line: string, { labelFirst }: Layout): boolean {
  if (linksIn(line, 0, labelFirst).length === 0) return false;
  return /^[\s*_]*(?:\p{L}+:+)?[\s*_,;]*$/u.test(withoutWholeLinks(withoutBullet(line.trimStart())));
}

/** Whether a line is an item that opens with its only link, as an entry of an index or a map does. */
export function isEntry(line: string, { labelFirst }: Layout): boolean {
  const [link, ...more] = linksIn(line, 0, labelFirst);
  const lead = withoutBullet(line.slice(0, link?.start).trimStart());
  return link !== undefined && more.length === 0 && isListItem(line.trimStart()) && /^[*_]*$/.test(lead);
}

/** Whether the links in this line of a note may be changed. Any other line is the owner's own wording. */
export function isMendable(line: string, note: Note, layout: Layout): boolean {
  return !isEpisode(note) && (isOnlyLinks(line, layout) || (isListing(note) && isEntry(line, layout)));
}

/** `tells` says whether an entry holds words that must go. */
export function withLinksMended(
  note: Note,
  text: string,
  fateOf: Fate,
  tells: (entry: string, listed: Note) => boolean,
  brain: Snapshot,
): string {
  const { layout } = brain;
  const { path } = note;
  const spelled = (to: Note): string =>
    layout.link(to, path, {
      resolve: (name, from) => brain.resolve(name, from) ?? to,
      namesakesOf: (each) => brain.namesakesOf(each),
    });
  const { bodyStart } = layout.readHeader(text);
  const prose = withoutCode(text);
  const emptied: Range[] = [];
  let shift = 0;
  const mended = text.replace(/^.+$/gm, (line: string, at: number): string => {
    const links = at < bodyStart ? [] : linksIn(prose.slice(at, at + line.length), 0, layout.labelFirst);
    if (links.length === 0 || !isMendable(line, note, layout)) return line;
    let [edited, left] = [line, links.length];
    for (const { target, isPath, start = 0, end = 0 } of links.reverse()) {
      const old = brain.resolve(target, path, isPath);
      const fate = old && fateOf(old.path);
      if (!fate) continue;
      const [head, tail] = [edited.slice(0, start), edited.slice(end)];
      if (fate === "gone") {
        edited =
          --left === 0
            ? line
            : /^[,;] */.test(tail)
              ? head + tail.replace(/^[,;] */, "")
              : head.replace(/[,;] *$/, "") + tail;
        continue;
      }
      const link = fate.path === old.path ? edited.slice(start, end) : spelled(fate);
      const isStale = isEntry(line, layout) && tells(tail, fate);
      edited = head + link + (isStale ? hookFor(fate, path, layout) : tail);
    }
    if (left === 0) emptied.push([at + shift, at + shift + edited.length]);
    shift += edited.length - line.length;
    return edited;
  });
  return withKeysMended({ path, text: withoutRanges(mended, emptied), layout }, fateOf, spelled, brain);
}

/** An index sums each note up. A map only lists it. */
function hookFor(note: Note, from: string, layout: Layout): string {
  const line = layout.index ? entryLine(note, from) : "";
  return line.slice(linksIn(line, 0, false)[0]?.end);
}

function withKeysMended(note: NoteText, fateOf: Fate, spelled: (to: Note) => string, brain: Snapshot): string {
  let { text } = note;
  for (const key of POINTING_KEYS)
    for (const value of valuesAt(note, key)) {
      const old = sourceNote(brain, value, note.path);
      const fate = old && fateOf(old.path);
      if (fate === "gone") text = withoutItems({ ...note, text }, key, [value]);
      else if (fate && fate.path !== old.path) text = changeList({ ...note, text }, key, [spelled(fate)], [value]);
    }
  return text;
}
