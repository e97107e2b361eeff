/** Finds pictures and drawings that are written into a text. They are long, mean nothing as words, and may show anything. */
import type { Range } from "./code";
import { withRangesReplaced } from "./elements";

/** One kind of picture: how it opens, and where one that opens so ends. Nothing where it is none after all. */
type Kind = readonly [opening: RegExp, endOf: (text: string, opening: RegExpExecArray) => number | undefined];

/** The end of a picture whose closing mark is missing. */
const CUT_SHORT = -1;

/** Shorter runs may be keys or hashes, which are for the rules on secrets to judge. */
const LEAST_BASE64 = 1000;

const KINDS: readonly Kind[] = [
  [/\bdata:[a-z]+\/[\w.+-]{1,80}(?:;[\w.=+-]{1,80}){0,5},(?=[^\s`])/gi, endOfDataUri],
  [/<svg(?:\s[^<>]{0,5000})?>(?=\s*<)/gi, endOfSvg],
  // Obsidian's drawing plugins store a drawing in a fence, named for its format or holding JSON that names it.
  [
    /(?<![`~])(`{3,20}|~{3,20})[ \t]?(?:compressed-json|excalidraw|tldraw|handdrawn-ink|handwritten-ink|drawio)[^\n`]{0,80}\n/gi,
    endOfFence,
  ],
  [
    /(?<![`~])(`{3,20}|~{3,20})(?:json)?[ \t]{0,4}(?:!!!_START_OF_TLDRAW_DATA|\r?\n\s{0,20}(?:!!!_START_OF_TLDRAW_DATA|\{\s{0,20}"(?:type":\s?"excalidraw|tldrawFileFormatVersion)))/g,
    endOfFence,
  ],
  [/\{\s{0,20}"(?:type":\s?"excalidraw[\w/]{0,20}"|tldrawFileFormatVersion")/g, endOfJson],
  [/<mxfile[\s>](?=[^`]{0,500}<diagram)/g, (text, { index }): number => after(text, "</mxfile>", index)],
  [/(?<![\w.+/-])[\w+/-]{60}/g, endOfBase64],
];

/** Data URIs, SVG, the data of Excalidraw, tldraw and draw.io, and long runs of base64. They may overlap. */
export function pictureRanges(text: string): Range[] {
  const ranges: Range[] = [];
  for (const [opening, endOf] of KINDS) {
    // Once a search for an end has failed, later ones keep to their paragraph, so that the work stays linear.
    let hasFailed = false;
    for (let found = opening.exec(text); found; found = opening.exec(text)) {
      let end = endOf(hasFailed ? text.slice(0, endOfParagraph(text, found.index)) : text, found);
      if (end === undefined) continue;
      if (end === CUT_SHORT) [end, hasFailed] = [endOfParagraph(text, found.index), true];
      ranges.push([found.index, end]);
      opening.lastIndex = end;
    }
  }
  return ranges;
}

/** The text with `[picture]` in place of each. */
export function withoutPictures(text: string): string {
  return withRangesReplaced(text, pictureRanges(text), () => "[picture]");
}

function after(text: string, closing: string, from: number): number {
  const at = text.indexOf(closing, from);
  return at < 0 ? CUT_SHORT : at + closing.length;
}

/** Where a picture ends that was cut short. */
function endOfParagraph(text: string, from: number): number {
  const end = past(/[\s\S]*?(?=\n[ \t\r]*\n)/y, text, from);
  return end > from ? end : text.length;
}

/** Where a sticky pattern ends that starts at `from`. That is `from` itself if it does not match. */
function past(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

function endOfDataUri(text: string, { 0: head, index }: RegExpExecArray): number {
  const from = index + head.length;
  if (/;base64,$/i.test(head)) return pastBase64(text, from);
  const svg = /^<(?:svg|\?xml)/.test(text.slice(from, from + 5));
  return svg ? after(text, "</svg>", from) : past(/[^\s")>]*/y, text, from);
}

/** Base64 may be wrapped into lines of one length, and then a shorter one ends it. */
function pastBase64(text: string, from: number): number {
  let end = past(/[\w+/%=-]*/y, text, from);
  for (let start = from; end - start >= 30; ) {
    start = end;
    end = past(/(?:\r?\n|\\n)[ \t>]*(?:[\w+/=-]{40}[\w+/=-]*(?![ \t]+\w)|[\w+/]+(?:=+|(?=[)"']))(?!\w))/y, text, start);
  }
  return end;
}

function endOfBase64(text: string, { index }: RegExpExecArray): number | undefined {
  const sample = text.slice(index, index + 1.2 * LEAST_BASE64);
  if (!/[a-z]/.test(sample) || !/\d/.test(sample)) return undefined;
  if (pastBase64(sample, 0) < LEAST_BASE64) return undefined;
  // Encoded bytes mix digits with letters of both cases. A list of hashes or of long paths does not.
  const isMixed = (sample.match(/[A-Z]/g)?.length ?? 0) > sample.length / 5;
  // A private key is left for the rules on secrets, which know it by the line above.
  const isKey = /PRIVATE KEY[A-Z ]*-----[^-]*$/.test(text.slice(Math.max(0, index - 7000), index));
  return isMixed && !isKey ? pastBase64(text, index) : undefined;
}

function endOfSvg(text: string, { index }: RegExpExecArray): number {
  const tags = /<svg[\s>]|<\/svg\s*>/gi;
  tags.lastIndex = index;
  let depth = 0;
  for (const { 0: tag, index: at } of text.matchAll(tags)) {
    depth += tag.startsWith("</") ? -1 : 1;
    if (depth === 0) return at + tag.length;
  }
  return CUT_SHORT;
}

function endOfFence(text: string, { 0: opening, 1: fence = "", index }: RegExpExecArray): number {
  const closing = text.indexOf(fence, index + opening.length);
  return closing < 0 ? text.length : closing + fence.length;
}

function endOfJson(text: string, { index }: RegExpExecArray): number {
  const marks = /\\.|["{}]/g;
  marks.lastIndex = index;
  let depth = 0;
  let inString = false;
  for (const { 0: mark, index: at } of text.matchAll(marks)) {
    if (mark === '"') inString = !inString;
    else if (!inString && mark === "{") depth++;
    else if (!inString && mark === "}" && --depth === 0) return at + 1;
  }
  return CUT_SHORT;
}
