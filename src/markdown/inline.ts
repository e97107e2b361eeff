/** Markup inside a phrase, other than links and code: comments, strike-through and HTML. */
import type { Range } from "./code";

/** A comment that is never closed runs to the end, as it does when the note is rendered. */
export function withoutComments(text: string): string {
  return text.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
}

export function struckThrough(words: string): string {
  return `~~${words}~~`;
}

/** Where `~~words~~` stand, with their tildes. They may run over several lines. */
export function struckRanges(text: string): Range[] {
  return Array.from(text.matchAll(/~~[\s\S]+?~~/g), ({ index, 0: run }) => [index, index + run.length]);
}

/** Whether anything in it starts a URL, a link or an HTML tag. */
export function hasLinkOrHtml(text: string): boolean {
  return /https?:\/\/|\]\(|\[\[|<[a-z!/]/i.test(text);
}

/** Each URL, link destination, wikilink and HTML tag, as it is written. */
export function linksAndHtmlIn(text: string): string[] {
  return text.match(/https?:\/\/[^\s)]*[^\s).,]|\]\([^)]*\)|!?\[\[[^\]]*\]\]|<[a-z!/][^>]*>/gi) ?? [];
}

export function withoutStruck(line: string): string {
  return line.replace(/~~.+?~~/g, "");
}

export function withoutBold(text: string): string {
  return text.replaceAll("**", "");
}

/** Without the marks of emphasis, code, quotation and dash bullets, for comparing what two texts say. */
export function withoutMarks(text: string): string {
  return text.replace(/[*_`]|^[ \t]*(?:>|- )+/gm, "");
}

/** What stands between backticks in a phrase. */
export function codeIn(phrase: string): string[] {
  return Array.from(phrase.matchAll(/`([^`]+)`/g), ([, code = ""]) => code);
}

/** A line in which nothing renders as a link, an image, a tag, a heading, a bullet or HTML. */
export function escapeMarkup(line: string): string {
  return line.replace(/[\\[\]<>*`#]|:(?=\/\/)|(?<=\bwww)\.|^[-+~]/gi, "\\$&");
}

/** Pieces for a larger pattern, where Markdown may stand among the words that it looks for. */
export const SYNTAX = {
  link: String.raw`\[\[[^[\]\n]+\]\]|\[[^[\]\n]+\]\([^()\n]+\)`,
  shortWikilink: String.raw`\[\[[^[\]\n]{1,80}\]\]`,
  linkAddress: String.raw`(?<=\])\([^()]*\)`,
  tickedBox: String.raw`\[x\]`,
  quoteMarks: String.raw`[> \t]*`,
  emphasis: "[*_]{0,2}",
  bold: String.raw`\*\*`,
  struck: String.raw`~~[\s\S]+?~~`,
} as const;

/** Where a text first has the mark of a strike-through, or -1. The other mark may lie outside the text. */
export function strikeMarkIn(text: string): number {
  return text.indexOf("~~");
}

export function isCodeSpan(phrase: string): boolean {
  return /^`[^`]+`$/.test(phrase);
}

export function withoutCodeSpans(text: string, filler = ""): string {
  return text.replace(/`[^`]*`/g, filler);
}

/** A message without what was pasted into it: fenced code, code spans and quoted lines. */
export function withoutPasted(message: string): string {
  return message.replace(/```[\s\S]*?(?:```|(?![\s\S]))|`[^`\n]*`|^>.*/gm, "");
}

/** The text before Logseq's `id::`, which must stay unique. */
export function beforeBlockId(text: string): string {
  return text.replace(/\n[ \t]*id:: [\s\S]*/, "");
}

/** Without the characters that could make a title a link, a heading, code or a table. */
export function withoutMarkupSigns(text: string): string {
  return text.replace(/[[\]<>`*|]|^#+/g, "");
}

export function withoutCommentMarks(text: string): string {
  return text.replace(/<!--|-->/g, "");
}
