/** Where claims go: the knowledge note for a topic, existing, pending or new. */

import { clipped, compareDays, counted, oneLine, slug, stemOf, withoutExtension } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { type Entry, entriesOf, holdsBlocks } from "../../brain/notes/entries";
import type { Layout } from "../../brain/notes/layout";
import { isConflicted } from "../../brain/notes/merge-conflicts";
import { isConflictCopy, isKnowledge, type Note } from "../../brain/notes/note";
import { withoutMarkupSigns } from "../../markdown";
import { type Claim, sourcesCitedBy } from "../../review/claims/claim";
import { type ClaimsOperation, claimsOf, type Draft, filesOf, type Proposal } from "../../review/proposal";
import { pendingOperations } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";

export interface Topic {
  readonly title: string;
  /** A note's path, or a situation in words. */
  readonly consumer: string;
  /** Links await a page of this very title. */
  readonly wanted?: boolean;
  /** Where the layout files entries by kind, the kind of a new one. */
  readonly kind?: string;
  /** What the claims cite. Private claims and shared ones never join one note, and each vault keeps its own. */
  readonly sources?: readonly string[];
}

/** The note that claims go into. */
export type Destination = Pick<ClaimsOperation, "path" | "title" | "consumer" | "existing" | "entry" | "section">;

export type Place = Pick<Note, "path" | "title">;

export type Planning = Pick<PhaseContext, "brain" | "shared" | "queue" | "today">;

/** All that take claims from sources: two phases, a script and an agent. What they find on one subject is one proposal. */
export const READING_PHASES = ["mine", "consolidate", "propose", "agent"];

/** Text as a title: one line, and nothing that could be a link or markup. */
export function asTitle(text: string): string {
  return clipped(oneLine(withoutMarkupSigns(text)), 90);
}

/** Whether claims can be added to a note. One in a merge conflict counts, so that its topic gets no second note. */
export function canTakeClaims(note: Note | undefined): note is Note & { readonly type: "knowledge" } {
  if (note?.type !== "knowledge" || "superseded_by" in note.fields || isConflictCopy(note)) return false;
  return (note.editable && note.frontmatter !== "invalid") || isConflicted(note);
}

/** A path at which the layout would keep a new piece of knowledge. */
export function knowledgeHome(layout: Layout): string {
  return layout.knowledgePath({ title: "notes", topic: "notes", wanted: false });
}

/** The note that a topic's claims go into: one that exists, one that is pending, or a new one. */
export function destinationOf(topic: Topic, context: Planning): Destination {
  const { brain, shared } = context;
  const { sources = [] } = topic;
  const arePrivate = (cited: readonly string[]): boolean => cited.some((source) => !shared.has({ source }));
  const vault = brain.layout.vaultOf?.(
    sources.find((source) => brain.notes.has(source)) ?? knowledgeHome(brain.layout),
  );
  const suits = (path: string, cited: readonly string[] = []): boolean =>
    brain.layout.vaultOf?.(path) === vault &&
    (shared.isPrivatePlace(knowledgeHome(brain.layout)) || arePrivate([path, ...cited]) === arePrivate(sources));
  // As a path, a private consumer would be linked, and its title shown.
  const isLinked = brain.notes.has(topic.consumer) && (arePrivate(sources) || !arePrivate([topic.consumer]));
  const consumer = isLinked ? topic.consumer : asTitle(withoutExtension(topic.consumer));
  const subject = asTitle(topic.title);
  const home = knowledgeHome(brain.layout);
  if (holdsBlocks(home, brain.layout)) return { path: home, title: subject, consumer, existing: false };
  const section = sectionOn(subject, brain);
  if (section && suits(section.note.path))
    return { path: section.note.path, title: asTitle(section.title), consumer, existing: true };

  const needs = brain.notes.get(consumer);
  const folder = needs && !isKnowledge(needs) ? needs.title : subject;
  const knowledge = pendingOperations(context, "claims").filter(({ type }) => type === "knowledge");
  // A title that another note answers to would take that note's links.
  for (let attempt = 0; ; attempt++) {
    const title = attempt === 0 ? subject : `${subject} notes${attempt > 1 ? ` ${attempt}` : ""}`;
    const pending = knowledge.find((each) => slug(each.title) === slug(title));
    if (pending && !suits(pending.path, sourcesCitedBy(pending.claims))) continue;
    if (pending) {
      const { path, existing, section } = pending;
      // A page that the owner wrote takes claims only under a heading.
      const under = existing && brain.notes.get(path)?.type !== "knowledge" ? { section } : {};
      return { path, title: pending.title, consumer: pending.consumer, existing, ...under };
    }
    const path = brain.layout.knowledgePath({ title, topic: folder, wanted: topic.wanted === true, vault });
    const holder =
      (attempt === 0 ? brain.notes.get(topic.title) : undefined) ??
      brain.resolve(title, path) ??
      brain.notes.get(path) ??
      brain.resolve(stemOf(path), path);
    if (canTakeClaims(holder) && suits(holder.path) && !context.queue.holds(holder.path))
      return { path: holder.path, title: holder.title, consumer, existing: true };
    if (!holder || attempt > 20) return { path, title, consumer, existing: false };
  }
}

