/** Whether the texts of two notes of one page read well as one. */

import { fold } from "../../base";
import {
  isHeading,
  isListItem,
  linksIn,
  sayingOf,
  unitedBodies,
  withoutCode,
  withoutTitle,
  withoutWholeLinks,
} from "../../markdown";
import { type Note, writtenBody } from "../notes/note";
import { sayingsOf } from "./overlap";

/** With so much text of its own on each side, two pages cover the same ground, and neither is a remark on the other. */
const DEVELOPED = { characters: 600, proseLines: 3 };
/** A shorter line may well stand under two items. */
const LONG_LINE = 40;
/** In a line of so many words, one may differ and the line still say the same. */
const WORDS_FOR_A_SLIP = 16;
/** The work grows with the product of the two sides' lines, so longer pages are not compared. */
const MOST_PAIRS = 20_000;

/** How two texts read as one: well, with something said twice, or with a line that has come to mean something else. */
export type Join = "clean" | "overlapping" | "tangled";

/** `pointers` are the lines of either note that only lead to the other, and go in a merge. */
export function joinOf(a: Note, b: Note, pointers: readonly string[]): Join {
  const gone = [...pointers, ...echoesIn(a, b), ...echoesIn(b, a)];
  const addedBy = (note: Note, other: Note): string[] => ownLines(note, other).filter((line) => !gone.includes(line));
  const [added, otherAdded] = [addedBy(a, b), addedBy(b, a)];
  if (added.length === 0 || otherAdded.length === 0) return "clean";
  if (nestDifferently(a, b) || !takesIn(a, b, otherAdded) || !takesIn(b, a, added)) return "tangled";
  if (added.length * otherAdded.length > MOST_PAIRS || areDeveloped(added, otherAdded)) return "overlapping";
  const [told, otherTold] = [added.map(tellingOf), otherAdded.map(tellingOf)];
  const isRetold = told.some((line) => otherTold.some((each) => retells(line, each) || retells(each, line)));
  return isRetold || relists(added, b) || relists(otherAdded, a) ? "overlapping" : "clean";
}

/** The lines of a note that stand alone, and that the other has but for capitals, a full stop or the form of a link. */
export function echoesIn(note: Note, other: Note): string[] {
  const loosely = (line: string): string => {
    const saying = fold(sayingOf(line)).replace(/[.!]$/, "");
    const { words, addresses } = tellingOf(line);
    const isOneLink = addresses.length === 1 && /^\[[^[\]]*\](?:\(\S*\))?$|^\S+$/.test(saying);
    return isOneLink ? [...addresses, ...words].join(" ") : saying;
  };
  const held = new Set(linesOf(other).filter(isOutermost).map(loosely));
  const prose = new Set(withoutCode(writtenBody(note)).split(/\r?\n/));
  return linesOf(note).filter(
    (line, at, all) =>
      prose.has(line) &&
      !isHeading(line) &&
      isOutermost(line) &&
      isOutermost(all[at + 1] ?? "") &&
      !sayingsOf(other).has(sayingOf(line)) &&
      held.has(loosely(line)),
  );
}

function linesOf(note: Note): string[] {
  return withoutTitle(writtenBody(note)).split(/\r?\n/).filter(sayingOf);
}

function ownLines(note: Note, other: Note): string[] {
  return linesOf(note).filter((line) => !sayingsOf(other).has(sayingOf(line)));
}

function indentOf(line: string): string {
  return /^\s*/.exec(line)?.[0] ?? "";
}

function isOutermost(line: string): boolean {
  return indentOf(line) === "";
}

function areDeveloped(...sides: string[][]): boolean {
  return (
    sides.every((lines) => lines.join("").length >= DEVELOPED.characters) ||
    sides.every((lines) => lines.filter(isProse).length >= DEVELOPED.proseLines)
  );
}

interface Telling {
  readonly words: ReadonlySet<string>;
  readonly addresses: readonly string[];
}

function tellingOf(line: string): Telling {
  const address = /https?:\/\/[^\s)>\]]*[^\s)>\].,/]/g;
  const words = isHeading(line) ? [] : fold(line.replace(address, " ")).match(/[\p{L}\p{N}]+/gu);
  return { words: new Set(words), addresses: line.match(address) ?? [] };
}

/** Whether a line gives an address that the other gives, or has next to no word that the other lacks. */
function retells({ words, addresses }: Telling, other: Telling): boolean {
  const fresh = [...words].filter((word) => !other.words.has(word));
  const isRepeat =
    words.size > 1 &&
    addresses.length === 0 &&
    fresh.length * WORDS_FOR_A_SLIP <= words.size &&
    !fresh.some((word) => /\d/.test(word));
  return isRepeat || addresses.some((each) => other.addresses.includes(each));
}

/** Under an item that both have, lines that are indented in two ways would seem to be nested in each other. */
function nestDifferently(a: Note, b: Note): boolean {
  const [one, other] = [a, b].map(
    (note) =>
      new Map(
        linesOf(note).flatMap((line, at, all) => {
          const below = indentOf(all[at + 1] ?? "");
          return below.length > indentOf(line).length ? [[sayingOf(line), below]] : [];
        }),
      ),
  ) as [Map<string, string>, Map<string, string>];
  return [...one].some(([item, indent]) => (other.get(item) ?? indent) !== indent);
}

/** Whether a line is nothing but several links that the other note has already. */
function relists(added: readonly string[], other: Note): boolean {
  const held = new Set(other.references.map(({ target }) => fold(target)));
  return added.some((line) => {
    const links = linksIn(line, 0, false);
    const isBare = links.length > 1 && !/\p{L}/u.test(withoutWholeLinks(line, " "));
    return isBare && links.every(({ target }) => held.has(fold(target)));
  });
}

/** Whether a note can gain the other's lines with none said twice, and none after a lead-in or, as a list, amid its prose. */
function takesIn(note: Note, other: Note, added: readonly string[]): boolean {
  const lines = unitedBodies(writtenBody(note), writtenBody(other)).split(/\r?\n/).filter(sayingOf);
  const own = new Set(ownLines(note, other));
  const lastOwn = lines.findLastIndex((line) => own.has(line));
  const interrupts = (line: string, at: number): boolean => {
    const above = lines[at - 1] ?? "";
    const breaksProse = at < lastOwn && isListItem(line) && isProse(above);
    return added.includes(line) && own.has(above) && (above.trimEnd().endsWith(":") || breaksProse);
  };
  const repeats = (all: readonly string[]): number => {
    const sayings = all.map(sayingOf).filter((line) => line.length >= LONG_LINE);
    return sayings.length - new Set(sayings).size;
  };
  return !lines.some(interrupts) && repeats(lines) <= repeats(linesOf(note)) + repeats(linesOf(other));
}

function isProse(line: string): boolean {
  return !isListItem(line) && !isHeading(line) && /\p{L}/u.test(line);
}
