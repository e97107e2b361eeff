import { hashOf } from "../base";
import { jsonFormats } from "./formats";
import { readCursorText } from "./formats/cursor-text";
import type { Reading, Utterance } from "./formats/format";
import { readMarkdown } from "./formats/markdown";
import { HOLDERS } from "./holders";
import { readRecords } from "./input/records";
import { causeOf, readText } from "./input/text";
import { ownWords } from "./own-words";
import type { Conversation, TranscriptFile, Turn } from "./transcript";

/**
 * Streams a transcript and keeps only what was said. Keys are unique within it, and stay as it grows;
 * one disappears only if its turn is rewound, withdrawn or rewritten. Rejects, naming the file, if it cannot be read.
 */
export async function readConversation(
  transcript: Pick<TranscriptFile, "file" | "format" | "held">,
  signal?: AbortSignal,
): Promise<Conversation> {
  signal?.throwIfAborted();
  const { file, held } = transcript;
  try {
    const { said, damagedLines } = await (held
      ? (await HOLDERS[held.in]()).read(file, held.as, signal)
      : readLog(transcript, signal));
    return { ...ownWords(withKeys(said)), damagedLines };
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`Cannot read the transcript ${transcript.file}: ${causeOf(cause)}.`, { cause });
  }
}

/** Reads a file that is one session. */
async function readLog(
  { file, format: name }: Pick<TranscriptFile, "file" | "format">,
  signal?: AbortSignal,
): Promise<Reading> {
  const chunks = readText(file, signal);
  const format = jsonFormats.find((each) => each.name === name);
  if (name === "cursor-text") return { said: await readCursorText(chunks, file), damagedLines: 0 };
  if (!format) return { said: await readMarkdown(chunks), damagedLines: 0 };
  const reader = format.reader(file);
  let records = 0;
  const damagedLines = await readRecords(chunks, format.fields, (record, whole) => {
    // A log's unfinished last line is still being written, so it waits. A file's only object is read as far as it goes.
    if (!whole && records > 0) return;
    records++;
    reader.add(record);
  });
  if (records === 0 && damagedLines > 0) throw new Error("its JSON is damaged, or too large for one record");
  return { said: reader.finish(), damagedLines };
}

/**
 * Gives each turn its key, a hash of its words and its anchor. Without an anchor, the previous turn's key stands in,
 * so a forked session repeats the key and an unrelated session with the same words does not.
 */
function withKeys(said: readonly Utterance[]): (Utterance & Turn)[] {
  const keys = new Set<string>();
  let previous = "";
  return said.flatMap((each) => {
    const key = hashOf(`${each.anchor ?? previous}\n${each.speaker}\n${each.text}`);
    if (!each.aside) previous = key;
    if (keys.has(key) && !each.byProgram) return [];
    keys.add(key);
    return [{ ...each, key }];
  });
}
