/** Puts the rules that were found before the person, the most repeated first. */

import { bestFirst, clipped, counted, groupBy, hashOf } from "../../base";
import type { Note } from "../../brain/notes/note";
import type { Evidence } from "../../review/claims/claim";
import { type Draft, filesOf } from "../../review/proposal";
import type { PhaseContext } from "../shared/phase";
import type { Homes } from "./homes";
import type { Ledger, Rule, Saying } from "./ledger";
import { sessionsIn } from "./remarks";
import type { Written } from "./written";

/** What the steps of the phase work with. */
export interface Desk {
  readonly context: PhaseContext;
  readonly homes: Homes;
  readonly written: Written;
  readonly ledger: Ledger;
}

const MOST_WAITING = 10;
const MOST_QUOTED = 12;
const LONGEST_LINE = 160;

/** How many more rules may wait. */
export function roomForRules({ queue }: PhaseContext): number {
  return MOST_WAITING - [...queue.pending.values()].filter(({ kind }) => kind === "rule").length;
}

/** Whether its proposal waits, or has been decided. */
export function isOffered({ proposal = "" }: Rule, { context, ledger }: Desk): boolean {
  return context.queue.pending.has(proposal) || ledger.decisionOn(proposal) !== undefined;
}

export async function proposeRules(desk: Desk): Promise<void> {
  const { context, ledger, written, homes } = desk;
  const fresh = ledger.rules.filter((rule) => !isOffered(rule, desk));
  for (const rule of bestFirst(fresh, (each) => sessionsIn(ledger.sayingsOf(each)))) {
    const sayings = ledger.sayingsOf(rule);
    // The decisions outlast the notebook, which a clone does not have.
    const decided = context.queue.decided.some(({ kind, about }) => kind === "rule" && about === hashOf(rule.key));
    if (decided || !sayings[0]) continue;
    const places = (rule.skill?.steps ?? [rule.gist ?? rule.text]).map((text) => notesSaying(text, written));
    const sessions = sayings.map(({ id }) => id);
    if (places.every((notes) => homes.reach(notes, sessions))) {
      const place = places[0]?.find((note) => homes.reach([note], sessions)) ?? places[0]?.[0];
      const reason = `You said it in ${counted(sessionsIn(sayings), "session")}, but ${place?.path} has it already.`;
      context.leaveOut({ source: sayings[0].source, text: rule.text, reason });
    } else if (roomForRules(context) <= 0) return context.next("Propose more rules, once those that wait are decided.");
    else {
      const draft = draftOf(rule, sayings, desk);
      const admission = draft && (await context.propose(draft));
      if (admission && admission.status !== "refused") rule.proposal = admission.id;
    }
  }
}

function notesSaying(text: string, written: Written): Note[] {
  return written.saying(text).map(({ note }) => note);
}

function draftOf(
  { key, text, gist = text, skill }: Rule,
  sayings: readonly Saying[],
  { homes, written }: Desk,
): Draft | undefined {
  const operations = skill
    ? homes.skillOperations(skill.name, text, skill.steps)
    : homes.lineOperations(text, notesSaying(gist, written));
  if (operations.length === 0) return undefined;
  const sessions = sessionsIn(sayings);
  const opposed = skill ? [] : written.opposing(gist);
  const near = skill ? undefined : written.nearest(gist);
  const compare = near ? ` ${near.note.path} has a line like it: “${clipped(near.text, LONGEST_LINE)}”` : "";
  return {
    kind: "rule",
    topic: skill && "skill",
    about: key,
    // The queue then ranks rules by their sessions, above most else.
    worth: 1 - 1 / (sessions + 2),
    title: `${skill ? `Skill ${skill.name}` : "Rule"}: ${text} (${counted(sessions, "session")})`,
    reason: `You said this in ${counted(sessions, "session")}${spanOf(sayings)}. In ${filesOf({ operations }).join(" and ")}, your agents will load it without being told.${compare}`,
    targets: [],
    evidence: evidenceFrom(sayings),
    operations,
    flags: opposed.map((line) => `It contradicts “${line.text}” in ${line.note.path}.`),
  };
}

function spanOf(sayings: readonly Saying[]): string {
  const days = sayings.flatMap(({ date }) => date ?? []);
  if (days.length === 0) return "";
  return days[0] === days.at(-1) ? `, on ${days[0]}` : `, from ${days[0]} to ${days.at(-1)}`;
}

/** One quotation from each of the latest sessions. */
export function evidenceFrom(sayings: readonly Saying[]): Evidence[] {
  return [...groupBy(sayings, ({ session }) => session).values()]
    .slice(-MOST_QUOTED)
    .map(([{ source, id, quote, date, turn }]) => {
      return { source, origin: "transcript", quote, start: 0, date, speaker: "user", session: id, turn };
    });
}
