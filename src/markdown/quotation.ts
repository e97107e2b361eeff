/** Finding a quotation in its source, allowing only for layout, quote marks and Unicode form. */

import { firstAfter, lastRemembered } from "../base";
import { outlineOf } from "./blocks";
import type { Range } from "./code";
import { FOLDERS, withoutLinkFolders } from "./links";
import { placedWording, uniform, wording } from "./wording";

const ABBREVIATION = /(^|[\s(.])(\p{L}|Dr|Mr|Mrs|Ms|Prof|St|vs|cf|no|fig|approx|ca|al)$/iu;
const UNIT = /\d ?\p{L}$/u;

/** The form in which quotations are compared. */
export function comparable(text: string): string {
  return uniform(text).replace(/\s+/g, " ").trim();
}

/** The same for a quotation as it stands in its source, and in a note in another folder, where its links are respelled. */
export function comparableAnywhere(quote: string): string {
  return comparable(withoutLinkFolders(quote));
}

/** Where `quote` stands in `text`. Of several places, the one nearest to `near`. */
export function findQuotation(text: string, quote: string, near = 0): Range | undefined {
  const exact = quote.trim();
  if (exact === "") return undefined;
  const at = nearestIndexOf(text, exact, near);
  if (at !== undefined) return [at, at + exact.length];

  const wanted = comparable(quote);
  if (!comparableOf(text).includes(wanted)) return findReformatted(text, quote, near) ?? findRebased(text, quote);
  const { flat, starts, ends } = flattened(text);
  const found = nearestIndexOf(flat, wanted, firstAfter(starts, Number, near - 1));
  return found === undefined ? undefined : [starts[found] ?? 0, ends[found + wanted.length - 1] ?? text.length];
}

const comparableOf = lastRemembered(comparable);
const wordingOfText = lastRemembered(wording);
const placedWordingOf = lastRemembered(placedWording);

/** A text in its comparable form, with where each unit of that starts and ends in the text. */
const flattened = lastRemembered((text: string) => {
  let flat = "";
  const starts: number[] = [];
  const ends: number[] = [];
  for (const piece of text.matchAll(/\s+|\P{M}\p{M}*|\p{M}+/gu)) {
    const form = /^\s/.test(piece[0]) ? " " : comparable(piece[0]);
    flat += form;
    for (let unit = 0; unit < form.length; unit++) {
      starts.push(piece.index);
      ends.push(piece.index + piece[0].length);
    }
  }
  return { flat, starts, ends };
});

/** The place of `wanted` that is nearest to `near`. It searches outwards, so the rest of a long text costs nothing. */
function nearestIndexOf(text: string, wanted: string, near: number): number | undefined {
  const middle = Math.max(0, Math.min(near, text.length));
  for (let reach = 256; ; reach *= 8) {
    const from = Math.max(0, middle - reach);
    const part = text.slice(from, middle + reach + wanted.length);
    const [before, after] = [part.lastIndexOf(wanted, middle - from), part.indexOf(wanted, middle - from)];
    if (before >= 0 && (after < 0 || before + after >= 2 * (middle - from))) return from + before;
    if (after >= 0) return from + after;
    if (part.length === text.length) return undefined;
  }
}

/** Gives a test of whether a text holds a passage. Each search starts at the last find, since passages come in order. */
export function searchIn(text: string): (passage: string) => boolean {
  let near = 0;
  return (passage: string): boolean => {
    const at = nearestIndexOf(text, passage, near);
    near = at ?? near;
    return at !== undefined;
  };
}

/** Where a quotation stands after a formatter has changed its marks. The marks of emphasis at its ends are included. */
function findReformatted(text: string, quote: string, near: number): Range | undefined {
  const wanted = wording(quote);
  if (wanted === "" || !wordingOfText(text).includes(wanted)) return undefined;
  const { words, starts, ends } = placedWordingOf(text);
  const found = nearestIndexOf(words, wanted, firstAfter(starts, Number, near - 1));
  if (found === undefined) return undefined;
  let [start, end] = [starts[found] ?? 0, ends[found + wanted.length - 1] ?? text.length];
  while (/[*_`]/.test(text[start - 1] ?? "")) start--;
  while (/[*_`]/.test(text[end] ?? "")) end++;
  return [start, end];
}

/** Where a quotation stands whose HTML or link definitions have been respelled for another folder. */
function findRebased(text: string, quote: string): Range | undefined {
  const pieces = withoutLinkFolders(quote.trim()).split(/(?<=\]\(<?|\]: <?|\b(?:href|src)=["']?|\[\[)(?![<"'])/);
  if (pieces.length === 1) return undefined;
  const literal = (piece: string): string => piece.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");
  const found = new RegExp(pieces.map(literal).join(`(?:${FOLDERS})?`)).exec(text);
  return found ? [found.index, found.index + found[0].length] : undefined;
}

/** Widens a range to whole sentences or list items, so that a clipped "not" shows. */
export function widen(text: string, [start, end]: Range): Range {
  const touched = outlineOf(text).filter((block) => block.start < end && block.end > start);
  const [first, last] = [touched[0], touched.at(-1)];
  const bounds = (block: typeof first, at: number): Range => {
    if (!block || block.kind === "code") return lineAround(text, at);
    if (block.kind !== "paragraph") return [block.start, block.end];
    const sentence = sentencesOf(text, [block.start, block.end]).find(([, to]) => to > Math.min(at, block.end - 1));
    return sentence ?? [block.start, block.end];
  };
  // A bullet that was quoted along with its item is left off.
  const bulleted = first !== undefined && /^[\s\-*+#\d.)]*$/.test(text.slice(start, first.start));
  const from = bulleted ? bounds(first, Math.max(start, first.start))[0] : lineAround(text, start)[0];
  return [from, Math.max(bounds(last, end - 1)[1], end)];
}

function lineAround(text: string, at: number): Range {
  const end = text.slice(at).search(/\r?\n|$/);
  return [text.lastIndexOf("\n", at) + 1, at + end];
}

/** The sentences of a paragraph, however it is wrapped. */
export function sentencesOf(text: string, [start, end]: Range): Range[] {
  const paragraph = text.slice(start, end);
  const sentences: Range[] = [];
  let from = 0;
  for (const stop of paragraph.matchAll(/[.!?]["'’”)\]*_]{0,3}(?=\s+[^\s\p{Ll}])|[。！？]["”」』）]?/gu)) {
    const before = paragraph.slice(Math.max(from, stop.index - 8), stop.index);
    if (stop[0] === "." && ABBREVIATION.test(before) && !UNIT.test(before)) continue;
    const to = stop.index + stop[0].length;
    sentences.push([start + from, start + to]);
    for (from = to; /\s/.test(paragraph[from] ?? ""); ) from++;
  }
  if (from < paragraph.length) sentences.push([start + from, end]);
  return sentences;
}

/** As many of a line's first sentences as fit in `length` characters, and the first one whatever its length. */
export function openingSentences(line: string, length: number): string {
  const sentences = sentencesOf(line, [0, line.length]);
  return line.slice(0, (sentences.findLast(([, end]) => end <= length) ?? sentences[0])?.[1]);
}
