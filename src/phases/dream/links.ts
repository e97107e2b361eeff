/** Links between related notes. A link is a line at the end of a note or entry, and never of an episode. */

import { hashOf } from "../../base/hash";
import type { Snapshot } from "../../brain/brain";
import { isEpisode } from "../../brain/notes/note";
import type { Evidence } from "../../review/claims/claim";
import { sourceHash } from "../../review/identity";
import type { Operation } from "../../review/proposal";
import type { PhaseContext } from "../shared/phase";
import { safeLine } from "../shared/prompt";
import type { DreamAnswer } from "./prompt";
import type { DreamSource, ShownSources } from "./shown";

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
