/** Adds list items under a heading of a page, in the way that the page is written. */

import { fold, oneLine } from "../base";
import { type Block, outlineOf } from "./blocks";
import { indentOf } from "./items";
import { fenceAfter, isListItem, isRule, lineEndOf, withLineEnds } from "./lines";

export interface NewItem {
  /** The item without its bullet. Further lines are nested in it. */
  readonly text: string;
  /** The words of a parent item, which neighbours with the same words share. */
  readonly leadIn?: string;
}

/**
 * A body with items added to the list under a heading, which is put at the end if it is missing. In an outline, as
 * Logseq keeps one, the heading is an item and the new items are nested in it.
 */
export function withItemsUnder(body: string, heading: string, items: readonly NewItem[], isOutline: boolean): string {
  const blocks = outlineOf(body);
  const lineOf = ({ start, end }: Block): string => body.slice(body.lastIndexOf("\n", start) + 1, end);
  const lines = blocks.filter(({ kind }) => kind === "item").map(lineOf);
  const bullet = lines.map((line) => /^[-*+](?= )/.exec(line)?.[0]).findLast(Boolean) ?? "-";
  const step = lines.map(indentOf).find((indent) => indent.length > 1 || indent === "\t") ?? (isOutline ? "\t" : "  ");
  const list = (indent: string): string =>
    items
      .flatMap(({ text, leadIn }, at) => {
        const own = `${bullet} ${text}`.split("\n");
        if (!leadIn) return own;
        return [
          ...(leadIn === items[at - 1]?.leadIn ? [] : [`${bullet} ${leadIn}`]),
          ...own.map((line) => step + line),
        ];
      })
      .map((line) => indent + line)
      .join("\n");
  const inserted = (at: number, text: string): string =>
    body.slice(0, at) + withLineEnds(text, lineEndOf(body)) + body.slice(at);

  const headings = blocks.filter(({ kind }) => kind === "heading");
  const found = headings.find(({ start, end }) => fold(body.slice(start, end)) === fold(heading));
  if (found) {
    const own = blocks.filter(({ parent, kind }) => parent === found && kind !== "heading");
    // What follows a rule, such as a footer, is no part of the list.
    const last = own.findLast((block) => !body.slice(found.treeEnd, block.start).split("\n").some(isRule));
    const isNested = isListItem(lineOf(found));
    const at = endOfLine(body, isNested ? found.treeEnd : (last ?? found).treeEnd, isNested);
    if (isNested) return inserted(at, `\n${list(last ? indentOf(lineOf(last)) : indentOf(lineOf(found)) + step)}`);
    return inserted(at, `${last?.kind === "item" ? "\n" : "\n\n"}${list("")}`);
  }

  const below = headings.filter(({ level }, at) => at > 0 || level > 1);
  const marks = "#".repeat(below.reduce((least, { level }) => Math.min(least, level), below.length > 0 ? 6 : 2));
  const section = isOutline ? `${bullet} ${marks} ${heading}\n${list(step)}` : `${marks} ${heading}\n\n${list("")}`;
  const at = beforeDefinitions(body);
  const gap = at === 0 ? "" : isOutline ? "\n" : "\n\n";
  return inserted(at, `${gap}${section}${/^\r?\n/.test(body.slice(at)) ? "" : "\n"}`);
}

/** A passage as the text of one item: its own words on one line, and whatever is nested in it beneath. */
export function asItem(passage: string): string {
  const lines = passage.split("\n").filter((line) => line.trim() !== "");
  const nested = lines.findIndex((line, at) => at > 0 && (isListItem(line) || fenceAfter(line, undefined)));
  const own = nested < 0 ? lines.length : nested;
  return [oneLine(lines.slice(0, own).join(" ")), ...lines.slice(own).map((line) => `  ${line}`)].join("\n");
}

/** The end of the line at `at`. In an outline, the properties beneath a block belong to it. */
function endOfLine(body: string, at: number, withProperties: boolean): number {
  const rest = withProperties ? /.*(?:\r?\n[ \t]+[\w.-]+:: .*)*/y : /.*/y;
  rest.lastIndex = at;
  return at + (rest.exec(body)?.[0].length ?? 0);
}

/** Where the words of a body end. Definitions of links and footnotes stay last, since tools such as Foam rewrite them. */
function beforeDefinitions(body: string): number {
  const lines = body.trimEnd().split("\n");
  while (lines.length > 0 && /^(?:\[[^\]]+\]: .*)?\s*$/.test(lines.at(-1) ?? "")) lines.pop();
  return lines.length === 0 ? 0 : endOfLine(body, lines.join("\n").trimEnd().length, false);
}
