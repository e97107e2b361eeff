/** Two edits of different lines can each be sound, and together break the frontmatter. */
import { type Header, readProperties } from "./frontmatter";

/** What is wrong with the frontmatter of `merged` that was not wrong in `text`, in words for the person. */
export function harmToHeader(text: string, merged: string): string | undefined {
  const [was, now] = [readProperties(text), readProperties(merged)];
  if (text.slice(0, was.bodyStart) === merged.slice(0, now.bodyStart)) return undefined;
  const [oldLines, newLines] = [linesByKey(text, was), linesByKey(merged, now)];

  const keys = newLines.flatMap(({ key, opens }) => (opens ? [key] : []));
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated !== undefined) return `the key "${repeated}" twice`;

  // A list's item that has lost its key would run on from the value above it.
  const strays = newLines.some(({ key, line, opens }) => {
    const formerly = opens ? [] : oldLines.filter((old) => old.line === line);
    return formerly.length > 0 && !formerly.some((old) => old.key === key);
  });
  const isLost = now.state === "none" && merged.startsWith(text.slice(0, was.start)) && was.start > 1;
  return now.state === "invalid" || strays || isLost ? "invalid frontmatter" : undefined;
}

/** Each line that holds a value, with the top-level key that it opens or stands under. */
function linesByKey(text: string, { start, end }: Header): { key: string; line: string; opens: boolean }[] {
  let key = "";
  return (text.slice(start, end).match(/^[ \t]*[^\s#].*/gm) ?? []).map((line) => {
    const opened = /^["']?([^\s"':-][^"':]*)["']?:/.exec(line)?.[1];
    key = opened?.trim().toLowerCase() ?? key;
    return { key, line, opens: opened !== undefined };
  });
}