/** The startup file's section on a subject, unless the subject has a file of its own, to which that section points. */
function sectionOn(subject: string, brain: Snapshot): Entry | undefined {
  const startup = brain.notes.get(brain.layout.startup?.path ?? "");
  if (!canTakeClaims(startup) || canTakeClaims(brain.resolve(subject, startup.path))) return undefined;
  const sections = entriesOf(startup, brain.layout).filter(({ form }) => form === "section");
  return sections.find(({ title }) => slug(title) === slug(subject));
}

/** A `note` proposal, oldest claim first. `stamp` also marks the sources as consolidated. */
export function noteDraft(
  context: Planning,
  destination: Destination,
  claims: readonly Claim[],
  { how, stamp }: { readonly how: string; readonly stamp: boolean },
): Draft {
  const { brain, today } = context;
  const sources = sourcesCitedBy(claims);
  const ordered = claims.toSorted((a, b) => compareDays(a.evidence.date, b.evidence.date));
  const isPending = (each: ClaimsOperation): boolean =>
    each.path === destination.path && !holdsBlocks(each.path, brain.layout);
  const adds = destination.existing || pendingOperations(context, "claims").some(isPending);
  const consumer = brain.notes.get(destination.consumer)?.title ?? destination.consumer;
  // The mark stays with a new note wherever its source goes, and in every clone.
  const needsMark =
    !adds && !holdsBlocks(destination.path, brain.layout) && sources.some((source) => !context.shared.has({ source }));
  const stamped = stamp ? sources.filter((path) => brain.notes.has(path)) : [];
  return {
    kind: "note",
    title: `${adds ? `Add ${counted(claims.length, "claim")} to` : "New note"} “${destination.title}”`,
    reason: `${counted(claims.length, "claim")} from ${counted(sources.length, "source")}, ${how}. For: ${consumer}.`,
    targets: [],
    operations: [
      { op: "claims", ...destination, type: "knowledge", date: today, claims: ordered },
      ...(needsMark ? [{ op: "set" as const, path: destination.path, key: "private", value: true, was: [] }] : []),
      ...stamped.map((path) => ({ op: "stamp" as const, path, date: today })),
    ],
  };
}

/** Brings the counts that `noteDraft` worded into line with the claims. Stored proposals have this wording too. */
export function withClaimsRecounted(proposal: Proposal): Proposal {
  const claims = claimsOf(proposal);
  const sources = sourcesCitedBy(claims);
  const recount = (text: string): string =>
    text
      .replace(/^(Add )?\d+ claims?/, `$1${counted(claims.length, "claim")}`)
      .replace(/(?<=claims? from )\d+ sources?/, counted(sources.length, "source"));
  return { ...proposal, title: recount(proposal.title), reason: recount(proposal.reason) };
}

/** A title and a path that no note or pending proposal has. `suffix` is added to a title that is taken. */
export function unusedPlace(subject: string, suffix: string, topic: string, context: Planning): Place {
  const { brain, queue } = context;
  const pending = new Set([...queue.pending.values()].flatMap(filesOf).map(stemOf));
  // Short enough that the suffix survives in the file's name.
  const stem = asTitle(subject).slice(0, 50).trim();
  for (let attempt = 0; ; attempt++) {
    const title = attempt === 0 ? asTitle(subject) : `${stem} ${suffix}${attempt > 1 ? ` ${attempt}` : ""}`;
    const path = brain.layout.knowledgePath({ title, topic, wanted: false });
    const isTaken = pending.has(stemOf(path)) || brain.resolve(title, path) || brain.resolve(stemOf(path), path);
    if (!isTaken || attempt > 20) return { title, path };
  }
}
