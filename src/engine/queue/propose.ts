/** Knowledge notes that a script, an agent or the person proposes. All are checked as a model's claims are. */
import * as z from "zod";
import { conflictOriginalOf, oneLine, Refusal } from "../../base";
import { isWork } from "../../brain/notes/note";
import type { Passage, Source } from "../../brain/sources";
import { certainAncestorsOf } from "../../brain/tree";
import { widen, withoutBold, withoutLinks, withoutQuoteMarks } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { pageChooser } from "../../phases/knowledge/pages";
import { asTitle, canTakeClaims, destinationOf, noteDraft, READING_PHASES } from "../../phases/knowledge/topics";
import { type Claim, sourcesCitedBy } from "../../review/claims/claim";
import { verifyClaim, verifyQuotation } from "../../review/claims/verify";
import type { Draft } from "../../review/proposal";
import { refuseMissing, sourceNamed } from "../connections/sources";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import type { Quoted } from "../types/queries";
import { type Drafter, request } from "./enqueue";

const said = z.string().regex(/[\p{L}\p{N}]/u, "must not be empty");
const passage = z.object({ source: said, quote: said });
const inputSchema = z.object({
  title: said,
  consumer: said,
  claims: z
    .array(passage.extend({ text: said, inferred: z.boolean().optional(), also: z.array(passage).optional() }))
    .min(1),
});

/** Verifies a script's note, and gives what drafts it. */
export async function verifiedNote(open: OpenBrain, input: unknown): Promise<Drafter> {
  const { title, consumer, claims: stated } = parseNoteInput(input);
  open.reload(stated.flatMap(sourcesNamedBy));
  const claims = await verifyAll(stated, (source) => sourceNamed(open, source));
  const sources = sourcesCitedBy(claims);
  if (new Set(sources.map((source) => open.shared.has({ source }))).size > 1)
    throw new Refusal("Nothing was queued. Claims from private notes need a note of their own.");
  const topic = { title, consumer: open.brain.resolve(consumer, "")?.path ?? consumer };
  return (context) => ({
    ...noteDraft(context, pageChooser(context)(topic, claims), claims, {
      how: "each quotation found in its source",
      stamp: false,
    }),
    joins: READING_PHASES,
  });
}

export function parseNoteInput(input: unknown): z.infer<typeof inputSchema> {
  const parsed = inputSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new Refusal(`The note is not valid. ${faults.join("; ")}.`);
}

function sourcesNamedBy({ source, also = [] }: z.infer<typeof inputSchema>["claims"][number]): string[] {
  return [source, ...also.map((each) => each.source)];
}

/** Refuses all the claims if one fails, and says which. `objection` may give a reason to fail a verified one. */
export async function verifyAll(
  stated: z.infer<typeof inputSchema>["claims"],
  find: (source: string) => Promise<Source | undefined>,
  objection?: (claim: Claim) => string | undefined,
): Promise<Claim[]> {
  const sources = new Map<string, Source | undefined>();
  const claims: Claim[] = [];
  const faults: string[] = [];
  for (const [index, each] of stated.entries()) {
    const names = sourcesNamedBy(each);
    for (const name of names) if (!sources.has(name)) sources.set(name, await find(name));
    const passagesOf = (name: string): readonly Passage[] | undefined => sources.get(name)?.passages;
    const checked = names.some((name) => conflictOriginalOf(sources.get(name)?.name ?? ""))
      ? { fault: "a sync-conflict copy is no source, so cite its original" }
      : sources.get(each.source)
        ? await verifyClaim(passagesOf(each.source) ?? [], each, passagesOf)
        : { fault: "there is no such source" };
    const fault = "fault" in checked ? checked.fault : objection?.(checked.verified);
    if (fault) faults.push(`Claim ${index + 1} (${each.source}, “${await redact(each.quote)}”): ${fault}.`);
    else if ("verified" in checked) claims.push(checked.verified);
  }
  if (faults.length > 0) throw new Refusal(`Nothing was queued.\n${faults.join("\n")}`);
  return claims;
}

/** Queues a passage that the person picked, widened to whole sentences. `topic` is a title, or a knowledge note's path. */
export async function promote(open: OpenBrain, { source, quote }: Quoted, topic: string): Promise<QueueItem> {
  if (!/[\p{L}\p{N}]/u.test(asTitle(topic))) throw new Refusal("A knowledge note needs a title.");
  open.reload([source]);
  const { passages } = (await sourceNamed(open, source)) ?? refuseMissing(source);
  // A selection of one word will do if it occurs only once, since it is widened to its sentence first.
  const [holder, ...others] = passages.filter(({ text }) => text.includes(quote));
  const at = holder && others.length === 0 && holder.text.split(quote).length === 2 ? holder.text.indexOf(quote) : -1;
  const sentence = at < 0 ? undefined : holder?.text.slice(...widen(holder.text, [at, at + quote.length]));
  const checked = await verifyQuotation(passages, sentence ?? quote);
  if ("fault" in checked) throw new Refusal(`This passage of ${source} cannot be promoted: ${checked.fault}.`);
  const evidence = checked.verified;
  const { brain } = open;
  const text = oneLine(withoutBold(withoutQuoteMarks(withoutLinks(evidence.quote, brain.layout.labelFirst))));
  const note = brain.notes.get(source);
  const consumer = (note && isWork(note) ? certainAncestorsOf(brain, source)[0]?.path : undefined) ?? topic;

  return request(open, (context): Draft => {
    const destination = destinationOf({ title: topic, consumer, sources: [source] }, context);
    if (canTakeClaims(brain.notes.get(topic)) && destination.path !== topic)
      throw new Refusal(`${topic} cannot take a passage of ${source}. Choose another note, or give a new title.`);
    // The writer's own words need no restating: the label stands above the quotation.
    const claim = { text, label: "Promoted", evidence };
    const draft = noteDraft(context, destination, [claim], { how: "chosen by you", stamp: false });
    return { ...draft, about: destination.path };
  });
}
