import type { TextDocument } from "./text-document";

/** A line found under this many different titles comes from a template. */
const MANY_TITLES = 5;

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
    const linesByTitle = new Map<string, number[]>();
    for (const { title, body } of documents) {
      const hashes = linesByTitle.get(title) ?? [];
      linesByTitle.set(title, hashes);
      eachLine(body, (hash) => hashes.push(hash));
    }
    const sorted = Int32Array.from([...linesByTitle.values()].flatMap((hashes) => [...new Set(hashes)])).sort();
    sorted.forEach((hash, at) => {
      if (hash === sorted[at + MANY_TITLES - 1]) this.lines.add(hash);
    });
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
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    let hash = blank;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > 32) hash = Math.imul(hash ^ code, 0x01000193);
    }
    if (hash !== blank) visit(hash, start, end);
    start = end + 1;
  }
}
