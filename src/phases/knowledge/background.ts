/** What a model is told of the brain before it reads a source, so that it adds to or skips what is known. */

import { clipped } from "../../base/wording";
import { entriesOf, holdsBlocks } from "../../brain/notes/entries";
import { isOpen } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { observationsOf } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import { termSet, terms } from "../../search/terms";
import { standingKnowledge } from "../shared/notes";
import { pendingOperations } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { element, joined, type PromptText, type ShownSource, shown } from "../shared/prompt";
import { sharedStatements, statementsOf, wordingOf } from "./statements";
import { canTakeClaims, knowledgeHome } from "./topics";

const RELATED_NOTES = 6;
const KNOWN_CLAIMS = 40;
const LISTED_NAMES = 30;

/** The claims under one title. With an empty title, they are known but cannot be added to. */
interface Subject {
  readonly title: PromptText;
  readonly claims: readonly PromptText[];
}

/** A subject whose title and claims are taken from these shared things. */
export function subjectOf(
  from: Shared<unknown> | readonly Shared<unknown>[],
  title: string,
  claims: readonly { readonly text: string }[],
): Subject {
  return { title: shown(from, title), claims: claims.map(({ text }) => shown(from, text)) };
}

/**
 * The start of an extraction prompt: the open projects, the topics nearest to the sources, and what the brain, the
 * queue and `found` say on those topics.
 */
export async function background(
  context: PhaseContext,
  sources: readonly ShownSource[],
  found: readonly Subject[],
): Promise<PromptText> {
  const { brain, shared } = context;
  const words = new Set(sources.flatMap(({ title, text }) => terms(`${title}\n${text}`)));
  const closeness = (own: string[]): number => own.filter((word) => words.has(word)).length / Math.sqrt(own.length + 1);
  const nearestFirst = <Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] =>
    items
      .map((item) => ({ item, score: closeness([...termSet(textOf(item))]) }))
      .sort((a, b) => b.score - a.score)
      .map(({ item }) => item);
  const ranked = (subjects: readonly Subject[]): Subject[] =>
    nearestFirst(subjects, ({ title, claims }) => [title, ...claims].join("\n"));

  const knowledge = pendingOperations(context, "claims").filter(({ type }) => type === "knowledge");
  const pending = shared
    .onlyFrom(knowledge, ({ path, claims }) => [path, ...claims.map(({ evidence }) => evidence.source)])
    .map((each) => subjectOf(each, each.title, each.claims));
  const unwritten = ranked([...found, ...pending]);
  // Where the layout files entries by kind, they are few and short, so all are ranked. Otherwise only the nearest are.
  const subjects = brain.layout.filing
    ? [...unwritten, ...ranked(everySubject(context))]
    : [...nearestNotes(sources, context), ...unwritten];
  const projects = shared.notes
    .filter((note) => note.type === "project" && isOpen(note))
    .map((note) => shown(note, note.title));
  const claims = subjects.flatMap((subject) => subject.claims);
  return joined([
    await list("projects", nearestFirst(projects, String), LISTED_NAMES),
    await list("topics", subjects.map(({ title }) => title).filter(Boolean), LISTED_NAMES),
    await list("known", nearestFirst(claims, String), KNOWN_CLAIMS),
  ]);
}

function nearestNotes(sources: readonly ShownSource[], { brain, shared }: PhaseContext): Subject[] {
  const nearest = sources
    .flatMap(({ title, text }) =>
      shared.find("knowledge", { key: "", title, body: text }, RELATED_NOTES, canTakeClaims),
    )
    .sort((a, b) => b.score - a.score);
  return [...new Set(nearest.map(({ note }) => note))].slice(0, RELATED_NOTES).map((note) => {
    const standing = observationsOf(note, brain).filter(({ superseded }) => !superseded);
    const claims = standing.map((each) => ({ text: wordingOf(each) }));
    return subjectOf(note, note.title, claims);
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
    const claims = sharedStatements(statementsOf(note, context), shared).map(({ says }) => ({ text: says }));
    const entries = entriesOf(note, brain.layout);
    if (entries[0]?.form === "file") return [subjectOf(note, note.title, claims)];
    return [subjectOf(note, "", claims), ...entries.map(({ title }) => subjectOf(note, title, []))];
  });
}

async function list(name: string, items: readonly PromptText[], most: number): Promise<PromptText | undefined> {
  if (items.length === 0) return undefined;
  // Redacted before it is clipped, since half a secret matches no rule.
  const safe = await Promise.all([...new Set(items)].slice(0, most).map(redact));
  return element(name, {}, shown(items, safe.map((item) => `- ${clipped(item.replace(/\s+/g, " "), 200)}`).join("\n")));
}
