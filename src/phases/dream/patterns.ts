/** What recurs across episodes: a note that cites them, or links from the note that says it already. */
import { compareDays } from "../../base/dates";
import { counted, oneLine } from "../../base/wording";
import { comparable } from "../../markdown/quotation";
import { type Claim, type Evidence, placeOf } from "../../review/claims/claim";
import { unsupported } from "../../review/claims/support";
import { canTakeClaims, type Destination, destinationOf, noteDraft } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";
import { hasMarkup } from "../shared/prompt";
import { proposeLink } from "./links";
import type { DreamAnswer } from "./prompt";
import { type ShownSource, type ShownSources, verifyCitation } from "./shown";

type Pattern = NonNullable<DreamAnswer["patterns"]>[number];

const CONSUMER = "Planning work where this may recur";
const STATEMENT_CHARACTERS = 400;

/** Gives the journal's lines, and the proposals. */
export async function proposePatterns(
  { patterns = [] }: DreamAnswer,
  exhibits: ShownSources,
  context: PhaseContext,
): Promise<{ lines: string[]; ids: string[] }> {
  const lines: string[] = [];
  const ids: string[] = [];
  for (const pattern of patterns) {
    const statement = oneLine(pattern.statement);
    const evidence = await occasionsOf(pattern, exhibits);
    const known = exhibits.get(pattern.known);
    const isKnown = known?.kind === "note";
    const fault = faultOf(pattern, evidence, exhibits, context);
    if (fault) {
      const source = evidence[0]?.source ?? exhibits.get(pattern.cites[0]?.source ?? "")?.source ?? "dream";
      context.leaveOut({ source, text: statement, reason: fault });
      continue;
    }
    const id = isKnown
      ? await linkToKnown(known, statement, evidence, context)
      : await proposeNew(pattern.title, statement, evidence, context);
    if (!id) continue;
    ids.push(id);
    lines.push(
      `Pattern in ${counted(evidence.length, "episode")}${isKnown ? `, as in ${known.source}` : ""}: ${statement}`,
    );
  }
  return { lines, ids };
}

/** One verified quotation for each episode. The same words in another place are an echo. */
async function occasionsOf({ cites }: Pattern, exhibits: ShownSources): Promise<Evidence[]> {
  const found: Evidence[] = [];
  for (const cite of cites) {
    const kind = exhibits.get(cite.source)?.kind;
    const verdict = kind === "episode" || kind === "conversation" ? await verifyCitation(exhibits, cite) : undefined;
    if (!verdict || "fault" in verdict) continue;
    const { verified } = verdict;
    const isRepeat = (each: Evidence): boolean =>
      occasionOf(each) === occasionOf(verified) || comparable(each.quote) === comparable(verified.quote);
    if (!found.some(isRepeat)) found.push(verified);
  }
  return found;
}

/** A journal holds the episodes of many days. */
function occasionOf({ source, origin, date }: Evidence): string {
  return origin === "note" ? `${source} ${date}` : source;
}

function faultOf(
  { title, statement }: Pattern,
  evidence: readonly Evidence[],
  exhibits: ShownSources,
  { settings }: PhaseContext,
): string | undefined {
  if (evidence.length < settings.patternEpisodes)
    return `its quotations were found in ${counted(evidence.length, "episode")}, and a pattern takes ${settings.patternEpisodes}`;
  if (!/\p{L}/u.test(title) || !/\p{L}/u.test(statement)) return "it lacks a title or a statement";
  if (statement.length > STATEMENT_CHARACTERS) return "it is too long to be one claim";
  if (hasMarkup(statement)) return "it holds a link or markup";
  const cited = [...exhibits.values()].filter(({ source }) => evidence.some((each) => each.source === source));
  return unsupported(oneLine(statement), {
    quote: evidence.map(({ quote }) => quote).join("\n"),
    title: "",
    context: cited.map(({ title, text }) => `${title}\n${text}`).join("\n"),
    date: undefined,
    inferred: true,
  });
}

async function proposeNew(
  title: string,
  statement: string,
  evidence: readonly Evidence[],
  context: PhaseContext,
): Promise<string | undefined> {
  // `consolidate` promotes what recurs in a journal, and may have done so in this very cycle.
  const promoted = evidence.filter((each) => isInJournal(each.source, context) && context.queue.knows(each));
  if (promoted.length * 2 > evidence.length) return undefined;
  const destination = destinationOf({ title, consumer: CONSUMER }, context);
  return proposeCited(destination, statement, evidence, context);
}

/** A transcript cannot be linked to, so a note that takes claims cites it instead. */
async function linkToKnown(
  known: ShownSource,
  statement: string,
  evidence: readonly Evidence[],
  context: PhaseContext,
): Promise<string | undefined> {
  const note = context.brain.notes.get(known.source);
  if (!note) return undefined;
  const episodes = evidence
    .filter(({ origin }) => origin === "note")
    .map(({ source, date }) => ({ source, day: isInJournal(source, context) ? date : undefined }));
  if (episodes.length > 0) return proposeLink(known, episodes, `Seen again: ${statement}`, [...evidence], context);
  if (known.entry || !canTakeClaims(note)) return undefined;
  return proposeCited(
    { path: note.path, title: note.title, consumer: CONSUMER, existing: true },
    statement,
    evidence,
    context,
  );
}

async function proposeCited(
  destination: Destination,
  statement: string,
  evidence: readonly Evidence[],
  context: PhaseContext,
): Promise<string | undefined> {
  // The same episodes are shown again beside newer ones, and a model may word their pattern differently.
  const isRetold = evidence.every((each) => context.readings.marks("dream", "patterns").includes(placeOf(each)));
  if (isRetold) return undefined;
  const claims = evidence
    .toSorted((a, b) => compareDays(a.date, b.date))
    .map(
      (each, index): Claim => ({
        text: statement,
        evidence: each,
        inferred: true,
        ...(index > 0 && { label: "Seen again" }),
      }),
    );
  const draft = noteDraft(context, destination, claims, { how: "which together show a pattern", stamp: false });
  const { id, status } = await context.propose({ ...draft, about: "pattern", title: `Pattern: ${destination.title}` });
  if (status !== "queued") return undefined;
  for (const each of evidence) context.readings.record("dream", "patterns", placeOf(each), [id]);
  return id;
}

function isInJournal(source: string, { brain }: PhaseContext): boolean {
  return brain.layout.store?.journal?.paths.includes(source) === true;
}
