/** The words that are shown of a passage, and of what it stands under. */
import { clipped, fold, oneLine } from "../../base";
import { type PassagePlace, type Range, withRangesReplaced } from "../../markdown";

const LONGEST_HEADING = 120;

/** Without the parts of `secrets` that lie in it, and without the gaps that blanking has left. */
export function shownText(
  text: string,
  { start, end }: Pick<PassagePlace, "start" | "end">,
  secrets: readonly Range[] = [],
): string {
  const inside = secrets
    .filter(([from, to]) => from < end && to > start)
    .map(([from, to]): Range => [Math.max(from, start) - start, Math.min(to, end) - start]);
  const words = withRangesReplaced(text.slice(start, end), inside, () => "[REDACTED]");
  const indentation = /^[ \t]*/.exec(words)?.[0];
  return words
    .replaceAll(`\n${indentation}`, "\n")
    .replace(/(?<=\S) {2,}/g, " ")
    .replace(/[ \t]*\r?\n(?:[ \t]*\r?\n)*/g, "\n")
    .trim();
}

/** The nearest two headings or items above a passage, other than the title. */
export function headingOf(
  text: string,
  { above }: PassagePlace,
  secrets: readonly Range[] = [],
  title = "",
): string | undefined {
  const names = above.slice(0, 2).map((block) => oneLine(shownText(text, block, secrets)));
  const others = names.filter((name) => fold(name) !== fold(title)).map((name) => clipped(name, LONGEST_HEADING));
  return others.reverse().join(" › ") || undefined;
}
