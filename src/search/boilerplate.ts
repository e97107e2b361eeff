import { NumberList, repeatedIn } from "./typed-arrays";

/** A line found under this many different titles comes from a template. */
const MANY_TITLES = 5;
/** Lines are first compared by this many opening characters. Only a line with a common opening is hashed whole. */
const OPENING = 16;
const BLANK = 0x811c9dc5 | 0;

/**
 * The lines that many documents share. Rarity of terms cannot find them: a long template in a tenth of the documents
 * outweighs the few words that tell those documents apart. Copies under one title count once, so they keep their text.
 */
export class Boilerplate {
  /** The hashes of the lines, under the hashes of their openings. */
  private readonly lines = new Map<number, Set<number>>();

  /** @param templates Texts whose every line is boilerplate, however few documents use them. */
  constructor(documents: readonly Readonly<Record<"title" | "body", string>>[], templates: readonly string[] = []) {
    for (const template of templates)
      eachLine(template, (opening, start, end) => this.add(opening, hashOf(template, start, end)));
    const openings = new NumberList();
    const firsts = documents.map(({ body }) => {
      const first = openings.length;
      eachLine(body, (opening) => openings.push(opening));
      return first;
    });
    const common = repeatedIn(openings, MANY_TITLES);
    const titlesByLine = new Map<number, Set<string>>();
    documents.forEach(({ title, body }, at) => {
      const own = openings.items.subarray(firsts[at], firsts[at + 1] ?? openings.length);
      if (!own.some((opening) => common.has(opening))) return;
      eachLine(body, (opening, start, end) => {
        if (!common.has(opening)) return;
        const hash = hashOf(body, start, end);
        const titles = titlesByLine.get(hash) ?? new Set();
        if (titles.size === MANY_TITLES) return;
        titlesByLine.set(hash, titles.add(title));
        if (titles.size === MANY_TITLES) this.add(opening, hash);
      });
    });
  }

  /** Divides a body's lines into its own and those that come from a template. */
  split(body: string): { readonly own: string; readonly template: string } {
    let own = "";
    let template = "";
    let from = 0;
    if (this.lines.size > 0) {
      eachLine(body, (opening, start, end) => {
        if (!this.lines.get(opening)?.has(hashOf(body, start, end))) return;
        own += body.slice(from, start);
        template += body.slice(start, end + 1);
        from = end + 1;
      });
    }
    return { own: own + body.slice(from), template };
  }

  private add(opening: number, hash: number): void {
    this.lines.set(opening, (this.lines.get(opening) ?? new Set<number>()).add(hash));
  }
}

/** Visits each line that is not blank, with the hash of its opening. */
function eachLine(text: string, visit: (opening: number, start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    const opening = hashOf(text, start, end, OPENING);
    if (opening !== BLANK) visit(opening, start, end);
  }
}

/** FNV-1a, of at most so many characters. It ignores spacing and line endings. */
function hashOf(text: string, start: number, end: number, most = end - start): number {
  let hash = BLANK;
  for (let at = start, left = most; at < end && left > 0; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32) continue;
    hash = Math.imul(hash ^ code, 0x01000193);
    left--;
  }
  return hash;
}
