import { hashOf } from "../base";
import { opensExport } from "./chat-exports/formats";
import { jsonFormats } from "./formats";
import { recogniseCursorText } from "./formats/cursor-text";
import type { SessionHeader, TranscriptFormat } from "./formats/format";
import { recogniseMarkdown } from "./formats/markdown";
import type { Json } from "./input/json";
import { readRecords } from "./input/records";
import { binaryKindOf, type Head, readHead } from "./input/text";
import type { HolderName } from "./transcript";
import type { FoundFile } from "./walk";

/** A transcript, as far as its head tells. */
export interface Sniffed extends SessionHeader {
  readonly format: TranscriptFormat;
  /** A hash of the head. */
  readonly fingerprint: string;
}

/** Does what `sniff` does, perhaps from memory. */
export type Sniffer = (found: FoundFile) => ReturnType<typeof sniff>;

const SHORT_HEAD = 32_000;
/** Read only where the short head tells nothing, as when a log opens with a pasted image. */
const LONG_HEAD = 8_000_000;
const MARKDOWN_FILE = /\.(md|markdown|mdx)$/i;
const ALL_FIELDS = new Set(jsonFormats.flatMap(({ fields }) => [...fields]));

/**
 * Tells a file's format and session from its first bytes, or else that it holds many sessions. Gives nothing for a file that is plainly no transcript, and
 * rejects with the cause for one that might be but cannot be read.
 */
export async function sniff(file: string): Promise<Sniffed | HolderName | undefined> {
  const binary = await binaryKindOf(file);
  if (binary) return binary === "sqlite" ? "database" : "export";
  let head = await readHead(file, SHORT_HEAD);
  if (head.whole && !head.text.trim()) return undefined;
  if (await opensExport(head.text)) return "export";
  const fingerprint = hashOf(head.text);

  let found = await recognise(head, file);
  // Claude Code may queue a long prompt ahead of the first record that names the folder.
  const lacksFolder = found?.format === "claude-code" && !found.workingFolder;
  const unsure = !found?.began || lacksFolder || found.ignored === "bookkeeping";
  if ((unsure || found?.unless) && !head.whole && /^\s*\{/.test(head.text)) {
    head = await readHead(file, LONG_HEAD);
    if (unsure || found?.unless?.test(head.text)) found = await recognise(head, file);
  }
  // What lies beyond even the long head is judged prompt by prompt, when it is read.
  if (found?.unless && !head.whole) return { ...found, ignored: undefined, fingerprint };
  if (found) return found.ignored === "bookkeeping" ? undefined : { ...found, fingerprint };
  if (MARKDOWN_FILE.test(file)) return undefined;
  throw new Error("it is in no known transcript format, or its start is damaged");
}

async function recognise({ text, whole }: Head, file: string): Promise<Omit<Sniffed, "fingerprint"> | undefined> {
  const cursorText = recogniseCursorText(text);
  if (cursorText) return { ...cursorText, format: "cursor-text" };
  // A conversation may quote JSON records, and a log may open with a damaged line.
  const header = /^\s*\{/.test(text) ? undefined : await recogniseMarkdown(text, whole);
  if (header) return { ...header, format: "markdown" };
  if (MARKDOWN_FILE.test(file) && !/^\s*\{/.test(text)) return undefined;
  const records: Json[] = [];
  await readRecords([text], ALL_FIELDS, (record) => records.push(record));
  for (const format of jsonFormats) {
    const session = format.recognise(records, file);
    if (session) return { ...session, format: format.name };
  }
  return undefined;
}
