/** What the knowledge notes say, one statement at a time, each with evidence that can be looked up. */

import { dayInPath, hashOf, memoized } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Moves } from "../../brain/moves";
import { type Entry, holdsBlocks, standingEntries } from "../../brain/notes/entries";
import { bodyOf, type Note } from "../../brain/notes/note";
import type { Observation, PlacedObservation } from "../../brain/notes/observation";
import type { Shared, SharedView } from "../../brain/shared-view";
import { observationsOf, parseTranscriptName, sourceNote } from "../../brain/sources";
import {
  comparable,
  findQuotation,
  isSubstantial,
  outlineOf,
  SYNTAX,
  sentencesOf,
  strikeMarkIn,
  wording,
} from "../../markdown";
import { type Claim, type Evidence, headOf, placeOf, quoteHash, wordingOf } from "../../review/claims/claim";
import { CLAIM_KINDS, type ClaimKind, KIND_HEADINGS } from "../../review/claims/kinds";
import type { ClaimsOperation } from "../../review/proposal";
import { blockEvidence } from "../shared/changes";
import { leaving } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";

export interface Statement {
  /** The same while it is pending, once it is accepted, and in a synthesis that cites it. */
  readonly key: string;
  /** The knowledge note that holds it, or will. */
  readonly path: string;
  readonly topic: string;
  /** As it is written there: `text` may be only a label, such as "Decision". */
  readonly written: Pick<Observation, "text" | "quote" | "inferred">;
  /** What it asserts. */
  readonly says: string;
  /** The source that it cites; for the owner's own prose, its note. */
  readonly cites: string;
  readonly evidence: Evidence;
  /** Known while it is pending, and where its note lists it under its kind. */
  readonly kind?: ClaimKind;
  /** The pending proposal that would write it. */
  readonly proposal?: string;
  /** It is a journal's entry. That may contradict earlier knowledge, but is never itself marked as superseded. */
  readonly isEpisode?: boolean;
}

