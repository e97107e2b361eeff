/** Splits a body into blocks. */

import { isCode } from "./code";
import { indentOf } from "./items";
import { isComment, isListItem, isProperty, isRule, withoutBullet, withoutHeadingMark } from "./lines";
import { tokenize } from "./tokenizer";

/** A heading, list item, paragraph, quotation, table row or code block. */
export interface Block {
  readonly kind: "heading" | "item" | "paragraph" | "quote" | "row" | "code";
  /** Where its own words start and end: after any bullet or `#`, and before any nested item. */
  readonly start: number;
  readonly end: number;
  /** The end of the last thing nested in an item, or of a heading's marks and underline. */
  readonly treeEnd: number;
  /** The item that it is nested in, else the heading that it stands under. */
  readonly parent: Block | undefined;
  /** A heading's level, from 1 to 6, and 0 for any other block. */
  readonly level: number;
}

/** A block while the outline is being built. */
interface Draft extends Block {
  end: number;
  treeEnd: number;
  parent: Draft | undefined;
  /** Where its first line starts, after the indentation and before any bullet. */
  readonly lineStart: number;
  /** The indentation of its first line, with a tab as four columns. */
  readonly column: number;
  readonly hasBullet: boolean;
}

/** Link definitions, and the drawers, clocks and block marks that Logseq takes from Org mode. */
const BOOKKEEPING = /^(?:\[[^\]]+\]: |:[A-Z]+:$|CLOCK: |#\+(?:BEGIN|END)_)/;

/** The blocks of a body, in order. Lines that hold nobody's words, such as properties and rules, are in none. */
export function outlineOf(text: string): Block[] {
  const { tokens, startOf } = tokenize(text);
  const blocks: Draft[] = [];
  /** The first line that has not been looked at yet. */
  let next = 0;

  /** Adds a paragraph's or a quotation's lines. A row stands alone, and a line without words splits the others. */
  function addLines(first: number, end: number): void {
    let open: Draft | undefined;
    for (next = first; next < end; next++) {
      const line = draftOf(text, startOf(next), startOf(next + 1));
      const words = text.slice(line.start, line.end);
      if (words === "" || (!line.hasBullet && isWordless(words))) open = undefined;
      else if (open && continues(open, line)) open.end = open.treeEnd = line.end;
      else {
        blocks.push(line);
        open = line.kind === "row" ? undefined : line;
      }
    }
  }

  /** The outermost quotation that the token is in. Of all that it holds, only code is a block apart. */
  let quote: { readonly level: number; readonly end: number } | undefined;
  for (const [index, token] of tokens.entries()) {
    const [first = 0, end = 0] = token.map ?? [];
    if (isCode(token)) {
      if (quote) addLines(next, first);
      const code = draftOf(text, startOf(first), startOf(end));
      blocks.push({ ...code, kind: "code", start: code.lineStart });
      next = end;
    } else if (quote) {
      if (token.type !== "blockquote_close" || token.level !== quote.level) continue;
      addLines(next, quote.end);
      quote = undefined;
    } else if (token.type === "blockquote_open") {
      quote = { level: token.level, end };
      next = first;
    } else if (token.type === "paragraph_open") addLines(first, end);
    else if (token.type === "heading_open") {
      const lines = draftOf(text, startOf(first), startOf(end));
      const words = tokens[index + 1]?.content ?? "";
      const start = text.indexOf(words.split("\n", 1)[0] ?? "", lines.start);
      const isUnderlined = end > first + 1;
      const wordsEnd = isUnderlined ? draftOf(text, startOf(end - 2), startOf(end - 1)).end : start + words.length;
      const level = Number(token.tag.slice(1));
      if (words !== "") blocks.push({ ...lines, kind: "heading", start, end: wordsEnd, level });
    }
  }
  nest(blocks);
  return blocks;
}

/** The lines from `from` to `to` as a block, of the kind that their first marks suggest. */
function draftOf(text: string, from: number, to: number): Draft {
  const lines = text.slice(from, to).trimEnd();
  const indentation = indentOf(lines);
  const hasBullet = isListItem(lines);
  const words = withoutHeadingMark(withoutBullet(lines.slice(indentation.length)));
  const end = from + lines.length;
  return {
    kind: words.startsWith(">") ? "quote" : hasBullet ? "item" : words.startsWith("|") ? "row" : "paragraph",
    start: end - words.length,
    end,
    treeEnd: end,
    parent: undefined,
    level: 0,
    lineStart: from + indentation.length,
    column: indentation.replaceAll("\t", "    ").length,
    hasBullet,
  };
}

/** A quotation ends with its last `>`. CommonMark would add the next line, which people seldom mean to quote. */
function continues(open: Draft, line: Draft): boolean {
  return open.kind === "quote" ? line.kind === "quote" && !line.hasBullet : line.kind === "paragraph";
}

function isWordless(line: string): boolean {
  return isProperty(line) || isComment(line) || isRule(line) || BOOKKEEPING.test(line);
}

/** Gives each block its parent. As in an outliner, any indentation nests, even less than CommonMark asks for. */
function nest(blocks: readonly Draft[]): void {
  let innermost: Draft | undefined;
  for (const block of blocks) {
    block.parent = innermost;
    while (block.parent && !encloses(block.parent, block)) block.parent = block.parent.parent;
    innermost = block.hasBullet || block.kind === "heading" ? block : block.parent;
  }
  for (const { parent, treeEnd } of blocks.toReversed()) {
    if (parent?.hasBullet) parent.treeEnd = Math.max(parent.treeEnd, treeEnd);
  }
}

function encloses(open: Draft, { column, level }: Draft): boolean {
  if (open.hasBullet) return column > open.column;
  return level === 0 || column > 0 || level > open.level;
}
