/** Links between related notes. A link is a line at the end of a note or entry, and never of an episode. */

import { hashOf } from "../../base/hash";
import { counted, oneLine } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import { holdsBlocks } from "../../brain/notes/entries";
import { isEpisode } from "../../brain/notes/note";
import type { Evidence } from "../../review/claims/claim";
import { sourceHash } from "../../review/identity";
import type { Operation } from "../../review/proposal";
import { inferenceFault, type Pattern, proposePattern, separateOccasions } from "../knowledge/patterns";
import { canTakeClaims, type Destination, destinationOf } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";
import { safeLine } from "../shared/prompt";
import type { DreamAnswer } from "./prompt";
import { type DreamSource, type ShownSources, verifyCitation } from "./shown";

const REASON_CHARACTERS = 400;

/** One end of a link: a note, an entry of one, or a day in a journal. */
export interface End extends Pick<DreamSource, "name" | "entry"> {
  readonly day?: string;
}

export async function proposeLinks(
  { links = [] }: DreamAnswer,
  exhibits: ShownSources,
  context: PhaseContext,
): Promise<string[]> {
  const ids: string[] = [];
  for (const link of links) {
    const [from, to] = [exhibits.get(link.from), exhibits.get(link.to)];
    if (from?.kind !== "note" || to?.kind !== "note" || from === to || areLinked(from, to, context.brain)) continue;
    if (!/\p{L}/u.test(link.why) || ids.length >= context.settings.dreamLinks) continue;
    const id = await proposeLink(from, [to], link.why, [], context);
    if (id) ids.push(id);
  }
  return ids;
}

export function areLinked(one: End, other: End, brain: Snapshot): boolean {
  return leadsTo(one, other, brain) || leadsTo(other, one, brain);
}

/** Leaves out each pair that is linked, or was proposed either way round while both ends read as they do now. */
export async function proposeLink(
  from: End,
  candidates: readonly End[],
  why: string,
  evidence: Evidence[],
  context: PhaseContext,
): Promise<string | undefined> {
  const { brain, readings, queue } = context;
  const note = brain.notes.get(from.name);
  if (!note || isEpisode(note) || queue.holds(note.path)) return undefined;
  const stateOf = (end: End): string => `${end.name} ${end.entry?.title ?? end.day ?? sourceHash(brain, end.name)}`;
  const markOf = (to: End): string => hashOf([from, to].map(stateOf).sort().join("\n"));
  const proposed = readings.marks("dream", "links");
  const isPending = (to: End): boolean =>
    !from.entry &&
    [...queue.pending.values()].some(
      ({ kind, targets }) => kind === "link" && targets.includes(from.name) && targets.includes(to.name),
    );
  const ends = candidates.filter((to) => !leadsTo(from, to, brain) && !proposed.includes(markOf(to)) && !isPending(to));
  if (ends.length === 0) return undefined;
  const titleOf = (end: End): string => `“${end.entry?.title ?? end.day ?? brain.notes.get(end.name)?.title}”`;
  const { id, status } = await context.propose({
    kind: "link",
    about: from.entry ? ends.map(markOf).sort().join(" ") : "related",
    title: `Link ${titleOf(from)} to ${ends.map(titleOf).join(", ")}`,
    reason: await safeLine(why, REASON_CHARACTERS),
    targets: [...new Set([from, ...ends].map(({ name }) => name))],
    evidence,
    operations: [addition(from, note.text, `- Related: ${ends.map((to) => spelling(from, to, brain)).join(", ")}`)],
  });
  if (status !== "queued") return undefined;
  for (const to of ends) readings.record("dream", "links", markOf(to), [id]);
  return id;
}

function leadsTo(from: End, to: End, brain: Snapshot): boolean {
  if (from.entry) return from.entry.text.includes(spelling(from, to, brain));
  return brain.edgesFrom(from.name).some((edge) => edge.to === to.name);
}

/** An entry has no address, so it is named by its summary. */
function spelling(from: End, to: End, brain: Snapshot): string {
  if (to.entry) return `“${to.entry.title}”`;
  const note = brain.notes.get(to.name);
  return `${note ? brain.layout.link(note, from.name, brain) : to.name}${to.day ? ` (${to.day})` : ""}`;
}

