/** "1 note", "2,000 notes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${withCommas(count)} ${count === 1 ? singular : plural}`;
}

/** A whole number, as in "2,000". The first call of `toLocaleString` loads locale data, which slows every start. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** The text with a new count in place of the first plural that `counted` wrote for this noun. */
export function recounted(text: string, count: number, singular: string): string {
  return text.replace(new RegExp(`\\d[\\d,]* ${singular}s`), counted(count, singular));
}

/** The text, cut to `length` characters with an ellipsis if it is longer. */
export function clipped(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${Array.from(text)
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`;
}

/** The text with each run of white space and control characters as one space. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
