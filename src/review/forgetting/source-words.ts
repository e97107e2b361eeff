/** Tells a source's words from the owner's own, in the list items that were filed from it and written in since. */

import { hashOf } from "../../base";
import { isPassageLine, mayHoldFiledItems } from "../../brain/layouts/filed-items";
import { type PlacedObservation, quotationsIn } from "../../brain/notes/observation";
import { blanked, isListItem, isQuoteLine, lineEndOf, linksIn, withoutBullet, withoutQuoteMarks } from "../../markdown";
import { PHRASE_WORDS, phrasesOf } from "../../search";

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+/gu;
/** So many of a source's words in a line are no chance, however much else the line says. */
const TELLING_WORDS = 8;

/** Hashes of a text's phrases, lines and words. */
export function hashesOf(text: string): number[] {
  const prose = withoutLinks(text);
  const lines = text.split("\n").map((line) => withoutBullet(line.trim()));
  return [...new Set([prose, ...lines, ...(prose.match(WORD) ?? [])].flatMap(phrasesOf))];
}

/** A claim as it was accepted: a hash of each of its words in order, and the `hashesOf` its passages. */
export interface AcceptedWording {
  readonly words: readonly string[];
  readonly passages: readonly number[];
}

export function wordHashesOf(text: string): string[] {
  return wordsOf(text).map(([word]) => hashOf(word.toLowerCase()).slice(0, 8));
}

export class SourceWords {
  private readonly hashes: ReadonlySet<number>;

  constructor(
    hashes: Iterable<number>,
    private readonly accepted: readonly AcceptedWording[] = [],
  ) {
    this.hashes = new Set(hashes);
  }

  /**
   * What the owner has added to a claim since it was accepted, and the words by which to judge its passages. Undefined
   * if no accepted claim has most of its words in this one.
   */
  sinceAccepted(claim: string): { added: string[]; passages: SourceWords } | undefined {
    const [words, hashes] = [wordsOf(claim), wordHashesOf(claim)];
    const matches = this.accepted
      .map((wording) => ({ wording, shared: sharedPlaces(hashes, wording.words) }))
      .filter(({ wording, shared }) => shared.length * 2 > wording.words.length)
      .sort((a, b) => b.shared.length - a.shared.length);
    const shared = matches[0]?.shared;
    if (!shared) return undefined;
    const added = [...shared, words.length].flatMap((at, index) => {
      const before = shared[index - 1] ?? -1;
      const last = words[before];
      return at > before + 1 ? claim.slice(last ? last.index + last[0].length : 0, words[at]?.index) : [];
    });
    return {
      added,
      passages: new SourceWords([...this.hashes, ...matches.flatMap(({ wording }) => wording.passages)]),
    };
  }

  /** Whether a claim and its passages are known to hold no word of the owner's. */
  isUntouched(claim: PlacedObservation): boolean {
    const since = this.sinceAccepted(claim.text);
    const added = since?.added ?? (claim.isLabelled ? [] : this.addedTo(claim.text, true));
    const lines = quotationsIn(claim).flatMap(({ quote = "" }) => quote.split("\n"));
    const passages = since?.passages ?? this;
    return (
      added?.length === 0 && lines.every((line) => passages.addedTo(withoutBullet(line.trim()), true)?.length === 0)
    );
  }

  /**
   * What the owner has added to a line of the source's. Undefined if the line is all theirs. With `mayBePart`, a line of
   * a few words may be only a part of one that the source has.
   */
  addedTo(line: string, mayBePart: boolean): string[] | undefined {
    const words = wordsOf(line);
    if (this.has(line) || (mayBePart && words.length < PHRASE_WORDS && words.every(([word]) => this.has(word))))
      return [];
    const covered = new Uint8Array(words.length);
    for (let at = 0; at + PHRASE_WORDS <= words.length; at++)
      if (this.has(words.slice(at, at + PHRASE_WORDS).join(" "))) covered.fill(1, at, at + PHRASE_WORDS);
    const count = covered.filter(Boolean).length;
    if (count === 0 || (count * 2 < words.length && count < TELLING_WORDS)) return undefined;
    return Array.from(covered.join("").matchAll(/0+/g)).flatMap(({ index, 0: { length } }) => {
      if (words.slice(index, index + length).every(([word]) => this.has(word))) return [];
      const last = words[index - 1];
      return line.slice(last ? last.index + last[0].length : 0, words[index + length]?.index);
    });
  }