function addition({ name: path, entry }: End, text: string, line: string): Operation {
  if (!entry) return { op: "append", path, text: `\n${line}\n` };
  // The fewest last lines that are the entry's alone, so that a change to its keys is no conflict.
  const starts = Array.from(entry.text.matchAll(/^./gm), ({ index }) => index).reverse();
  const find = entry.text.slice(starts.find((start) => text.split(entry.text.slice(start)).length === 2));
  return { op: "replace", path, find, text: `${find}\n\n${line}` };
}

// The patterns that a dream names: each becomes a note that cites its episodes, or links from the note that says it.

type Answered = NonNullable<DreamAnswer["patterns"]>[number];

const CONSUMER = "Planning work where this may recur";

/** Gives the journal's lines, and the proposals. */
export async function proposePatterns(
  { patterns = [] }: DreamAnswer,
  exhibits: ShownSources,
  context: PhaseContext,
): Promise<{ lines: string[]; ids: string[] }> {
  const lines: string[] = [];
  const ids: string[] = [];
  for (const answered of patterns) {
    const pattern = { statement: oneLine(answered.statement), occasions: await occasionsOf(answered, exhibits) };
    const { statement, occasions } = pattern;
    const fault = faultOf(answered.title, pattern, exhibits, context);
    if (fault) {
      const source = occasions[0]?.source ?? exhibits.get(answered.cites[0]?.source ?? "")?.name ?? "dream";
      context.leaveOut({ source, text: statement, reason: fault });
      continue;
    }
    const known = exhibits.get(answered.known);
    const isKnown = known?.kind === "note";
    const id = isKnown
      ? await addToKnown(known, pattern, context)
      : await queued(pattern, destinationOf({ title: answered.title, consumer: CONSUMER }, context), context);
    if (!id) continue;
    ids.push(id);
    lines.push(
      `Pattern in ${counted(occasions.length, "episode")}${isKnown ? `, as in ${known.name}` : ""}: ${statement}`,
    );
  }
  return { lines, ids };
}

async function occasionsOf({ cites }: Answered, exhibits: ShownSources): Promise<Evidence[]> {
  const found: Evidence[] = [];
  for (const cite of cites) {
    const kind = exhibits.get(cite.source)?.kind;
    const verdict = kind === "episode" || kind === "conversation" ? await verifyCitation(exhibits, cite) : undefined;
    if (verdict && "verified" in verdict) found.push(verdict.verified);
  }
  return separateOccasions(found);
}

function faultOf(
  title: string,
  pattern: Pattern,
  exhibits: ShownSources,
  { settings }: PhaseContext,
): string | undefined {
  const { statement, occasions } = pattern;
  if (occasions.length < settings.patternEpisodes)
    return `its quotations were found in ${counted(occasions.length, "episode")}, and a pattern takes ${settings.patternEpisodes}`;
  if (!/\p{L}/u.test(title) || !/\p{L}/u.test(statement)) return "it lacks a title or a statement";
  const cited = [...exhibits.values()].filter(({ name }) => occasions.some(({ source }) => source === name));
  return inferenceFault(pattern, cited.map((each) => `${each.title}\n${each.text}`).join("\n"));
}

/** A transcript cannot be linked to, so a note that takes claims cites it instead. */
async function addToKnown(known: DreamSource, pattern: Pattern, context: PhaseContext): Promise<string | undefined> {
  const { brain } = context;
  const note = brain.notes.get(known.name);
  const episodes = pattern.occasions
    .filter(({ origin }) => origin === "note")
    .map(({ source, date }) => ({ name: source, day: holdsBlocks(source, brain.layout) ? date : undefined }));
  if (episodes.length > 0)
    return proposeLink(known, episodes, `Seen again: ${pattern.statement}`, [...pattern.occasions], context);
  if (known.entry || !canTakeClaims(note)) return undefined;
  return queued(pattern, { path: note.path, title: note.title, consumer: CONSUMER, existing: true }, context);
}

async function queued(pattern: Pattern, destination: Destination, context: PhaseContext): Promise<string | undefined> {
  const admission = await proposePattern(pattern, destination, context);
  return admission?.status === "queued" ? admission.id : undefined;
}
