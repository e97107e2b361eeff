/** Turns the transcripts that the person has agreed to into passages. */
import { hashOf, messageOf } from "../../base";
import { transcriptName } from "../../brain/sources";
import { blanked, hiddenRanges, passagesIn, withRangesReplaced } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { isNarration } from "../../phases/shared/condensing";
import { partsOf, turnsIn } from "../../phases/shared/pieces";
import { pastedRanges } from "../../transcripts/pasted";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { outsideOf } from "../connections/outside";
import { sessionsOf } from "../connections/sessions";
import type { OpenBrain } from "../open/open-brain";
import type { Indexable, PassageRecord, SourceRecord } from "./records";
import { headingOf, shownText } from "./shown-text";
import { withStoredHeads } from "./stored-heads";

export async function indexableSessions(open: OpenBrain, edition: string): Promise<Indexable[]> {
  const outside = outsideOf(open);
  const { transcripts = [] } =
    (await withStoredHeads(open.state, edition, (sniffer) => sessionsOf(open, sniffer))) ?? {};
  return transcripts.map((transcript) => {
    const { file, id, date, project, bytes, modifiedMs } = transcript;
    const read = (): ReturnType<Indexable["read"]> =>
      outside.conversation(transcript).then(
        (conversation) => recordsOf(transcript, conversation, open),
        (error: unknown) => void open.notice(messageOf(error)),
      );
    return { key: hashOf(JSON.stringify([file, id, date, project, bytes, modifiedMs])), read };
  });
}

/** As for a model, the assistant's narration of its steps is left out. So is what was pasted, or written as hidden. */
async function recordsOf(
  transcript: TranscriptFile,
  conversation: Conversation,
  { shared }: OpenBrain,
): Promise<[SourceRecord, PassageRecord[]]> {
  const parts = await partsOf(transcript, conversation, shared);
  const turns = turnsIn(parts.filter((part, at) => !isNarration(part, parts[at + 1])));
  const passages = turns.flatMap(({ redacted = "", speaker, date, turn }) => {
    const pasted = speaker === "user" ? pastedRanges(redacted) : [];
    const said = withRangesReplaced(redacted, [...pasted, ...hiddenRanges(redacted, 0)], blanked);
    return passagesIn(said).map(
      (place): PassageRecord => ({
        text: shownText(said, place),
        kind: "transcript",
        date,
        speaker,
        under: headingOf(said, place),
        turn,
      }),
    );
  });
  const source = {
    name: transcriptName(transcript),
    title: await redact(transcript.project ?? ""),
    date: transcript.date,
  };
  return [source, passages.filter(({ text }) => /[\p{L}\p{N}]/u.test(text))];
}
