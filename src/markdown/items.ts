/** List items: their check boxes, the callouts among them, and the lines that are indented under them. */

import { struckThrough } from "./inline";
import { isComment, isHeading, isListItem, isRule } from "./lines";

/** The check box that a text opens with, after at most `lead` signs such as a bullet. */
export function checkBoxOf(text: string, lead = 0): "open" | "ticked" | undefined {
  const [, before = "", mark] = /^(\W{0,8}?)\[([ xX])\]/.exec(text) ?? [];
  if (mark === undefined || before.length > lead) return undefined;
  return mark === " " ? "open" : "ticked";
}

/** Any state of a check box but a tick, such as `[-]`, `[/]` or `[>]`. A digit in brackets is a citation. */
const UNTICKED = String.raw`\[[^xX✓✔\d\]]\](?!\S)`;
const LOGSEQ_MARKER = String.raw`(?:TODO|DOING|LATER|NOW|WAIT(?:ING)?|STARTED|IN-PROGRESS|CANCELL?ED)\b`;
const UNSETTLED = new RegExp(
  String.raw`^(?:[>*_=+#\s-]|\d{1,3}[.)] |\[[xX]\] ){0,12}(?:${UNTICKED}|${LOGSEQ_MARKER}|~~|<(?:s|del|strike)>)`,
  "u",
);
/** How the Tasks plugin and Dataview record that an item was cancelled. */
const CANCELLED_ON = /^.*(?:❌ ?\d{4}-|\[cancell?ed:: )/u;

/** Whether a text opens as one does that is still to be done, cancelled or struck out. */
export function isUnsettled(text: string): boolean {
  return UNSETTLED.test(text) || CANCELLED_ON.test(text.slice(0, 600));
}

/** Whether it is unsettled for good, so that all that stands under it is too. Facts are often noted under an open item. */
export function isCalledOff(text: string): boolean {
  return (
    isUnsettled(text) && /^\W*(?:\[-\]|CANCELL?ED\b|~~|<(?:s|del|strike)>)|❌|\[cancell?ed::/u.test(text.slice(0, 600))
  );
}

export function hasOpenBox(text: string): boolean {
  return text.includes("[ ]");
}

/** A line without its first check box, whether ticked or not. */
export function withoutCheckBox(line: string): string {
  return line.replace(/\[[ xX]\] /, "");
}

/** Whether an open check box has anything after it, which one from a template has not. */
export function hasOpenItem(text: string): boolean {
  return /\[ \] *\S/.test(text);
}

export function withoutOpenBox(item: string): string {
  return item.replace(/^\[ \] /, "");
}

/** The ways in which an item is written once it is finished. */
export function finishedForms(words: string): string[] {
  return [`[x] ${words}`, `[X] ${words}`, struckThrough(words)];
}

/** The cheap test for `calloutOf` and `followsAdmonition`. It may say yes wrongly, but never no. */
export function mayHoldCallout(text: string): boolean {
  return /\[!|#\+BEGIN_/i.test(text);
}

/** The kind of a quotation that opens as `> [!tip]` does, and where its words start. */
export function calloutOf(quotation: string): { kind: string; start: number } | undefined {
  const [opening, kind] = /^>\s*\[!(\w+)\][+-]?(?:\s*>)?\s*/.exec(quotation) ?? [];
  return opening && kind ? { kind, start: opening.length } : undefined;
}

/** Whether Logseq's form of a callout, such as `#+BEGIN_TIP`, opens just before `start`. */
export function followsAdmonition(body: string, start: number): boolean {
  return /#\+BEGIN_(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\s+$/.test(body.slice(Math.max(0, start - 40), start));
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Where the lines that are indented under line `at` end. */
export function endOfItem(lines: readonly { readonly text: string }[], at: number): number {
  const depth = indentOf(lines[at]?.text ?? "").length;
  let end = at + 1;
  for (let next = end; next < lines.length; next++) {
    const text = lines[next]?.text ?? "";
    if (!text.trim()) continue;
    if (indentOf(text).length <= depth) break;
    end = next + 1;
  }
  return end;
}

/** A sentence that stands over a longer list than this names it, as a heading would. */
const LONGEST_INTRODUCED = 12;

/**
 * The first lines of the items that can be taken out, each with what is indented under it, and leave the rest as it
 * reads. A numbered step cannot, nor a nested item, one that runs on into the next line or announces what follows, or
 * one of a short list that a sentence introduces.
 */
export function detachableItems(lines: readonly { readonly text: string }[]): Set<number> {
  const announces = (text: string): boolean => /[:：][*_]{0,3}$/.test(text.trimEnd().slice(-4));
  let list = { isIntroduced: false, items: [] as number[] };
  const lists = [list];
  for (let at = 0; at < lines.length; at++) {
    const text = (lines[at]?.text ?? "").replace(/^\uFEFF/, "");
    if (!text.trim()) continue;
    if (!isListItem(text)) {
      list = { isIntroduced: !isHeading(text) && announces(text), items: [] };
      lists.push(list);
      continue;
    }
    const end = endOfItem(lines, at);
    const next = (lines[end]?.text ?? "").trim();
    const runsOn = next !== "" && ![isListItem, isHeading, isRule, isComment].some((is) => is(next));
    if (!/^\s*\d/.test(text) && !runsOn && !announces(lines[end - 1]?.text ?? "")) list.items.push(at);
    at = end - 1;
  }
  return new Set(
    lists.flatMap(({ isIntroduced, items }) => (isIntroduced && items.length <= LONGEST_INTRODUCED ? [] : items)),
  );
}

/** Turns the lines under a removed item into items at its depth, or they would read as part of the item above. */
export function outdent(lines: readonly { text: string }[], indent: string): void {
  const written = lines.filter(({ text }) => text.trim());
  let depth = Number.POSITIVE_INFINITY;
  let inProse = false;
  for (const line of written) {
    const own = indentOf(line.text).length;
    const isItem = isListItem(line.text);
    const opens: boolean = own < depth || (own === depth && (isItem || !inProse));
    if (opens) [depth, inProse] = [own, !isItem];
    line.text = indent + (inProse ? (opens ? "- " : "  ") : "") + line.text.slice(depth);
  }
}
