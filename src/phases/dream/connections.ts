/**
 * The links and patterns that a dream names. A link is a line at the end of a note or entry, but never of an episode. A
 * pattern becomes a note that cites its episodes, or else links to them from the note that states it already.
 */

import { counted, hashOf, oneLine } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { holdsBlocks } from "../../brain/notes/entries";
import { isEpisode } from "../../brain/notes/note";
import { wording } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import { exactSourceHash, sourceHash } from "../../review/identity";
import type { Operation } from "../../review/proposal";
import { inferenceFault, type Pattern, proposePattern, separateOccasions } from "../knowledge/patterns";
import { canTakeClaims, type Destination, destinationOf } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";
import { safeLine } from "../shared/prompt";
import { type DreamAnswer, type DreamContext, type DreamSource, verifyCitation } from "./request";

const REASON_CHARACTERS = 400;

const CONSUMER = "Planning work where this may recur";

/** One end of a link: a note, an entry of one, or a day in a journal. */
interface End extends Pick<DreamSource, "name" | "entry"> {
  readonly day?: string;
}

/** Proposes the links in the answer, and gives the proposals' ids. */
export async function proposeLinks(context: DreamContext): Promise<string[]> {
  const ids: string[] = [];
  for (const link of context.answer.links ?? []) {
    const [from, to] = [context.sources.get(link.from), context.sources.get(link.to)];
    if (from?.kind !== "note" || to?.kind !== "note" || from === to || areLinked(from, to, context.brain)) continue;
    if (!/\p{L}/u.test(link.why) || ids.length >= context.settings.dreamLinks) continue;
    const id = await proposeLink(from, [to], link.why, [], context);
    if (id) ids.push(id);
  }
  return ids;
}

/** Whether either links to the other. */
export function areLinked(one: End, other: End, brain: Snapshot): boolean {
  return leadsTo(one, other, brain) || leadsTo(other, one, brain);
}

/** Leaves out each pair that is linked, or was proposed either way round while both ends read as they do now. */
async function proposeLink(
  from: End,
  candidates: readonly End[],
  why: string,
  evidence: Evidence[],
  context: PhaseContext,
): Promise<string | undefined> {
  const { brain, readings, queue } = context;
  const note = brain.notes.get(from.name);
  if (!note || isEpisode(note) || queue.holds(note.path)) return undefined;
  const { first } = context.moves;
  const stateOf = ({ name, entry, day }: End): string =>
    `${first(name)} ${entry ? wording(entry.title) : (day ?? sourceHash(brain, name))}`;
  // A stored mark may be of the very text, which a formatter would change.
  const exactStateOf = ({ name, entry, day }: End): string =>
    `${first(name)} ${entry?.title ?? day ?? exactSourceHash(brain, name, first(name))}`;
  const markOf = (to: End, state = stateOf): string => hashOf([from, to].map(state).sort().join("\n"));
  const proposed = readings.marks("dream", "links");
  const wasProposed = (to: End): boolean =>
    [markOf(to), markOf(to, exactStateOf)].some((mark) => proposed.includes(mark));
  const links = [...queue.pending.values()].filter(
    ({ kind, targets }) => kind === "link" && targets.includes(from.name),
  );
  const isPending = (to: End): boolean => !from.entry && links.some(({ targets }) => targets.includes(to.name));
  const ends = candidates.filter((to) => !leadsTo(from, to, brain) && !wasProposed(to) && !isPending(to));
  if (ends.length === 0) return undefined;
  const titleOf = (end: End): string => `“${end.entry?.title ?? end.day ?? brain.notes.get(end.name)?.title}”`;
  const { id, status } = await context.propose({
    kind: "link",
    about: from.entry
      ? ends
          .map((to) => markOf(to))
          .sort()
          .join(" ")
      : "related",
    title: `Link ${titleOf(from)} to ${ends.map(titleOf).join(", ")}`,
    reason: await safeLine(why, REASON_CHARACTERS),
    targets: [...new Set([from, ...ends].map(({ name }) => name))],
    evidence,
    operations: linking(from, ends, note.written, brain),
  });
  if (status !== "queued") return undefined;
  for (const to of ends) readings.record("dream", "links", markOf(to), [id]);
  return id;
}

