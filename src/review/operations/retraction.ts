/** A memory's description and its hook in the index, where they repeat a statement that has just been superseded. */
import type { Layout } from "../../brain/notes/layout";
import { termSet } from "../../search/terms";

const STRUCK = /~~((?:(?!~~)[\s\S])+)~~(?= \(Superseded: )/g;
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
      ...rest
        .replace(STRUCK, "\n")
        .replace(/~~.+?~~/g, "")
        .split("\n"),
      ...marked.map(({ superseded }) => superseded ?? ""),
    ],
  };
}

/**
 * Gives a function that strikes out each clause of a summary that repeats what an edit supersedes. A clause that only
 * names the subject fits the standing text as well, and stays.
 */
export function retraction(before: string, after: string, layout: Layout): ((summary: string) => string) | undefined {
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
  return (summary: string): string =>
    summary
      .split(/(; +|(?<=[.!]) +(?=\p{Lu}))/u)
      .map((clause) => (!clause.includes("~~") && repeats(clause) ? `~~${clause}~~ (superseded)` : clause))
      .join("");
}
