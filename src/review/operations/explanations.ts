/** A memory's Why and How to apply, which hold only as long as the statement that they explain. */
import { EXPLANATION } from "../../brain/layouts/memory";
import type { Layout } from "../../brain/notes/layout";

const CITATION = /^\s*(?:Source: |Superseded: |>)/;
const HEADING = /^#{1,6} /;
const STRUCK = /~~(?:(?!~~)[\s\S])+~~ \(Superseded: .*?(?:”\)|\)(?=\r?$))/gm;
const LEAD = new RegExp(`${EXPLANATION.source}\\s*|^\\s*(?:(?:[-*+]|\\d+[.)]) +)?`);

/**
 * Strikes out the explanations that follow the statement at `at`, which is already marked in `text`. They stay where it
 * is a side remark: it does not open the memory, and another statement above them still stands.
 */
export function withExplanationsStruck(text: string, at: number, layout: Layout): string {
  const { bodyStart } = layout.readHeader(text);
  const lines = text.split(/(?<=\n)/);
  let offset = 0;
  let isExplaining = false;
  let previous = "";
  const placed = lines.map((line) => {
    const start = offset;
    offset += line.length;
    const isBlank = line.trim() === "";
    const isNested = /^(?:\s+\S|[-*+] |\d+[.)] )/.test(line);
    if (EXPLANATION.test(line)) isExplaining = true;
    else if (HEADING.test(line) || (!isBlank && !isNested && previous.trim() === "")) isExplaining = false;
    previous = line;
    return { line, start, end: offset, isExplaining };
  });

  const first = placed.findIndex(({ start, isExplaining }) => isExplaining && start > at);
  const opening = placed[first];
  if (!opening || placed.some(({ start, end, isExplaining }) => isExplaining && start <= at && at < end)) return text;
  const from = placed.findLast(({ start, isExplaining }) => isExplaining && start < at)?.end ?? bodyStart;
  const opensMemory = !hasWords(text.slice(bodyStart, at));
  if (!opensMemory && hasWords(standing(text.slice(from, opening.start), layout))) return text;

  for (const [index, { line, isExplaining }] of placed.entries()) {
    if (index < first) continue;
    if (!isExplaining) break;
    const lead = LEAD.exec(line)?.[0] ?? "";
    const words = line.slice(lead.length).trimEnd();
    if (words === "" || words.startsWith("~~") || CITATION.test(line)) continue;
    lines[index] = `${lead}~~${words}~~${line.slice(lead.length + words.length)}`;
  }
  return lines.join("");
}

function standing(passage: string, layout: Layout): string {
  return layout.observations
    .read(passage)
    .filter(({ superseded }) => superseded)
    .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), passage)
    .replace(STRUCK, "");
}

function hasWords(passage: string): boolean {
  return passage.split("\n").some((line) => !HEADING.test(line) && /\p{L}/u.test(line));
}
