/** Finds what a writer has hidden in a note: comments, `<private>` spans, and list items with `private:: true`. */
import { type Range, withoutCode } from "./code";
import { isListItem } from "./lines";

/** The cheap tests that spare most notes the search. `includes` is many times quicker than a pattern. */
const MARKS = ["%%", "<", "::", "+BEGIN", "]:"];
const SIGN = /%%|<!--|<\s*private|private\s*::|\+BEGIN_COMMENT|\]: *(?:#|<>)/i;
const OPENER = /%%|<!--|<[ \t]*private(?:\s[^<>]{0,200})?>|#\+BEGIN_COMMENT|^ {0,3}\[(?:\/\/|comment)\]: *(?:#|<>)/gim;
/** Opens or, with the slash that it captures, closes a private span. */
export const PRIVATE_TAG = /<[ \t]*(\/?)[ \t]*private(?:\s[^<>]{0,200})?>/gi;
/** Comments by which a program marks off a region. They hold no prose, and code has to find them again. */
const MARKER = /^<!-- *(?:\/?sleep-cycle(?::index\b| journal)[^>\n]*|[A-Z_:]+:(?:BEGIN|END) *)-->$/;
const PRIVATE_PROPERTY = /(?:^[^\S\n]*(?:[-*+][^\S\n]+)?|[[(])private[^\S\n]*::[^\S\n]*[["']*(?:true|yes|on|1)\b/im;

/** In order, and apart from each other. In frontmatter, only what is closed on its own line counts. */
export function hiddenRanges(text: string, bodyStart = 0): Range[] {
  if (!MARKS.some((mark) => text.includes(mark)) || !SIGN.test(text)) return [];
  const inHeader = text.slice(0, bodyStart).matchAll(/%%.*?%%|<!--.*?-->|<private>.*?<\/private>/gi);
  const body = text.slice(bodyStart);
  const prose = withoutCode(body);
  const ranges = Array.from(inHeader, ({ index, 0: span }): Range => [index, index + span.length]);
  for (const [start, end] of [...spansIn(body, prose), ...privateItems(body, prose)].sort(([a], [b]) => a - b)) {
    const from = Math.max(bodyStart + start, ranges.at(-1)?.[1] ?? 0);
    if (from < bodyStart + end) ranges.push([from, bodyStart + end]);
  }
  return ranges;
}

/**
 * The text without those ranges. Each line keeps its place and its length: what is left of it closes up, and spaces
 * fill its end. Spaces in the gap itself could turn the rest of the line into indented code.
 */
export function withoutHidden(text: string, ranges: readonly Range[]): string {
  if (ranges.length === 0) return text;
  let next = 0;
  return text.replace(/[^\r\n]+/g, (line: string, start: number): string => {
    const end = start + line.length;
    let kept = "";
    let from = start;
    for (let range = ranges[next]; range && range[0] < end; range = ranges[++next]) {
      kept += text.slice(from, Math.max(from, range[0]));
      from = Math.max(from, range[1]);
      if (from > end) break;
      if (text[from] === " " && (kept === "" || kept.endsWith(" "))) from++;
    }
    return (kept + text.slice(from, Math.max(from, end))).padEnd(line.length);
  });
}

/** Takes out the spaces that stand where text was hidden, for a reader who needs no offsets. */
export function closedUp(text: string): string {
  if (!text.includes("   ")) return text;
  return text.replace(/(?<![^\r\n]) {3,}(?:\r?\n|$)|(?<! ) {3,}(?![^\r\n])/g, "");
}

/** Whether it has `private:: true`, as a property or as one of Dataview's fields. */
export function hasPrivateProperty(prose: string): boolean {
  return PRIVATE_PROPERTY.test(prose);
}

/** A mark that is shown as code opens nothing, except that a closed `<private>` span is hidden wherever it stands. */
function spansIn(body: string, prose: string): Range[] {
  const spans: Range[] = [];
  const lastCloser = [...body.matchAll(PRIVATE_TAG)].findLast(([, slash]) => slash)?.index ?? -1;
  const hasCommentCloser = body.lastIndexOf("-->");
  OPENER.lastIndex = 0;
  for (let found = OPENER.exec(body); found; found = OPENER.exec(body)) {
    const { index, 0: opener } = found;
    const isTag = /^<\s*p/i.test(opener);
    const isCode = prose.slice(index, index + opener.length) !== opener;
    // A tag that has backticks to itself is being spoken of.
    if (isCode && !(isTag && index < lastCloser && body[index + opener.length] !== "`")) continue;
    const end = isTag ? endOfPrivate(body, index) : endOfComment(body, index, opener, index < hasCommentCloser);
    if (!MARKER.test(body.slice(index, end))) spans.push([index, end]);
    OPENER.lastIndex = end;
  }
  return spans;
}

/** Spans may lie inside each other. One that is never closed runs to the end. */
function endOfPrivate(body: string, start: number): number {
  let depth = 0;
  for (const { 0: tag, 1: slash, index } of body.slice(start).matchAll(PRIVATE_TAG)) {
    depth += slash ? -1 : 1;
    if (depth === 0) return start + index + tag.length;
  }
  return body.length;
}

/** A comment that is never closed takes the rest of the note if it opens a line, and else the rest of its paragraph. */
function endOfComment(body: string, start: number, opener: string, hasHtmlCloser: boolean): number {
  const after = (pattern: RegExp): number | undefined => {
    pattern.lastIndex = start + 2;
    return pattern.test(body) ? pattern.lastIndex : undefined;
  };
  if (opener.includes("]:")) return after(/(?=[\r\n])/g) ?? body.length;
  if (opener.startsWith("#")) return after(/#\+END_COMMENT/gi) ?? body.length;
  const closed = opener === "%%" ? after(/%%/g) : hasHtmlCloser ? after(/-->/g) : undefined;
  if (closed !== undefined) return closed;
  const opensLine = body.slice(body.lastIndexOf("\n", start) + 1, start).trim() === "";
  return (opensLine ? undefined : after(/(?=\r?\n[ \t]*\r?\n)/g)) ?? body.length;
}

/** Each item that has the property, with all that is nested in it. An item that is only the property speaks for its parent. */
function privateItems(body: string, prose: string): Range[] {
  if (!PRIVATE_PROPERTY.test(prose)) return [];
  const ranges: Range[] = [];
  const open: { readonly start: number; readonly indent: number; isPrivate: boolean }[] = [];
  const closeAt = (end: number, indent: number): void => {
    for (let item = open.at(-1); item && item.indent >= indent; item = open.at(-1)) {
      if (item.isPrivate) ranges.push([item.start, end]);
      open.pop();
    }
  };
  for (const { 0: line, index } of body.matchAll(/^.+/gm)) {
    const indent = line.replaceAll("\t", "    ").search(/\S/);
    if (indent < 0) continue;
    closeAt(index, indent);
    const isMarked = PRIVATE_PROPERTY.test(prose.slice(index, index + line.length));
    const isOnlyProperty = isMarked && /^\W*private\s*::/i.test(line);
    if (isListItem(line) && !isOnlyProperty) open.push({ start: index, indent, isPrivate: false });
    const item = open.at(-1);
    if (item && isMarked) item.isPrivate = true;
  }
  closeAt(body.length, 0);
  return ranges;
}
