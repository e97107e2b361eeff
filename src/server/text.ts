/** Words from notes and models stay words, wherever the editor shows them. */

/**
 * One line that the editor shows as it is. Notifications bring `[label](command:…)` to life, and lists `$(icon)`,
 * with no escape in common; a zero-width space breaks both and leaves the text looking the same.
 */
export function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/([\]$])\(/g, "$1\u200b(")
    .trim();
}

/** One line of Markdown that renders as this very text: no link, image, HTML or emphasis. */
export function asMarkdown(text: string): string {
  return plain(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
