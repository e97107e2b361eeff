import { oneLine } from "../base";

/** A space of no width. It cannot be seen, but GitHub no longer recognises what it interrupts. */
const BREAK = "\u200B";
const MENTION = /@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=\/\/)|\bwww(?=\.)|\/(?=(?:issues|pull)\/\d)/gi;

/** One line in which GitHub finds no mention, issue number or address, so that it notifies nobody and closes nothing. */
export function inertLine(text: string): string {
  return oneLine(text).replace(MENTION, `$&${BREAK}`);
}

/** The same for Markdown, where it must not come alive as a link, an image, an entity or HTML either. */
export function inertMarkdown(text: string): string {
  return inertLine(text).replace(/[\\[\]<>*_`&|~$]/g, "\\$&");
}
