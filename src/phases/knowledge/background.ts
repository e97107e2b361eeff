/** What a model is told of the brain before it reads a source: the projects, the nearest pages, and what those say. */

import { bestFirst, clipped, oneLine } from "../../base";
import { entriesOf, holdsBlocks } from "../../brain/notes/entries";
import { isOpen, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { holdsClaims, observationsOf } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import { estimateTokens } from "../../model/spend";
import { sourcesCitedBy, wordingOf } from "../../review/claims/claim";
import { REPEATS } from "../../review/known";
import { coverage, termSet, terms } from "../../search";
import { standingKnowledge } from "../shared/notes";
import { pendingOperations } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { element, joined, type PromptText, type ShownSource, shown } from "../shared/prompt";
import { isHome } from "./pages";
import { proseIn, sharedStatements, statementsOf } from "./statements";
import { knowledgeHome } from "./topics";

const NEAREST_PAGES = 20;
const KNOWN_CLAIMS = 20;
const LISTED_NAMES = 40;
const LONGEST_LINE = 200;

/** A name or a claim, as a line of a list. */
interface Line {
  readonly text: PromptText;
  /** The day on which a claim was made, by which the model tells an update from a repetition. */
  readonly date?: string;
}

/** The claims under one title. With an empty title, they are known but cannot be added to. */
interface Subject {
  readonly title: PromptText;
  readonly claims: readonly Line[];
}

/** A subject whose title and claims are taken from these shared things. */
export function subjectOf(
  from: Shared<unknown> | readonly Shared<unknown>[],
  title: string,
  claims: readonly { readonly text: string; readonly evidence?: { readonly date?: string } }[],
): Subject {
  const lines = claims.map(({ text, evidence }) => ({ text: shown(from, text), date: evidence?.date }));
  return { title: shown(from, title), claims: lines };
}

/**
 * The start of an extraction prompt: the open projects, the topics nearest to the sources, and what the brain, the
 * queue and `found` say on those topics. The nearest come first, as many as fit in `room` tokens.
 */
export async function background(
  context: PhaseContext,
  sources: readonly ShownSource[],
  found: readonly Subject[],
  room: number,
): Promise<PromptText> {
  const { brain, shared } = context;
  const words = new Set(sources.flatMap(({ title, text }) => terms(`${title}\n${text}`)));
  const closeness = ({ text }: { readonly text: string }): number => {
    const own = [...termSet(text)];
    return own.filter((word) => words.has(word)).length / Math.sqrt(own.length + 1);
  };
  const ranked = (subjects: readonly Subject[]): Subject[] =>
    bestFirst(subjects, ({ title, claims }) =>
      closeness({ text: [title, ...claims.map(({ text }) => text)].join("\n") }),
    );

  const knowledge = pendingOperations(context, "claims").filter(({ type }) => type === "knowledge");
  const pending = shared
    .onlyFrom(knowledge, ({ path, claims }) => [path, ...sourcesCitedBy(claims)])
    .map((each) => subjectOf(each, each.title, each.claims));
  const unwritten = ranked([...found, ...pending]);
  // Where the layout files entries by kind, they are few and short, so all are ranked. Otherwise only the nearest are.
  const subjects = brain.layout.filing
    ? [...unwritten, ...ranked(everySubject(context))]
    : [...nearestNotes(sources, words, context), ...unwritten];
  const projects = shared.notes
    .filter((note) => note.type === "project" && isOpen(note))
    .map((note) => ({ text: shown(note, note.title) }));
  const claims = subjects.flatMap((subject) => subject.claims);
  const titles = subjects.flatMap(({ title }) => (title ? { text: title } : []));
  const named = await list("projects", bestFirst(projects, closeness), LISTED_NAMES, room / 5);
  const topics = await list("topics", titles, LISTED_NAMES, room / 3);
  const left = room - estimateTokens(joined([named, topics]));
  return joined([named, topics, await list("known", bestFirst(claims, closeness), KNOWN_CLAIMS, left)]);
}

/**
 * The pages that the sources link to or are most like, whether a cycle or the owner wrote them. One whose name is in
 * the sources counts as nearer. Of the owner's prose, only what the sources may be repeating is known.
 */
function nearestNotes(sources: readonly ShownSource[], words: ReadonlySet<string>, context: PhaseContext): Subject[] {
  const { brain, shared } = context;
  const isSuited = (note: Note): boolean => isHome(note, context);
  const shareSaid = (text: string): number => coverage(termSet(text), words);
  const linked = sources
    .flatMap(({ name }) => brain.edgesFrom(name))
    .flatMap(({ to = "" }) => shared.note(to) ?? [])
    .filter((note) => isSuited(note) && shareSaid(note.title) > 0);
  const found = sources.flatMap(({ title, text }) =>
    shared.find("notes", { key: "", title, body: text }, LISTED_NAMES, isSuited),
  );
  const alike = bestFirst(found, ({ note, score }) => score * (1 + shareSaid(note.title))).map(({ note }) => note);
  const nearest = new Set([...alike.slice(0, NEAREST_PAGES / 2), ...linked, ...alike]);
  return [...nearest].slice(0, NEAREST_PAGES).map((note) => {
    const standing = holdsClaims(note) ? observationsOf(note, brain).filter(({ superseded }) => !superseded) : [];
    const body = shared.bodyOf(note);
    const repeated = proseIn(note, brain).filter(({ says }) => shareSaid(says) >= REPEATS && body.includes(says));
    const claims = standing.map((each) => ({ text: wordingOf(each), evidence: each }));
    return subjectOf(note, note.title, [...claims, ...repeated.map(({ says }) => ({ text: says }))]);
  });
}

/** A file is a subject, and so is each section of one. Blocks take no further claims, so they have no title. */
function everySubject(context: PhaseContext): Subject[] {
  const { brain, shared, known } = context;
  if (holdsBlocks(knowledgeHome(brain.layout), brain.layout)) {
    const statements = shared.only(known.statements());
    return [subjectOf(statements, "", statements)];
  }
  return shared.only(standingKnowledge(context)).flatMap((note) => {
    const claims = sharedStatements(statementsOf(note, context), shared).map((each) => ({ ...each, text: each.says }));
    const entries = entriesOf(note, brain.layout);
    if (entries[0]?.form === "file") return [subjectOf(note, note.title, claims)];
    return [subjectOf(note, "", claims), ...entries.map(({ title }) => subjectOf(note, title, []))];
  });
}

async function list(name: string, lines: readonly Line[], most: number, room: number): Promise<PromptText | undefined> {
  const distinct = [...new Map(lines.map((line) => [line.text, line])).values()].slice(0, most);
  // Redacted before it is clipped, since half a secret matches no rule.
  const written = distinct.map(async ({ text, date }) =>
    shown(text, `- ${clipped(oneLine(await redact(text)), LONGEST_LINE)}${date ? ` (said ${date})` : ""}`),
  );
  const kept = await Promise.all(written);
  while (kept.length > 0 && estimateTokens(element(name, {}, kept)) > room) kept.pop();
  return kept.length > 0 ? element(name, {}, kept) : undefined;
}
