/** Fits the engine's text to the editor. Words from notes and models must never become links, icons or commands. */

import type { Position } from "vscode-languageserver";
import { oneLine } from "../base";

/**
 * One line that the editor shows as it is. Notifications turn `[label](command:…)` into a link, and lists turn
 * `$(icon)` into an icon. No escape works in both, but a zero-width space does, and leaves the text looking the same.
 */
export function plain(text: string): string {
  return oneLine(text).replace(/([\]$])\(/g, "$1\u200b(");
}

/** One line of Markdown that renders as this very text: no link, image, HTML or emphasis. */
export function asMarkdown(text: string): string {
  return plain(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** The editor's position for one of the engine's offsets. Unlike the engine, it drops a BOM and evens out line ends. */
export function positionAt(text: string, offset: number): Position {
  const lines = text
    .slice(0, offset)
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}

/** The reverse, for a text that came from the editor and so has no BOM. */
export function offsetAt(text: string, { line, character }: Position): number {
  return text.split(/(?<=\n|\r(?!\n))/, line).join("").length + character;
}
