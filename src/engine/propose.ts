import { z } from "zod";
import { bodyOf } from "../brain/note";
import { Refusal } from "../brain/refusal";
import { redact } from "../model/redact";
import { destinationOf, noteDraft } from "../phases/knowledge/topics";
import { transcriptPassages } from "../phases/knowledge/transcript-passages";
import type { Claim } from "../review/proposal";
import { readDecisions } from "../review/store/records";
import { type Passage, verifyClaim } from "../review/verify";
import type { QueueItem } from "./api";
import { Desk } from "./desk";
import { Intake } from "./intake";
import type { OpenBrain } from "./open-brain";
import { outsideOf } from "./outside";

const said = z.string().regex(/[\p{L}\p{N}]/u, "must not be empty");
const inputSchema = z.object({
  title: said,
  consumer: said,
  claims: z.array(z.object({ text: said, source: said, quote: said })).min(1),
});

/** Queues a note from a script or an agent. One claim that fails refuses the whole, so that the caller hears of it. */
export async function proposeNote(open: OpenBrain, input: unknown): Promise<QueueItem> {
  const parsed = inputSchema.safeParse(input);
  if (!parsed.success)
    throw new Refusal(
      `The note is not valid. ${parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ")}.`,
    );
  const { title, consumer } = parsed.data;
  open.reload(parsed.data.claims.map(({ source }) => source));
  const claims: Claim[] = [];
  const faults: string[] = [];
  for (const [index, stated] of parsed.data.claims.entries()) {
    const passages = await passagesOf(open, stated.source);
    const verdict = passages ? await verifyClaim(passages, stated) : { fault: "there is no such source" };
    if ("fault" in verdict)
      faults.push(`Claim ${index + 1} (${stated.source}, “${await redact(stated.quote)}”): ${verdict.fault}.`);
    else claims.push(verdict.verified);
  }
  if (faults.length > 0) throw new Refusal(`Nothing was queued.\n${faults.join("\n")}`);

  const { brain } = open;
  const desk = new Desk(open);
  const queue = new Intake(brain, open.read, new Map(desk.pending), readDecisions(open.state));
  const context = { brain, queue, today: open.today() };
  const destination = destinationOf({ title, consumer: brain.resolve(consumer, "")?.path ?? consumer }, context);
  const draft = noteDraft(context, destination, claims, { how: "each quotation verified", stamp: false });
  const verdict = await queue.admit(draft, { phase: "propose", cycle: "" });
  if (verdict.status === "refused") throw new Refusal(`Nothing was queued. ${verdict.reason}.`);
  if (verdict.status === "queued") await open.writing(() => desk.save(verdict.proposal));
  const pending = desk.pending.get(verdict.proposal.id);
  if (!pending)
    throw new Refusal(
      "Nothing was queued. A note with these quotations was rejected, and its sources have not changed.",
    );
  return desk.preview(pending).item;
}

/** A source is a note's path or name, or a transcript's id or full name. */
async function passagesOf(open: OpenBrain, source: string): Promise<Passage[] | undefined> {
  const { brain } = open;
  const note = brain.notes.get(source) ?? brain.resolve(source.replace(/^\[\[|\]\]$/g, ""), "");
  if (note)
    return [{ source: note.path, origin: "note", date: brain.dateOf(note), text: bodyOf(note), context: note.title }];
  const outside = outsideOf(open, new AbortController().signal);
  const id = /^Session transcript (\S+)/.exec(source)?.[1] ?? source;
  const transcript = (await outside.transcripts())?.transcripts.find((each) => each.id === id);
  return transcript && transcriptPassages(transcript, await outside.conversation(transcript));
}
