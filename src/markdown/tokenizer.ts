/**
 * markdown-it's block tokenizer, with a few rules added for what outliners and hurried writers type. HTML blocks,
 * tables and link definitions are not switched on, so their lines come out as paragraphs and hide nothing near them.
 */
import type { MarkdownIt, StateBlock, Token } from "markdown-it";
import { libraries, once } from "../base";
import { builtIn, contentOf, type Rule } from "./block-rules";
import { forgivingFences } from "./fences";
import { isListItem, isProperty, isUnderlined } from "./lines";

export interface Tokenized {
  /** Each token's `map` holds its first line and the line after its last. */
  readonly tokens: readonly Token[];
  /** The offset at which a line starts. Past the last line, it is the text's length. */
  startOf(line: number): number;
}

/** A list takes two levels. Below this depth, which protects the stack, each line is a paragraph of its own. */
const DEEPEST_LEVEL = 200;
/** How many lines without a `>` may continue a quotation. */
const MOST_LAZY_LINES = 20;
const CODE_INDENT = 4;
const KEY = /^[\w-]+::?(?: |$)/;

const parser = once(createParser);

export function tokenize(text: string): Tokenized {
  const tokens: Token[] = [];
  const starts = [text.startsWith("\uFEFF") ? 1 : 0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  parser().block.parse(text.slice(starts[0]).replaceAll("\r\n", "\n"), parser(), {}, tokens);
  return { tokens, startOf: (line: number): number => starts[line] ?? text.length };
}

function createParser(): MarkdownIt {
  const markdownIt = new (libraries.markdownIt())("zero", { maxNesting: Number.POSITIVE_INFINITY });
  const { ruler } = markdownIt.block;
  markdownIt.use(forgivingFences);
  const list = builtIn("list");
  const blockquote = builtIn("blockquote");
  const setextHeading = builtIn("lheading");
  const paragraph = builtIn("paragraph");
  const prose: Rule = (state, line, endLine) => {
    const end = proseEnd(state, line, endLine);
    return (
      (isUnderlinedHeading(state, line) && setextHeading(state, line, end, false)) || paragraph(state, line, end, false)
    );
  };
  const tooDeep: Rule = (state, line) => state.level >= DEEPEST_LEVEL && paragraph(state, line, line + 1, false);

  ruler.enableOnly(["code", "fence", "blockquote", "hr", "list", "heading"]);
  ruler.before("code", "too_deep", tooDeep);
  ruler.before("code", "indented_outline", indentedOutline(list, prose));
  ruler.before("fence", "logseq_code", logseqCode, { alt: ["paragraph", "blockquote", "list"] });
  ruler.before("blockquote", "bounded_quote", (state, line, endLine) => {
    return opensQuote(state, line) && blockquote(state, line, quoteEnd(state, line, endLine), false);
  });
  ruler.push("prose", prose);
  return markdownIt;
}

/** How many columns a line stands to the right of its container's content. */
function indentOf(state: StateBlock, line: number): number {
  return (state.sCount[line] ?? 0) - state.blkIndent;
}

/** An outliner indents items and their properties as far as it likes, where CommonMark would see code. */
function indentedOutline(list: Rule, prose: Rule): Rule {
  return (state, line, endLine) => {
    if (indentOf(state, line) < CODE_INDENT) return false;
    const content = contentOf(state, line);
    const followsText = line > 0 && !state.isEmpty(line - 1);
    const isItem = isListItem(content) && (content.startsWith("-") || followsText);
    if (!isItem && !isProperty(content)) return false;
    const { blkIndent, listIndent } = state;
    state.blkIndent = state.sCount[line] ?? 0;
    const found = (isItem ? list : prose)(state, line, endLine, false);
    Object.assign(state, { blkIndent, listIndent });
    return found;
  };
}

/** Logseq's `#+BEGIN_SRC` and its like, which work as a fence does. */
function logseqCode(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const name = /^#\+BEGIN_(SRC|QUERY|EXAMPLE)/.exec(contentOf(state, line))?.[1];
  if (!name || silent) return name !== undefined;
  let end = line + 1;
  while (end < endLine && (state.isEmpty(end) || indentOf(state, end) >= 0)) {
    if (contentOf(state, end++).trimEnd() === `#+END_${name}`) break;
  }
  state.push("fence", "code", 0).map = [line, end];
  state.line = end;
  return true;
}

/** The line before which a paragraph must end. Any bullet ends one, however it is indented or numbered. */
function proseEnd(state: StateBlock, line: number, endLine: number): number {
  const interrupters = state.md.block.ruler.getRules("paragraph");
  for (let next = line + 1; next < endLine; next++) {
    const content = contentOf(state, next);
    if (content === "" || isListItem(content)) return next;
    // Looking further than the paragraph can reach would take quadratic time.
    const indent = indentOf(state, next);
    if (indent >= CODE_INDENT || (state.sCount[next] ?? 0) < 0) continue;
    if (indent >= 0 && /^(?:=+|-+)[ \t]*$/.test(content)) return next + 1;
    if (interrupters.some((rule) => rule(state, next, endLine, true))) return next;
  }
  return endLine;
}

/** Whether a line stands alone above its underline. Dashes that come before keys open the header of an entry. */
function isUnderlinedHeading(state: StateBlock, line: number): boolean {
  const standsAlone = state.level === 0 && (line === 0 || /^(?:={3,})?\s*$/.test(contentOf(state, line - 1)));
  const underline = contentOf(state, line + 1);
  const opensHeader = underline === "---" && KEY.test(contentOf(state, line + 2));
  return standsAlone && !opensHeader && isUnderlined(contentOf(state, line), underline);
}

function opensQuote(state: StateBlock, line: number): boolean {
  const indent = indentOf(state, line);
  return indent >= 0 && indent < CODE_INDENT && contentOf(state, line).startsWith(">");
}

/** Unbounded, markdown-it looks ahead to the next blank line from every quotation, which takes quadratic time. */
function quoteEnd(state: StateBlock, line: number, endLine: number): number {
  let end = line;
  while (end < endLine && opensQuote(state, end)) end++;
  const limit = Math.min(endLine, end + MOST_LAZY_LINES);
  while (end < limit && !opensQuote(state, end)) end++;
  return end;
}
