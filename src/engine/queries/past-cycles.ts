/** What earlier cycles did, from their records and journals. */

import * as z from "zod";
import { Refusal } from "../../base";
import { quotationsOf } from "../../review/claims/claim";
import { claimsOf, type Proposal } from "../../review/proposal";
import { STATE_FOLDER } from "../../review/state/boundary";
import { journalPages } from "../../review/state/journal-pages";
import { readCycles, readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { StandingQueue } from "../queue/standing";
import type { CycleSummary, LastRun, SourceAccount } from "../types/queries";

const journalSchema = z.object({
  id: z.string(),
  model: z.string().nullable(),
  read: z.array(z.object({ source: z.string() })),
  leftOut: z.array(z.object({ source: z.string(), text: z.string(), reason: z.string() })),
});

/** An id comes from a shared file, and becomes part of a path. */
const CYCLE_ID = /^[\w-]+$/;

export function cycles({ state }: OpenBrain): CycleSummary[] {
  const pageOf = journalPages(state);
  return readCycles(state)
    .reverse()
    .map(({ id, at, succeeded, before, projected }) => {
      const page = CYCLE_ID.test(id) ? pageOf(id) : undefined;
      const journal = page && `${STATE_FOLDER}/${page}`;
      return { id, at, succeeded, before, projected, journal };
    });
}

const outcomeSchema = z.object({
  id: z.string(),
  model: z.string().nullable(),
  proposed: z.number(),
  cancelled: z.boolean(),
  isNarrowed: z.boolean().optional(),
  before: z.record(z.string(), z.number().nullable()),
  projected: z.record(z.string(), z.number().nullable()),
  phases: z.array(z.object({ name: z.string(), status: z.string(), reason: z.string() })),
});

export type LastOutcome = z.infer<typeof outcomeSchema>;

/** How the last cycle on this machine went. */
export function lastOutcome(open: OpenBrain): LastOutcome | undefined {
  const last = cycles(open).find(({ journal }) => journal !== undefined);
  return last && outcomeOf(last.id, open);
}

/** The last cycle on this machine in which one of these phases did its work. */
export function lastOutcomeOf(phases: readonly string[], open: OpenBrain): LastOutcome | undefined {
  for (const { id } of cycles(open).filter(({ journal }) => journal !== undefined)) {
    const outcome = outcomeOf(id, open);
    if (outcome?.phases.some(({ name, status }) => status === "done" && phases.includes(name))) return outcome;
  }
  return undefined;
}

function outcomeOf(cycle: string, { state }: OpenBrain): LastOutcome | undefined {
  return state.withoutWriting().read(`local/journal/${cycle}.json`, outcomeSchema);
}

export function lastRun(open: OpenBrain): LastRun | undefined {
  const last = cycles(open).find(({ journal }) => journal !== undefined);
  const journal = last && open.state.read(`local/journal/${last.id}.json`, journalSchema);
  return journal && { id: journal.id, model: journal.model };
}

/** The sources with most left out come first. */
export function accountOf(open: OpenBrain, cycle: string): SourceAccount[] {
  const { state, brain } = open;
  const journal = CYCLE_ID.test(cycle) ? state.read(`local/journal/${cycle}.json`, journalSchema) : undefined;
  if (!journal) throw new Refusal(`This machine has no journal of the cycle ${cycle}.`);
  type Used = SourceAccount["used"][number];
  const accounts = new Map<string, { used: Used[]; leftOut: SourceAccount["leftOut"][number][] }>();
  const of = (source: string): NonNullable<ReturnType<typeof accounts.get>> => {
    const account = accounts.get(source) ?? { used: [], leftOut: [] };
    accounts.set(source, account);
    return account;
  };
  const count = (proposal: Proposal, state: Used["state"]): void => {
    if (proposal.cycle !== cycle) return;
    for (const claim of claimsOf(proposal))
      for (const evidence of quotationsOf(claim).filter(
        (each, at, all) => at === all.findIndex(({ source }) => source === each.source),
      ))
        of(evidence.source).used.push({ text: claim.text, evidence, state });
    for (const { evidence } of proposal.dropped)
      of(evidence.source).leftOut.push({ text: evidence.quote, reason: "you dropped it" });
  };
  for (const { source } of journal.read) of(source);
  for (const { source, text, reason } of journal.leftOut) of(source).leftOut.push({ text, reason });
  for (const proposal of new StandingQueue(open).pending.values()) count(proposal, "pending");
  for (const { proposal, verdict } of readHistory(state)) count(proposal, verdict);
  return [...accounts]
    .map(([source, account]) => ({ source, title: brain.notes.get(source)?.title ?? source, ...account }))
    .sort((a, b) => b.leftOut.length - a.leftOut.length || b.source.localeCompare(a.source));
}