function leadsTo(from: End, to: End, brain: Snapshot): boolean {
  if (from.entry) return from.entry.text.includes(spelling(from, to, brain));
  return brain.edgesFrom(from.name).some((edge) => edge.to === to.name);
}

/** How a link is written. An entry has no address, so it is named by its summary. */
function spelling(from: End, to: End, brain: Snapshot): string {
  if (to.entry) return `“${to.entry.title}”`;
  const note = brain.notes.get(to.name);
  return `${note ? brain.layout.link(note, from.name, brain) : to.name}${to.day ? ` (${to.day})` : ""}`;
}

function linking(from: End, ends: readonly End[], text: string, brain: Snapshot): Operation[] {
  if ([from, ...ends].every(({ entry, day }) => !entry && !day))
    return ends.map(({ name }) => ({ op: "relate", path: from.name, to: name }));
  return [addition(from, text, brain.layout.related.lead + ends.map((to) => spelling(from, to, brain)).join(", "))];
}

function addition({ name: path, entry }: End, text: string, line: string): Operation {
  if (!entry) return { op: "append", path, text: `\n${line}\n` };
  // The edit is anchored on as few of the entry's last lines as are unique, so that a change to its keys is no conflict.
  const starts = Array.from(entry.text.matchAll(/^./gm), ({ index }) => index).reverse();
  const find = entry.text.slice(starts.find((start) => text.split(entry.text.slice(start)).length === 2));
  return { op: "replace", path, find, text: `${find}\n\n${line}` };
}

type Answered = NonNullable<DreamAnswer["patterns"]>[number];

/** Proposes the patterns in the answer. It gives their lines for the journal, and the proposals' ids. */
export async function proposePatterns(context: DreamContext): Promise<{ lines: string[]; ids: string[] }> {
  const lines: string[] = [];
  const ids: string[] = [];
  for (const answered of context.answer.patterns ?? []) {
    const statement = oneLine(answered.statement);
    const occasions = await occasionsOf(answered, context);
    const pattern = { statement, occasions };
    const fault = faultOf(answered.title, pattern, context);
    if (fault) {
      const source = occasions[0]?.source ?? context.sources.get(answered.cites[0]?.source ?? "")?.name ?? "dream";
      context.leaveOut({ source, text: statement, reason: fault });
      continue;
    }
    const known = context.sources.get(answered.known);
    const isKnown = known?.kind === "note";
    const id = isKnown
      ? await addToKnown(known, pattern, context)
      : await queued(pattern, destinationOf({ title: answered.title, consumer: CONSUMER }, context), context);
    if (!id) continue;
    ids.push(id);
    const where = isKnown ? `, as in ${known.name}` : "";
    lines.push(`Pattern in ${counted(occasions.length, "episode")}${where}: ${statement}`);
  }
  return { lines, ids };
}

async function occasionsOf({ cites }: Answered, context: DreamContext): Promise<Evidence[]> {
  const found: Evidence[] = [];
  for (const cite of cites) {
    const kind = context.sources.get(cite.source)?.kind;
    const verdict = kind === "episode" || kind === "conversation" ? await verifyCitation(cite, context) : undefined;
    if (verdict && "verified" in verdict) found.push(verdict.verified);
  }
  return separateOccasions(found);
}

function faultOf(title: string, pattern: Pattern, { settings, sources }: DreamContext): string | undefined {
  const { statement, occasions } = pattern;
  if (occasions.length < settings.patternEpisodes)
    return `its quotations were found in ${counted(occasions.length, "episode")}, and a pattern takes ${settings.patternEpisodes}`;
  if (!/\p{L}/u.test(title) || !/\p{L}/u.test(statement)) return "it lacks a title or a statement";
  const cited = [...sources.values()].filter(({ name }) => occasions.some(({ source }) => source === name));
  return inferenceFault(pattern, cited.map((each) => `${each.title}\n${each.text}`).join("\n"));
}

/** Ties new occasions to the note that states their pattern: by links, or by claims where all are transcripts. */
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
