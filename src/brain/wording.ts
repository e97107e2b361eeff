/** "1 note", "2 notes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

export function clipped(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${Array.from(text)
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`;
}
