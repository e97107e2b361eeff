/**
 * What the state holds. Records that go into git quote no source, and each has a file of its own with a unique name, so git
 * merges them without conflicts.
 */
import * as z from "zod";
import { hashOf } from "../../base";
import { automaticSchema, type Decision, decisionSchema, verdictSchema } from "../decision";
import { editSchema } from "../merge-text";
import { type Proposal, proposalSchema } from "../proposal";
import type { State } from "./state";
import { writeSchema } from "./transaction";

const changedFileSchema = writeSchema().omit({ before: true, after: true }).extend({
  /** Hashes of the whole text. An absent one means that there was no such file. */
  before: z.string().optional(),
  after: z.string().optional(),
  /** From after to before. */
  back: editSchema,
});

/** In `local/history/`: a decision with all that it takes to undo it. */
const pastSchema = z.object({
  proposal: proposalSchema,
  verdict: verdictSchema,
  at: z.string(),
  reason: z.string().optional(),
  automatic: automaticSchema.optional(),
  files: z.array(changedFileSchema),
  /** What a rejection would have written, so that its diff can be shown as it was. */
  unwritten: z.array(changedFileSchema.extend({ added: z.array(z.string()) })).optional(),
  /** The question that it settled. */
  question: proposalSchema.optional(),
  /** Its proposal came of a source that has been forgotten, and does not return to the queue. */
  isPurged: z.boolean().optional(),
  /** Its files in `decisions/`. */
  decisions: z.array(z.string().regex(/^decisions\/[\w.-]+\.json$/)),
});
export type PastDecision = z.infer<typeof pastSchema>;
/** With the name of its file. */
export type StoredDecision = PastDecision & { readonly name: string };

/** A source that a model has read. It counts as read only while each of `proposals` is pending or decided. */
const readingSchema = z.object({
  /** What read it: a phase, or one job of a phase. */
  by: z.string(),
  source: z.string(),
  /** The source as it was: a hash, or how far a transcript was read. */
  mark: z.string(),
  proposals: z.array(z.string()),
});
export type Reading = z.infer<typeof readingSchema>;

/** In `cycles/`: what one cycle measured and read. */
export const cycleSchema = z.object({
  id: z.string(),
  at: z.string(),
  /** Orders cycles where the clock does not. */
  sequence: z.number().int(),
  succeeded: z.boolean(),
  before: z.record(z.string(), z.number().nullable()),
  projected: z.record(z.string(), z.number().nullable()),
  readings: z.array(readingSchema),
  next: z.array(z.string()),
  /** Short hashes, separated by spaces, of the transcripts or episodes that no earlier success had seen. */
  seen: z.string().optional(),
});
export type CycleRecord = z.infer<typeof cycleSchema>;

/** How a cycle's `seen` spells a name. */
export function seenMark(name: string): string {
  return hashOf(name).slice(0, 10);
}

/** What an agent has answered in a cycle that it has not finished. */
export const AGENT_CYCLE = "local/agent-cycle.json";
export const QUEUE_FOLDER = "local/queue";

export function queueFile(id: string): string {
  return `${QUEUE_FOLDER}/${id}.json`;
}

export function readQueue(state: State): Map<string, Proposal> {
  const queue = new Map<string, Proposal>();
  for (const [name, proposal] of state.readEach(QUEUE_FOLDER, proposalSchema)) {
    if (name === queueFile(proposal.id)) queue.set(proposal.id, proposal);
    else state.setAside(name, `it holds ${proposal.id}`);
  }
  return queue;
}

/** In `local/decisions/`: a decision on something private, or the copy of a shared one that has the typed reason. */
export const localDecisionSchema = decisionSchema.extend({ isCopy: z.boolean().optional() });

const undoneSchema = z.object({ decisions: z.array(z.string()) });

/** In `undone/`: the names of decisions that were taken back. A pack, here or on another clone, may still hold them. */
function undoneIn(state: State): Set<string> {
  return new Set(state.readAll("undone", undoneSchema).flatMap(({ decisions }) => decisions));
}

/** The names of the shared decisions that stand. */
export function sharedDecisionNames(state: State): string[] {
  const undone = undoneIn(state);
  return state.list("decisions").filter((name) => !undone.has(name));
}

/** The shared decisions that stand, by their names. */
export function readSharedDecisions(state: State): Map<string, Decision> {
  const all = state.readEach("decisions", decisionSchema);
  for (const name of undoneIn(state)) all.delete(name);
  return all;
}

export function readDecisions(state: State): Decision[] {
  const all = readSharedDecisions(state);
  for (const [local, { isCopy, ...decision }] of state.readEach("local/decisions", localDecisionSchema)) {
    const name = local.slice("local/".length);
    // A shared decision that has gone was undone elsewhere, and its copy goes with it.
    if (!isCopy || all.has(name)) all.set(name, decision);
  }
  return [...all.values()];
}

/** In `asked/`: questions that a pull request has listed, so that the next one does not. */
export function readAsked(state: State): Decision[] {
  return state.readAll("asked", decisionSchema);
}

const overruledSchema = z.object({ id: z.string(), at: z.string(), by: automaticSchema });

/** In `overruled/`: automatic acceptances that the person undid. */
export function readOverruled(state: State): z.infer<typeof overruledSchema>[] {
  return state.readAll("overruled", overruledSchema);
}

/** Oldest first, with those on pull requests' branches. A merged pull request brings a copy, which counts once. */
export function readCycles(state: State, onBranches: readonly CycleRecord[] = []): CycleRecord[] {
  const stored = ["cycles", "local/cycles"].flatMap((folder) => state.readAll(folder, cycleSchema));
  const byId = new Map([...onBranches, ...stored].map((cycle) => [cycle.id, cycle]));
  return [...byId.values()].sort(oldestFirst);
}

export function oldestFirst(a: CycleRecord, b: CycleRecord): number {
  return a.sequence - b.sequence || a.at.localeCompare(b.at);
}

/** Oldest first. */
export function readHistory(state: State): StoredDecision[] {
  return Array.from(state.readEach("local/history", pastSchema), ([name, past]) => ({ ...past, name }));
}

/** By the id of each proposal that was decided on this machine, its latest file. No file is opened. */
export function historyIds(state: State): Map<string, string> {
  return new Map(state.list("local/history").map((name) => [name.replace(/^local\/history\/\d+-|\.json$/g, ""), name]));
}

export function readPast(state: State, name: string): PastDecision | undefined {
  return state.read(name, pastSchema);
}

export function nextHistoryFile(state: State, id: string): string {
  const last = Number.parseInt(state.list("local/history").at(-1)?.slice("local/history/".length) ?? "", 10) || 0;
  return `local/history/${String(last + 1).padStart(8, "0")}-${id}.json`;
}
