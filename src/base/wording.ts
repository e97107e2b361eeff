/** "1 note", "2,000 notes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // The first call of `toLocaleString` loads locale data, which slows every start.
  const digits = String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
  return `${digits} ${count === 1 ? singular : plural}`;
}

export function clipped(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${Array.from(text)
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
