/** What the agents' memory stores have in common. They write a claim as its sentence, its source, then its quotation. */
import { withoutBold, withoutLinks, withoutQuoteMarks } from "../../markdown";
import type { Layout } from "../notes/layout";
import type { Insertion, NewEntry } from "../notes/memory";
import type { Observation, ObservationForm, PlacedObservation } from "../notes/observation";
import { ALSO, alsoLines, prefixed, readAlso, readSourceLine, sourceLine } from "./callouts";

/** A formatter such as Prettier puts a blank line before the quotation. */
const CITED = new RegExp(
  String.raw`^(?:- )?(\S.*)\r?\n *Source: (.*)(?:\r?\n *Superseded: (.*))?(?:\r?\n)?((?:\r?\n *>.*)+)` +
    String.raw`((?:(?:\r?\n *){1,2}${ALSO}.*(?:\r?\n)?(?:\r?\n *>.*)+)*)`,
  "gm",
);

/** The lines that explain a fact, and are none themselves. */
export const EXPLANATION = /^\*\*(Why|How to apply)(?::\*\*|\*\*:)/;

/** The text of a claim taken word for word is only a label, such as "Decision". */
const LABEL = /^\p{Lu}[\p{Ll}-]+$/u;
/** How a writer marks a thing as worth keeping, before a colon. A pattern's source, whose one group is the word. */
export const MARK_WORD =
  "(?:Key |Final )?(Decision|Decided|Learned|Learnt|Learning|Lesson learned|Lesson|Takeaway|Gotcha|TIL|Remember)";
const OWN_MARK = new RegExp(`^${MARK_WORD}: `, "i");

/** An agent reads the first line as the fact, so a label is followed by the words that it labels. */
function headline(text: string, quote: string | undefined): string {
  if (!quote || !LABEL.test(text)) return text;
  const words = withoutBold(withoutQuoteMarks(withoutLinks(quote)))
    .replace(/\s+/g, " ")
    .trim();
  return `**${text}:** ${words.replace(OWN_MARK, "")}`;
}

/** The reverse of `headline`. A line that the owner has reworded is a claim of its own. */
function textOf(line: string, quote: string | undefined): string {
  const label = EXPLANATION.test(line) ? undefined : /^\*\*(\S+):\*\* /.exec(line)?.[1];
  return label && headline(label, quote) === line ? label : line;
}

export function citedForm(bullet: "" | "- "): ObservationForm {
  return {
    gap: bullet ? "\n" : "\n\n",
    explanation: EXPLANATION,

    write(observation: Observation): string {
      const lines = [`Source: ${sourceLine(observation)}`];
      if (observation.superseded) lines.push(`Superseded: ${observation.superseded}`);
      if (observation.quote) lines.push(prefixed("> ", observation.quote));
      for (const passage of observation.also ?? []) lines.push("", alsoLines(passage));
      return `${bullet}${headline(observation.text, observation.quote)}\n${prefixed(" ".repeat(bullet.length), lines.join("\n"))}`;
    },

    read: (text: string): PlacedObservation[] =>
      Array.from(text.includes("Source: ") ? text.matchAll(CITED) : [], (match) => {
        const quote = match[4]?.replace(/\r?\n *> ?/g, "\n").slice(1);
        return {
          text: textOf((match[1] ?? "").trimEnd(), quote),
          ...readSourceLine(match[2] ?? ""),
          superseded: match[3],
          quote,
          ...(match[5] ? readAlso(match[5].split(/\r?\n/)) : {}),
          start: match.index,
          end: match.index + match[0].length,
        };
      }),
  };
}

export const paragraphs = citedForm("");

/** An agent's memory. Each store states how it differs from this. */
export const memoryLayout: Partial<Layout> = {
  observations: paragraphs,
  isFastMoving: true,
  // The reader is an agent, which finds a file by any of its names.
  resolves: { names: ["identifier", "alias", "title", "slug"], paths: "rooted" },
  listsNotes: true,
  lacks: {
    tasks: "A memory store holds no tasks.",
    overviews: "A memory store is loaded into a context window, which has no room for overviews.",
    grades: "Code writes each entry of a memory store in the store's own form.",
    titles: "An agent recalls a memory by its description, and not by its name.",
  },
};

/** The Why and How to apply lines, each one or none. A quotation that stands above already is not repeated. */
export function explanations({ facts, why, how }: NewEntry): { readonly why: string[]; readonly how: string[] } {
  const quoted = new Set(facts.map(({ quote }) => quote));
  const line = (label: string, part: NewEntry["why"]): string[] => {
    if (part === undefined) return [];
    if (typeof part === "string") return [`**${label}:** ${part}`];
    const text = `**${label}:** ${part.text}`;
    if (quoted.has(part.quote) && !part.also) return [text];
    quoted.add(part.quote);
    return [paragraphs.write({ ...part, text })];
  };
  return { why: line("Why", why), how: line("How to apply", how) };
}

/** A block at the end of `text`, after a blank line. */
export function atEnd(text: string, block: string): Insertion {
  const gap = /(^|\n\r?\n)$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return { at: text.length, text: `${gap}${block}\n` };
}
