/** Tells a source's words from the owner's own, in the list items that were filed from it and written in since. */

import { isPassageLine, mayHoldFiledItems } from "../../brain/layouts/filed-items";
import type { PlacedObservation } from "../../brain/notes/observation";
import { blanked, isListItem, lineEndOf, linksIn, withoutBullet } from "../../markdown";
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

export class SourceWords {
  private readonly hashes: ReadonlySet<number>;

  constructor(hashes: Iterable<number>) {
    this.hashes = new Set(hashes);
  }

  /**
   * What the owner has added to a line of the source's. Undefined if the line is all theirs. With `mayBePart`, a line of
   * a few words may be only a part of one that the source has.
   */
  addedTo(line: string, mayBePart: boolean): string[] | undefined {
    const words = [...withoutLinks(line).matchAll(WORD)];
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
  const added = filed?.isStated ? [] : source.addedTo(item.text, true);
  if (!filed || !added) return text;
  const [, indent = "", bullet = ""] = /^([ \t]*)(\S+ )/.exec(text.slice(start, end)) ?? [];
  const asItems = (passages: readonly string[]): string[] =>
    passages.map((each) => each.replace(/^[\s,.;:—–]+/, "").trim()).flatMap((each) => (each ? bullet + each : []));
  const own = asItems([...added, filed.remark]);
  const going = [text.slice(start, end - filed.nested.length)];
  let level = Number.POSITIVE_INFINITY;
  for (const line of filed.nested.split(/\r?\n/).slice(1)) {
    const depth = line.search(/\S/);
    if (depth < 0) continue;

    const more = filed.isStated && isPassageLine(line) ? [] : source.addedTo(withoutBullet(line.trim()), false);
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
