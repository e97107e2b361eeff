/** The patterns that a dream names: each becomes a note that cites its episodes, or links from the note that says it. */

import { counted, oneLine } from "../../base/wording";
import { holdsBlocks } from "../../brain/notes/entries";
import type { Evidence } from "../../review/claims/claim";
import { inferenceFault, type Pattern, proposePattern, separateOccasions } from "../knowledge/patterns";
import { canTakeClaims, type Destination, destinationOf } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";
import { proposeLink } from "./links";
import type { DreamAnswer } from "./prompt";
import { type DreamSource, type ShownSources, verifyCitation } from "./shown";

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
