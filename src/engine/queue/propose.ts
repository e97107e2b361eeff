import * as z from "zod";
import { Refusal } from "../../base/refusal";
import type { Snapshot } from "../../brain/brain";
import { bodyOf } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import { destinationOf, noteDraft } from "../../phases/knowledge/topics";
import type { Outside } from "../../phases/shared/outside";
import type { Claim } from "../../review/claims/claim";
import { type Passage, verifyClaim } from "../../review/claims/verify";
import type { Draft, Proposal } from "../../review/proposal";
import { readDecisions, readQueue } from "../../review/state/records";
import { noteNamed, notePassage, turnsOf } from "../connections/named-sources";
import { outsideOf } from "../connections/outside";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { Intake } from "./intake";
import { StoredQueue } from "./stored-queue";

const said = z.string().regex(/[\p{L}\p{N}]/u, "must not be empty");
const inputSchema = z.object({
  title: said,
  consumer: said,
  claims: z.array(z.object({ text: said, source: said, quote: said, inferred: z.boolean().optional() })).min(1),
});

/** Queues a note from a script. */
export async function proposeNote(open: OpenBrain, input: unknown): Promise<QueueItem> {
  const { title, consumer, claims: stated } = parseNoteInput(input);
  open.reload(stated.map(({ source }) => source));
  const outside = outsideOf(open);
  const claims = await verifyAll(stated, (source) => passagesOf(open.brain, outside, source));
  const context = { brain: open.brain, queue: intakeOf(open), today: open.today() };
  const destination = destinationOf({ title, consumer: open.brain.resolve(consumer, "")?.path ?? consumer }, context);
  const draft = noteDraft(context, destination, claims, { how: "each quotation verified", stamp: false });
  return enqueue(open, draft, { phase: "propose", cycle: "" });
}

export function parseNoteInput(input: unknown): z.infer<typeof inputSchema> {
  const parsed = inputSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new Refusal(`The note is not valid. ${faults.join("; ")}.`);
}

/** One claim that fails refuses the whole, so that the caller hears of it. `objection` may fault a verified one. */
export async function verifyAll(
  stated: z.infer<typeof inputSchema>["claims"],
  find: (source: string) => Promise<Passage[] | undefined>,
  objection?: (claim: Claim) => string | undefined,
): Promise<Claim[]> {
  const sources = new Map<string, Passage[] | undefined>();
  const claims: Claim[] = [];
  const faults: string[] = [];
  for (const [index, each] of stated.entries()) {
    if (!sources.has(each.source)) sources.set(each.source, await find(each.source));
    const passages = sources.get(each.source);
    const verdict = passages ? await verifyClaim(passages, each) : { fault: "there is no such source" };
    const fault = "fault" in verdict ? verdict.fault : objection?.(verdict.verified);
    if (fault) faults.push(`Claim ${index + 1} (${each.source}, “${await redact(each.quote)}”): ${fault}.`);
    else if ("verified" in verdict) claims.push(verdict.verified);
  }
  if (faults.length > 0) throw new Refusal(`Nothing was queued.\n${faults.join("\n")}`);
  return claims;
}

function intakeOf(open: OpenBrain): Intake {
  return new Intake(open.brain, open.read, readQueue(open.state), readDecisions(open.state));
}

/** Takes a draft through the same door as a cycle's. One that is pending already is given back as it is. */
export async function enqueue(
  open: OpenBrain,
  draft: Draft,
  origin: Pick<Proposal, "phase" | "cycle">,
): Promise<QueueItem> {
  const queue = intakeOf(open);
  queue.discardOutdated();
  const verdict = await queue.admit(draft, origin);
  if (verdict.status === "refused") throw new Refusal(`Nothing was queued. ${verdict.reason}.`);
  const stored = new StoredQueue(open);
  if (verdict.status === "queued") await open.writing(() => stored.save(verdict.proposal));
  const pending = queue.pending.get(verdict.proposal.id);
  if (pending) return stored.preview(pending).item;
  const what = draft.kind === "note" ? "A note with these quotations" : `This ${draft.kind}`;
  throw new Refusal(`Nothing was queued. ${what} was rejected, and its sources have not changed.`);
}

async function passagesOf(brain: Snapshot, outside: Outside, source: string): Promise<Passage[] | undefined> {
  const note = noteNamed(brain, source);
  if (note) return [notePassage(brain, note, bodyOf(note))];
  return turnsOf(outside, source);
}