  private has(text: string): boolean {
    const phrases = phrasesOf(text);
    return phrases.length > 0 && phrases.every((phrase) => this.hashes.has(phrase));
  }
}

/** Moves all that the owner wrote in and under a filed item to items of its own after it, so that the item can go. */
export function withOwnWordsApart(text: string, item: PlacedObservation, source: SourceWords): string {
  const { start, end, filed } = item;
  const since = filed?.isStated ? source.sinceAccepted(item.text) : undefined;
  const added = filed?.isStated ? (since?.added ?? []) : source.addedTo(item.text, true);
  if (!filed || !added) return text;
  const [, indent = "", bullet = ""] = /^([ \t]*)(\S+ )/.exec(text.slice(start, end)) ?? [];
  const asItems = (passages: readonly string[]): string[] =>
    passages.map((each) => each.replace(/^[\s,.;:—–]+/, "").trim()).flatMap((each) => (each ? bullet + each : []));
  const own = asItems([...added, filed.remark]);
  const going = [text.slice(start, end - filed.nested.length)];
  const addedToNested = (line: string): string[] | undefined => {
    if (!filed.isStated || !isPassageLine(line)) return source.addedTo(withoutBullet(line.trim()), false);
    if (!since || !isQuoteLine(line.trimStart())) return [];
    return since.passages.addedTo(withoutBullet(withoutQuoteMarks(line.trim()).trim()), true);
  };
  let level = Number.POSITIVE_INFINITY;
  for (const line of filed.nested.split(/\r?\n/).slice(1)) {
    const depth = line.search(/\S/);
    if (depth < 0) continue;

    const more = addedToNested(line);
    if (more) {
      // A line that cites a source of its own is that one's claim.
      if (mayHoldFiledItems(line)) own.push(line.trimStart());
      else {
        going.push(line);
        own.push(...asItems(more));
      }
      if (depth <= level) level = Number.POSITIVE_INFINITY;
    } else if (depth > level) own.push(line.slice(level));
    else {
      level = depth;
      own.push(isListItem(line.trimStart()) ? line.trimStart() : bullet + line.trimStart());
    }
  }
  const lines = [...going, ...own.map((line) => indent + line)];
  return text.slice(0, start) + lines.join(lineEndOf(text)) + text.slice(end);
}

function wordsOf(text: string): RegExpExecArray[] {
  return [...withoutLinks(text).matchAll(WORD)];
}

/** The places in `now` of the longest series of words that `was` has in the same order. */
function sharedPlaces(now: readonly string[], was: readonly string[]): number[] {
  let row: number[][] = Array.from({ length: was.length + 1 }, () => []);
  for (const [at, word] of now.entries()) {
    const next: number[][] = [[]];
    for (const [index, old] of was.entries()) {
      const [without, shorter] = [row[index + 1] ?? [], next[index] ?? []];
      const best = shorter.length > without.length ? shorter : without;
      const before = row[index] ?? [];
      next.push(word === old && before.length >= best.length ? [...before, at] : best);
    }
    row = next;
  }
  return row.at(-1) ?? [];
}

/** A link is respelled for the page that it is filed in, so its words tell nothing. */
function withoutLinks(text: string): string {
  let [prose, reached] = ["", 0];
  for (const { start = 0, end = 0 } of linksIn(text, 0, false)) {
    if (start < reached) continue;
    prose += text.slice(reached, start) + blanked(text.slice(start, end));
    reached = end;
  }
  return prose + text.slice(reached);
}
