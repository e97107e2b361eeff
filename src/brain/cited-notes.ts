/** What a note has taken words from. */
import { addTo, fold, stemOf } from "../base";
import { hasLinkOrHtml, referenceIn } from "../markdown";
import type { Edge, Snapshot } from "./brain";
import { isFiledSource, mayHoldFiledItems } from "./layouts/filed-items";
import { isKnowledge, type Note } from "./notes/note";
import { quotationsIn } from "./notes/observation";
import { holdsClaims, isCommitName, observationsOf, parseTranscriptName } from "./sources";

export interface Citation {
  /** The cited note's name without its folder, which is all that every sort of link has. */
  readonly name: string;
  /** Nothing where the link leads nowhere. */
  readonly note: Note | undefined;
  readonly quotes: readonly string[];
}

/** The remark that says what replaced a statement. It links to the newer source, and repeats its words. */
const SUPERSEDED = /\bsuperseded:.*/gi;

export function citedName(target: string): string {
  return fold(stemOf(target));
}

export function citationBy({ reference, to }: Edge, brain: Snapshot, quotes: readonly string[] = []): Citation {
  return { name: citedName(reference.target), note: brain.notes.get(to ?? ""), quotes };
}

/** The notes that knowledge cites: in its `sources`, under its claims, and where a statement is superseded. */
export function citationsOf(note: Note, brain: Snapshot): Citation[] {
  if (!holdsClaims(note)) return [];
  const quotes = new Map<string, string[]>();
  for (const { source, quote = "" } of observationsOf(note, brain).flatMap(quotationsIn))
    if (hasLinkOrHtml(source))
      addTo(quotes, referenceIn(source, "link", "source", brain.layout.labelFirst).target, quote);
  const quoted = Array.from(quotes, ([target, each]) => ({
    name: citedName(target),
    note: brain.resolve(target, note.path),
    quotes: each.filter(Boolean),
  }));

  const remarks = [...note.text.matchAll(SUPERSEDED)];
  const isInRemark = (at = -1): boolean =>
    remarks.some(({ index, 0: line }) => index <= at && at < index + line.length);
  const isFiled = mayHoldFiledItems(note.text);
  const others = brain.edgesFrom(note.path).flatMap((edge) => {
    const { key, start, target } = edge.reference;
    if (isInRemark(start)) return citationBy(edge, brain);
    const isSource = key ? key === "sources" && isKnowledge(note) : isFiled && isFiledSource(note.text, start ?? 0);
    if (!isSource || parseTranscriptName(target) || isCommitName(target) || target.includes("://")) return [];
    const citation = citationBy(edge, brain);
    return quoted.some(({ name, note }) => name === citation.name && note === citation.note) ? [] : citation;
  });
  return [...quoted, ...others];
}

/** An index or a map repeats the titles of the notes that it lists. */
export function isListing({ type }: Note): boolean {
  return type === "index" || type === "map";
}