const LONGEST_SENTENCE = 600;
/** Relationship lines, to-dos, questions and what is struck out assert nothing. */
const NO_ASSERTION = /^\[[\w -]+\] |[?？:]$|\(Superseded: /;
const STRUCK = new RegExp(String.raw`${SYNTAX.struck}(?: \(Superseded: .*?”\))?`, "g");

/** What a knowledge note asserts and has not taken back. A block is one statement; other text has one in each sentence. */
export function statementsOf(note: Note, context: PhaseContext): Statement[] {
  const { brain } = context;
  const cited = observationsIn(note, brain);
  if (!holdsBlocks(note.path, brain.layout)) return [...cited, ...proseIn(note, brain)];
  const gone = leaving(note.path, context);
  const staying = standingEntries(note, brain).filter(({ text }) => !gone.has(text));
  // A block that a cycle wrote keeps the key that its claim had while it was pending.
  return staying.map(
    (entry) => cited.find(({ written }) => entry.text.includes(written.text)) ?? blockStatement(entry),
  );
}

export function blockStatement(entry: Entry): Statement {
  const { note, says, date, tags } = entry;
  const evidence = blockEvidence(entry);
  const key = hashOf(`${placeOf(evidence)}\n${date}`);
  const { path, title } = note;
  return { key, path, topic: tags[0] ?? title, written: { text: evidence.quote }, says, cites: path, evidence };
}

/** A note's observations, less the superseded. */
export function observationsIn(note: Note, brain: Snapshot): Statement[] {
  const { explanation } = brain.layout.observations;
  return observationsOf(note, brain).flatMap((observation) => {
    if (observation.superseded || observation.text === "" || explanation?.test(observation.text)) return [];
    const source = sourceNote(brain, observation.source, note.path);
    const cites = source?.path ?? (observation.source || note.path);
    const evidence = evidenceFor(observation, note, source);
    const kind = observation.isItem ? kindAt(note, observation.start - note.bodyStart) : undefined;
    return [statement({ path: note.path, topic: note.title, written: observation, cites, evidence, kind })];
  });
}

const headingsOf = memoized((note: Note) => outlineOf(bodyOf(note)).filter(({ kind }) => kind === "heading"));

/** The kind that the heading above a place in a note's body names. */
function kindAt(note: Note, place: number): ClaimKind | undefined {
  const heading = headingsOf(note).findLast(({ start }) => start < place);
  const words = heading && bodyOf(note).slice(heading.start, heading.end);
  return CLAIM_KINDS.find((kind) => KIND_HEADINGS[kind] === words);
}

/** The sentences that the owner wrote outside any observation. */
export function proseIn(note: Note, brain: Snapshot): Statement[] {
  const body = bodyOf(note);
  const observations = brain.layout.observations.read(body);
  const { path, title: topic } = note;
  const { explanation } = brain.layout.observations;
  return outlineOf(body)
    .filter(({ kind }) => kind === "paragraph" || kind === "item")
    .filter(({ start }) => !observations.some((each) => each.start <= start && start < each.end))
    .map(({ start, end }) => {
      const explained = explanation ? body.slice(start, end).search(new RegExp(explanation, "m")) : -1;
      return { start, end: explained < 0 ? end : start + explained };
    })
    .flatMap(({ start, end }) => {
      const struck = [...body.slice(start, end).matchAll(STRUCK)];
      const edges = [start, ...struck.flatMap(({ index, 0: run }) => [start + index, start + index + run.length]), end];
      return edges.flatMap((from, at) => (at % 2 === 0 ? sentencesOf(body, [from, edges[at + 1] ?? end]) : []));
    })
    .flatMap(([start, end]) => {
      const quote = body.slice(start, end).trim();
      const asserts = isSubstantial(quote) && !NO_ASSERTION.test(quote) && strikeMarkIn(quote) < 0;
      if (!asserts || quote.length > LONGEST_SENTENCE) return [];
      const evidence: Evidence = { source: path, origin: "note", quote, start, date: note.date };
      return [statement({ path, topic, written: { text: quote }, cites: path, evidence })];
    });
}

/** The claims that pending proposals would write, by the type of their note. */
export function pendingStatements({ queue }: Pick<PhaseContext, "queue">, type: ClaimsOperation["type"]): Statement[] {
  return [...queue.pending.values()].flatMap(({ id, operations }) =>
    operations.flatMap((operation) =>
      operation.op === "claims" && operation.type === type && !operation.entry?.namespace
        ? operation.claims.filter(({ part }) => !part).map((claim) => pendingStatement(claim, operation, id))
        : [],
    ),
  );
}

/** The statements whose notes and sources are not private. */
export function sharedStatements(statements: readonly Statement[], shared: SharedView): Shared<Statement>[] {
  return shared.onlyFrom(statements, ({ path, cites, evidence }) => [path, cites, evidence]);
}

function pendingStatement(claim: Claim, { path, title }: ClaimsOperation, id: string): Statement {
  const { evidence, kind } = claim;
  const written = { text: headOf(claim), quote: evidence.quote };
  return statement({ path, topic: title, written, cites: evidence.source, evidence, kind, proposal: id });
}

function statement(parts: Omit<Statement, "key" | "says">): Statement {
  return { ...parts, key: keyOf(parts), says: wordingOf(parts.written) };
}

function keyOf({ evidence, written }: Pick<Statement, "evidence" | "written">): string {
  return hashOf(`${placeOf(evidence)}\n${comparable(written.text)}`);
}

/** An observation's source, if that still has the quotation or was a transcript. Otherwise its own note. */
function evidenceFor(observation: PlacedObservation, note: Note, source: Note | undefined): Evidence {
  const { quote, text, speaker } = observation;
  // The day on which a file last changed says nothing of when a statement in it was made.
  const date = observation.date ?? (source ? source.date : dayInPath(observation.source));
  const found = quote && source && findQuotation(bodyOf(source), quote);
  if (found)
    return { source: source.path, origin: "note", quote: bodyOf(source).slice(...found), start: found[0], date };
  if (quote && parseTranscriptName(observation.source)) {
    const who = speaker === "user" || speaker === "assistant" ? speaker : undefined;
    return { source: observation.source, origin: "transcript", quote, start: 0, date, speaker: who };
  }
  const line = quote?.split("\n").find(isSubstantial)?.trim() ?? text;
  const start = observation.start - note.bodyStart;
  return { source: note.path, origin: "note", quote: line, start, date: date ?? note.date };
}

/** How readings name a statement: by its words, so that neither a move nor a formatter has it read again. */
export function markOf({ evidence, written }: Statement): string {
  return hashOf(`${quoteHash(evidence)}\n${wording(written.text)}`);
}

/** The key that a statement had while its source was at its first path. Stored readings may go by that. */
export function firstKeyOf({ key, evidence, written }: Statement, moves: Moves): string {
  const source = moves.first(evidence.source);
  return source === evidence.source ? key : keyOf({ evidence: { ...evidence, source }, written });
}
