/** A passage that the person picked, on its way to a knowledge note. */

import { Refusal } from "../../base/refusal";
import { oneLine } from "../../base/wording";
import { bodyOf, isWork } from "../../brain/notes/note";
import { withoutLinks } from "../../markdown/links";
import { widen } from "../../markdown/quotation";
import { asTitle, canTakeClaims, destinationOf, noteDraft } from "../../phases/knowledge/topics";
import { type Passage, verifyQuotation } from "../../review/claims/verify";
import type { Draft } from "../../review/proposal";
import { transcriptPassages } from "../../transcripts/source";
import { isTranscript, notePassage } from "../connections/named-sources";
import type { OpenBrain } from "../open/open-brain";
import { noteAt, readTranscript } from "../queries/quotations";
import type { QueueItem } from "../types/engine";
import type { NoteName, Quoted } from "../types/queries";
import { request } from "./enqueue";
import type { Intake } from "./intake";

const RANKED = 10;

export function topicsFor(open: OpenBrain, text: string): NoteName[] {
  const { notes } = open.brain;
  const alike = open.index("knowledge").search(text, RANKED);
  const rest = [...notes.values()].filter(canTakeClaims).sort((a, b) => a.title.localeCompare(b.title));
  return [...new Set([...alike.map(({ key }) => notes.get(key)).filter(canTakeClaims), ...rest])].map(
    ({ path, title }) => ({ path, title }),
  );
}

export async function promote(open: OpenBrain, { source, quote }: Quoted, topic: string): Promise<QueueItem> {
  if (!/[\p{L}\p{N}]/u.test(asTitle(topic))) throw new Refusal("A knowledge note needs a title.");
  const passages = await passagesOf(open, source);
  // The person may point with one word, if it stands in one place. It is the sentence that must be long enough.
  const [holder, ...others] = passages.filter(({ text }) => text.includes(quote));
  const at = holder && others.length === 0 && holder.text.split(quote).length === 2 ? holder.text.indexOf(quote) : -1;
  const sentence = at < 0 ? undefined : holder?.text.slice(...widen(holder.text, [at, at + quote.length]));
  const verdict = await verifyQuotation(passages, sentence ?? quote);
  if ("fault" in verdict) throw new Refusal(`This passage of ${source} cannot be promoted: ${verdict.fault}.`);
  const evidence = verdict.verified;
  const { brain } = open;
  const text = oneLine(withoutLinks(evidence.quote, brain.layout.labelFirst).replace(/^\s*>|\*\*/gm, ""));
  const note = brain.notes.get(source);
  const consumer = (note && isWork(note) ? brain.parentOf(source)?.path : undefined) ?? topic;
  return request(open, (queue: Intake): Draft => {
    const context = { brain, queue, today: open.today() };
    const destination = destinationOf({ title: topic, consumer }, context);
    // The writer's own words need no restating: the label stands above the quotation.
    const claim = { text, label: "Promoted", evidence };
    const draft = noteDraft(context, destination, [claim], { how: "chosen by you", stamp: false });
    return { ...draft, about: destination.path };
  });
}

async function passagesOf(open: OpenBrain, source: string): Promise<Passage[]> {
  if (isTranscript(source)) return transcriptPassages(...(await readTranscript(open, source)));
  const note = noteAt(open, source);
  return [notePassage(open.brain, note, bodyOf(note))];
}
