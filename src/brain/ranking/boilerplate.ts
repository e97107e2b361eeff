import { codeUnits } from "./code-units";
import { NumberList } from "./number-list";
import type { TextDocument } from "./text-document";

/** A line found under this many different titles comes from a template. */
const MANY_TITLES = 5;
const NEWLINE = 10;

/** A body in two parts, each of whole lines. */
export interface SplitBody {
  readonly own: string;
  readonly template: string;
}

/**
 * The lines that many documents share. Rarity of terms cannot find them: a long template in a tenth of the documents
 * outweighs the few words that tell those documents apart. Copies under one title count once, so they keep their text.
 */
export class Boilerplate {
  private readonly lines = new Set<number>();

  /** @param templates Texts whose every line is boilerplate, however few documents use them. */
  constructor(documents: readonly TextDocument[], templates: readonly string[] = []) {
    for (const template of templates) eachLine(template, (hash) => this.lines.add(hash));
    const hashes = new NumberList();
    const titles = new NumberList();
    const titleNumbers = new Map<string, number>();
    let current = 0;
    const note = (hash: number): void => {
      hashes.push(hash);
      titles.push(current);
    };
    for (const { title, body } of documents) {
      current = titleNumbers.get(title) ?? titleNumbers.size;
      titleNumbers.set(title, current);
      eachLine(body, note);
    }
    // Few lines are repeated at all, and only for those are the titles worth telling apart.
    const repeated = new Map<number, Set<number>>();
    const sorted = hashes.items.slice(0, hashes.length).sort();
    for (let at = MANY_TITLES - 1; at < sorted.length; at++) {
      const hash = sorted[at] as number;
      if (hash === sorted[at - MANY_TITLES + 1] && !repeated.has(hash)) repeated.set(hash, new Set());
    }
    for (let at = 0; at < hashes.length; at++) {
      const hash = hashes.items[at] as number;
      if (repeated.get(hash)?.add(titles.items[at] as number).size !== MANY_TITLES) continue;
      this.lines.add(hash);
      repeated.delete(hash);
    }
  }

  split(body: string): SplitBody {
    let own = "";
    let template = "";
    let from = 0;
    if (this.lines.size > 0) {
      eachLine(body, (hash, start, end) => {
        if (!this.lines.has(hash)) return;
        own += body.slice(from, start);
        template += body.slice(start, end + 1);
        from = end + 1;
      });
    }
    return { own: own + body.slice(from), template };
  }
}

/** Visits each line that is not blank, with a FNV-1a hash that ignores spacing and line endings. */
function eachLine(text: string, visit: (hash: number, start: number, end: number) => void): void {
  const blank = 0x811c9dc5 | 0;
  const units = codeUnits(text);
  const { length } = text;
  for (let start = 0, end = 0; start < length; start = ++end) {
    let hash = blank;
    for (; end < length; end++) {
      const code = units[end] as number;
      if (code === NEWLINE) break;
      // With no branch on spaces, which a processor cannot foresee.
      const counts = (32 - code) >> 31;
      hash = Math.imul(hash ^ (code & counts), 1 + (0x01000192 & counts));
    }
    if (hash !== blank) visit(hash, start, end);
  }
}
