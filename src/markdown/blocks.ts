import { codeBlocks } from "./code";

/** A heading, list item, paragraph or quotation, with exact offsets into the text. */
export interface Block {
  readonly kind: "heading" | "item" | "paragraph" | "quote" | "row" | "code";
  /** Where its own words start and end: after any bullet or `#`, and before any nested item. */
  readonly start: number;
  readonly end: number;
  /** The end of the last thing nested in an item. */
  readonly treeEnd: number;
  /** The item that it is nested in, else the heading that it stands under. */
  readonly parent: Block | undefined;
}

interface OpenBlock extends Block {
  end: number;
  treeEnd: number;
  readonly parent: OpenBlock | undefined;
  /** Column of its bullet, or -1 where it has none. */
  readonly indent: number;
  readonly level: number;
}

const LINE_START = /^([ \t]*)((?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$))?(#{1,6}[ \t]+)?/;
/** Block properties, comments, rules and link definitions: nobody's words. */
const FURNITURE = /^(?:[\w.-]+::(?: |$)|<!--.*-->$|[-*_=]{3,}$|\[[^\]]+\]: |:[A-Z]+:$|CLOCK: |#\+(?:BEGIN|END)_)/;

/** Splits a body into blocks. It is forgiving about indentation, as outliners and hurried writers need. */
export function outlineOf(text: string): Block[] {
  const blocks: OpenBlock[] = [];
  const code = new Map(codeBlocks(text));
  let innermost: OpenBlock | undefined;
  let continuing: OpenBlock | undefined;
  for (let from = 0, to = 0; from < text.length; from = to) {
    const codeEnd = code.get(from);
    to = codeEnd ?? (text.indexOf("\n", from) + 1 || text.length);
    const line = text.slice(from, to).trimEnd();
    const [prefix = "", space = "", bullet, hashes] = LINE_START.exec(line) ?? [];
    const words = line.slice(prefix.length);
    const end = from + line.length;
    if (codeEnd === undefined && (words === "" || FURNITURE.test(words)) && !(bullet && words)) {
      continuing = undefined;
      continue;
    }
    const kind = codeEnd === undefined ? kindOf(words, bullet, hashes) : "code";
    const continues = continuing?.kind === "quote" ? kind === "quote" && !bullet : kind === "paragraph";
    if (continuing && continues) continuing.end = end;
    else {
      const column = space.replaceAll("\t", "    ").length;
      const level = kind === "heading" ? (hashes ?? "").trim().length : 0;
      let parent = innermost;
      while (parent && !encloses(parent, column, level)) parent = parent.parent;
      const start = from + (kind === "code" ? space.length : prefix.length);
      const block: OpenBlock = { kind, start, end, treeEnd: end, parent, indent: bullet ? column : -1, level };
      blocks.push(block);
      innermost = bullet || kind === "heading" ? block : parent;
      continuing = kind === "item" || kind === "paragraph" || kind === "quote" ? block : undefined;
    }
    if (continuing) continuing.treeEnd = end;
    for (let item = innermost; item && item.indent >= 0; item = item.parent) item.treeEnd = end;
  }
  return blocks;
}

function kindOf(words: string, bullet: string | undefined, hashes: string | undefined): Block["kind"] {
  if (hashes) return "heading";
  if (words.startsWith(">")) return "quote";
  if (bullet) return "item";
  return words.startsWith("|") ? "row" : "paragraph";
}

function encloses(open: OpenBlock, column: number, level: number): boolean {
  if (open.indent >= 0) return column > open.indent;
  return level === 0 || column > 0 || level > open.level;
}
