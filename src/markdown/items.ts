/** Marks that say what sort of item a block is: check boxes and callouts. */

import { struckThrough } from "./inline";

/** The check box that a text opens with, after at most `lead` signs such as a bullet. */
export function checkBoxOf(text: string, lead = 0): "open" | "ticked" | undefined {
  const [, before = "", mark] = /^(\W{0,8}?)\[([ xX])\]/.exec(text) ?? [];
  if (mark === undefined || before.length > lead) return undefined;
  return mark === " " ? "open" : "ticked";
}

export function hasOpenBox(text: string): boolean {
  return text.includes("[ ]");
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
