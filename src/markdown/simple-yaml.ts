/**
 * Frontmatter in which every value, or every item of a list, is one line with nothing in it to interpret. A parser
 * would more than double the time to read such a note. Anything else is left to the parser.
 */

import type { Fields } from "./fields";
import { plainScalar } from "./yaml";

const SPACE = 32;
const NON_ASCII = "\\u00a1-\\u2027\\u202a-\\ud7ff";
/** No `#`, and a colon only inside a word, as in a time or a URL. */
const PLAIN = `[\\w${NON_ASCII}][ -"$-9;-~${NON_ASCII}]*(?::[\\w/][ -"$-9;-~${NON_ASCII}]*){0,9}(?<! )`;
const QUOTED = `'[ -&(-~${NON_ASCII}]*'|"[ !#-[\\]-~${NON_ASCII}]*"`;
const SCALAR = `(?:${PLAIN}|${QUOTED})`;
/** Between brackets, not even a quoted item may hold a comma. */
const WORDS = `[\\w${NON_ASCII}][\\w ./${NON_ASCII}-]*(?<! )`;
const ITEM = `(?:${WORDS}|'${WORDS}'|"${WORDS}")`;
const FLOW_LIST = `\\[(?:${ITEM}(?:, ${ITEM}){0,200})?\\]`;
/** Obsidian's templates leave spaces at the ends of lines, and items with no value. */
const LINE_END = " {0,9}\\r?\\n";
const BLOCK_ITEM = `-(?: ${SCALAR})?`;
const BLOCK_LIST = `${LINE_END}( *)${BLOCK_ITEM}(?:${LINE_END}\\1${BLOCK_ITEM}){0,200}`;
const ENTRY = new RegExp(`[a-z][a-z0-9_-]{0,60}:(?: ${SCALAR}| ${FLOW_LIST}|${BLOCK_LIST}|)${LINE_END}`, "y");
const COMMENT = new RegExp(`#[ -~${NON_ASCII}]*\\r?\\n`, "y");

/** The keys from `start` to `end`, which are both at the start of a line; nothing unless all of them are simple. */
export function readSimpleYaml(text: string, start: number, end: number): Fields | undefined {
  const fields: Record<string, unknown> = {};
  for (let at = start, line = ENTRY; at < end; at = line.lastIndex) {
    line = text[at] === "#" ? COMMENT : ENTRY;
    line.lastIndex = at;
    if (!line.test(text)) return undefined;
    if (line === COMMENT) continue;

    const colon = text.indexOf(":", at);
    const key = text.slice(at, colon);
    if (fields[key] !== undefined) return undefined;
    let last = line.lastIndex - 1;
    while (text.charCodeAt(last - 1) <= SPACE) last--;
    const isOnKeyLine = text.charCodeAt(colon + 1) === SPACE && text.charCodeAt(colon + 2) > SPACE;
    fields[key] = isOnKeyLine ? valueOnKeyLine(text.slice(colon + 2, last)) : listBelowKey(text.slice(colon + 1, last));
  }
  return fields;
}

function valueOnKeyLine(written: string): unknown {
  if (written[0] !== "[") return scalar(written);
  const items: unknown[] = [];
  for (let at = 1, end = 0; at < written.length - 1; at = end + 2) {
    end = written.indexOf(",", at);
    if (end < 0) end = written.length - 1;
    items.push(scalar(written.slice(at, end)));
  }
  // An array grown by `push` reserves extra memory, which adds up over every note. Its copy reserves none.
  return items.slice();
}

function listBelowKey(lines: string): unknown {
  if (lines === "") return null;
  return lines
    .split(/ *\r?\n *- ?/)
    .slice(1)
    .map((item) => (item.trim() === "" ? null : scalar(item)));
}

function scalar(written: string): unknown {
  return written[0] === "'" || written[0] === '"' ? written.slice(1, -1) : plainScalar(written);
}
