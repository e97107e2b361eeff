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

/** "1 note", "2 notes". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
