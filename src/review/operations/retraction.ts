/** Strikes out what depended on a superseded statement: its explanations, and the summaries that repeat it. */

import { EXPLANATION } from "../../brain/layouts/memory";
import type { Layout } from "../../brain/notes/layout";
import { isHeading, isListItem, struckThrough, withoutBullet, withoutStruck } from "../../markdown";
import { termSet } from "../../search";
import type { NoteText } from "./field-edit";

const STRUCK = /~~((?:(?!~~)[\s\S])+)~~(?= \(Superseded: )/g;
const STRUCK_WITH_REASON = /~~(?:(?!~~)[\s\S])+~~ \(Superseded: .*?(?:”\)|\)(?=\r?$))/gm;
const CITATION = /^\s*(?:Source: |Also from: |Superseded: |>)/;
/** The share of a clause's words that must be the statement's. */
const REPEATED = 0.6;

/** The statements of a note that are marked as no longer holding, and the lines of its body without them. */
function statementsOf(text: string, layout: Layout): { superseded: string[]; standing: string[] } {
  const body = text.slice(layout.readHeader(text).bodyStart);
  const marked = layout.observations.read(body).filter(({ superseded }) => superseded);
  const rest = marked.reduceRight((each, { start, end }) => each.slice(0, start) + each.slice(end), body);
  return {
    superseded: [
      ...marked.map((each) => `${each.text} ${each.quote ?? ""}`),
      ...Array.from(rest.matchAll(STRUCK), (match) => match[1] ?? ""),
    ],
    standing: [
      ...rest.replace(STRUCK, "\n").split("\n").map(withoutStruck),
      ...marked.map(({ superseded }) => superseded ?? ""),
    ],
  };
}

/**
 * Gives a function that strikes out each clause of a summary that repeats what an edit supersedes. A clause that only
 * names the subject fits the standing text as well, and stays. Given what `holds` instead, it writes that in their place.
 */
export function retraction(
  before: string,
  after: string,
  layout: Layout,
  holds?: string,
): ((summary: string) => string) | undefined {
  const earlier = statementsOf(before, layout).superseded;
  const { superseded, standing } = statementsOf(after, layout);
  const gone = superseded.filter((each) => !earlier.includes(each)).map(termSet);
  if (gone.length === 0) return undefined;
  const kept = standing.map(termSet);

  const repeats = (clause: string): boolean => {
    const words = [...termSet(clause)];
    const shared = (other: ReadonlySet<string>): number => words.filter((word) => other.has(word)).length;
    const rival = kept.reduce((most, line) => Math.max(most, shared(line)), 0);
    return gone.some((statement) => {
      const count = shared(statement);
      const isWhole = count > 0 && count === words.length && count === statement.size;
      return isWhole || (count >= 2 && count > rival && count / words.length >= REPEATED);
    });
  };
  const isGone = (clause: string): boolean => !clause.includes("~~") && repeats(clause);
  return (summary: string): string => {
    // Every other piece is what divides two clauses.
    const pieces = summary.split(/(; +|(?<=[.!]) +(?=\p{Lu}))/u);
    if (!holds || !pieces.some(isGone))
      return pieces.map((clause) => (isGone(clause) ? `${struckThrough(clause)} (superseded)` : clause)).join("");
    const rest = pieces.filter((clause, at) => at % 2 === 0 && !isGone(clause) && !holds.includes(clause));
    return [holds, ...rest].reduce((line, clause) => `${line}${/[.!]$/.test(line) ? "" : ";"} ${clause}`);
  };
}

/**
 * Strikes out the "Why" and "How to apply" that follow the superseded statement at `at`. They stay if that was only a
 * side remark: it does not open the memory, and another statement above them still stands.
 */
export function withExplanationsStruck({ text, layout }: NoteText, at: number): string {
  // Only a layout with an index keeps one memory to a file, so that it is plain which statement a Why belongs to.
  if (!layout.index) return text;
  const { bodyStart } = layout.readHeader(text);
  const lines = text.split(/(?<=\n)/);
  let offset = 0;
  let isExplaining = false;
  let previous = "";
  const placed = lines.map((line) => {
    const start = offset;
    offset += line.length;
    const isBlank = line.trim() === "";
    const isNested = /^\s/.test(line) || isListItem(line);
    if (EXPLANATION.test(line)) isExplaining = true;
    else if (isHeading(line) || (!isBlank && !isNested && previous.trim() === "")) isExplaining = false;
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
    const lead = line.slice(0, line.length - withoutLead(line).trimStart().length);
    const words = line.slice(lead.length).trimEnd();
    if (words === "" || words.startsWith("~~") || CITATION.test(line)) continue;
    lines[index] = lead + struckThrough(words) + line.slice(lead.length + words.length);
  }
  return lines.join("");
}

function withoutLead(line: string): string {
  return EXPLANATION.test(line) ? line.replace(EXPLANATION, "") : withoutBullet(line);
}

function standing(passage: string, layout: Layout): string {
  return layout.observations
    .read(passage)
    .filter(({ superseded }) => superseded)
    .reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), passage)
    .replace(STRUCK_WITH_REASON, "");
}

function hasWords(passage: string): boolean {
  return passage.split("\n").some((line) => !isHeading(line) && /\p{L}/u.test(line));
}
