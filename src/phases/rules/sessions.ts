/** Reads what the person typed in all sessions. The notebook keeps it, so that an unchanged transcript is parsed once. */

import * as z from "zod";
import { groupBy, hashOf, messageOf } from "../../base";
import { transcriptName } from "../../brain/sources";
import type { Discovery, TranscriptFile } from "../../transcripts/transcript";
import { type PhaseContext, storedList } from "../shared/phase";
import { partsOf } from "../shared/pieces";
import { stampOf } from "../shared/transcripts";
import { type Message, messageSchema, type Remark, sessionsIn, typedIn } from "./remarks";

export const TYPED_PAGE = "typed-sentences";
/** This many words of a private note in a row are a quotation of it. */
export const QUOTED_WORDS = 4;
/** A message is made from a template if so many of its sentences, this long together, come again in other sessions. */
const TEMPLATE = { sentences: 3, characters: 150 };

/** No two sessions get the same reply of this length by chance. */
const TELLING_REPLY = 80;

const entrySchema = z.object({ source: z.string(), stamp: z.string(), messages: z.array(messageSchema) });

/** Oldest first. A turn that a fork repeats is there once, and nothing is there of a secret or a private note. */
export async function remarksIn(
  transcripts: readonly TranscriptFile[],
  discovery: Discovery,
  context: PhaseContext,
): Promise<Remark[]> {
  const { notebook, signal, shared } = context;
  const stored = new Map(storedList(notebook, TYPED_PAGE, entrySchema).map((entry) => [entry.source, entry]));
  // A session that is only outside this cycle's scope keeps its entry. One that is gone or excluded loses it.
  const inScope = new Set(transcripts);
  const entries = discovery.transcripts.flatMap((each) =>
    inScope.has(each) ? [] : (stored.get(transcriptName(each)) ?? []),
  );
  const sessionOf = new Map<string, string>();
  const remarks: Remark[] = [];
  for (const transcript of transcripts.toReversed()) {
    signal.throwIfAborted();
    const [source, stamp, { id }] = [transcriptName(transcript), stampOf(transcript), transcript];
    const known = stored.get(source);
    const messages = known?.stamp === stamp ? known.messages : await messagesIn(transcript, context);
    if (!messages) continue;
    entries.push(known?.messages === messages ? known : { source, stamp, messages });
    const session = messages.map(({ key }) => sessionOf.get(key)).find(Boolean) ?? id;
    for (const message of messages.filter(({ key }) => !sessionOf.has(key))) {
      sessionOf.set(message.key, session);
      remarks.push(...message.sentences.map((text) => ({ text, message, source, id, session })));
    }
  }
  if (entries.length !== stored.size || entries.some((entry) => entry !== stored.get(entry.source)))
    notebook.set(TYPED_PAGE, entries);
  const isShareable = shared.typedTextTest(QUOTED_WORDS);
  return withoutTemplates(remarks).filter(({ text }) => isShareable(text));
}

/** Nothing where the file cannot be read, which the report then says. */
async function messagesIn(transcript: TranscriptFile, context: PhaseContext): Promise<Message[] | undefined> {
  context.progress(transcript.id);
  try {
    const conversation = await context.outside.conversation(transcript);
    const passages = new Set((await partsOf(transcript, conversation, context.shared)).map(({ passage }) => passage));
    const heard: string[] = [];
    const reply = conversation.turns.find(({ speaker }) => speaker === "assistant");
    return [...passages].flatMap(({ speaker, redacted = "", turn = 0, date }): Message[] => {
      if (speaker !== "user") {
        heard.push(redacted);
        return [];
      }
      const [{ key = "", time } = {}, opens] = [conversation.turns[turn], heard.length === 0];
      // Where a format gives a turn no id, two sessions that open with the same words have the same key. Only a fork
      // also has the same reply or, where that says too little, the same time.
      const mark = reply && reply.text.length >= TELLING_REPLY ? reply.key : time;
      return [{ key: opens ? hashOf(`${key} ${mark}`) : key, turn, date, time, opens, ...typedIn(redacted, heard) }];
    });
  } catch (error) {
    if (!context.signal.aborted) context.remark(messageOf(error));
    return undefined;
  }
}

/** Leaves out the fixed part of a prompt that a script, a snippet or a command fills in. A list of steps stays. */
function withoutTemplates(remarks: readonly Remark[]): Remark[] {
  const copies = groupBy(remarks, ({ text }) => text);
  return [...groupBy(remarks, ({ message }) => message).values()].flatMap((own) => {
    const fixed = own.filter(({ text }) => sessionsIn(copies.get(text) ?? []) > 1);
    const length = fixed.reduce((sum, { text }) => sum + text.length, 0);
    const isLong = fixed.length >= TEMPLATE.sentences && length >= TEMPLATE.characters * (own[0].message.lists ? 2 : 1);
    const castsRole = fixed.length > 1 && /^(?:you are|you're|act as) (?:an?|the)\b/i.test(fixed[0]?.text ?? "");
    return isLong || castsRole ? own.filter((remark) => !fixed.includes(remark)) : own;
  });
}
