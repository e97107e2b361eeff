/**
 * `chat-exports/` reads what a chat service gives for download: a JSON list of conversations, alone or in a ZIP archive.
 * A service is one file, and one entry in `formats.ts`. An export can only be read from its start, so one pass keeps
 * what was said in all of it, compressed, for the readings that follow.
 */
import { stat } from "node:fs/promises";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { HeldSession, Listing, Reading } from "../formats/format";
import type { Json } from "../input/json";
import { readItems } from "../input/records";
import { binaryKindOf, type Chunks, decoded, readText } from "../input/text";
import { EXPORT_FIELDS, exportFormats } from "./formats";

interface Unpacked extends Listing {
  /** Each conversation's utterances as compressed JSON, by its id. */
  readonly said: ReadonlyMap<string, string>;
}

/** In an archive, the lists of conversations. OpenAI's privacy portal puts them into an archive of their own. */
const CONVERSATIONS = /^conversations.*\.(?:json|zip)$/i;
/** How long an export stays in memory after it was last used. */
const KEPT_MS = 5 * 60_000;

const unpacked = new Map<string, { stamp: string; contents: Promise<Unpacked>; timer: NodeJS.Timeout }>();

export async function list(file: string): Promise<Listing> {
  const { sessions, fault } = await contentsOf(file);
  return { sessions, fault };
}

export async function read(file: string, id: string): Promise<Reading> {
  const said = (await contentsOf(file)).said.get(id);
  if (said === undefined) throw new Error(`it no longer holds the conversation ${id}`);
  return { said: JSON.parse(inflateRawSync(Buffer.from(said, "latin1")).toString()), damagedLines: 0 };
}

async function contentsOf(file: string): Promise<Unpacked> {
  const { size, mtimeMs, ctimeMs } = await stat(file);
  const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
  const known = unpacked.get(file);
  clearTimeout(known?.timer);
  const contents = known?.stamp === stamp ? known.contents : unpack(file);
  unpacked.set(file, { stamp, contents, timer: setTimeout(() => unpacked.delete(file), KEPT_MS).unref() });
  return contents;
}

async function unpack(file: string): Promise<Unpacked> {
  const sessions = new Map<string, HeldSession>();
  const texts = new Map<string, string>();
  let lists = 0;
  let isSound = true;

  function add(conversation: Json, whole: boolean): void {
    const format = exportFormats.find(({ recognise }) => recognise(conversation));
    const { id, changed, said = [], ...header } = (whole && format?.read(conversation)) || {};
    if (!format || (!id && said.length > 0)) isSound = false;
    if (!format || !id || said.length === 0) return;
    const text = JSON.stringify(said);
    const modifiedMs = Date.parse(changed ?? said.at(-1)?.time ?? "") || 0;
    if (modifiedMs < (sessions.get(id)?.modifiedMs ?? 0)) return;
    sessions.set(id, { ...header, id, format: format.name, bytes: text.length, modifiedMs });
    // A small buffer would keep zlib's larger one in memory. A string does not.
    texts.set(id, deflateRawSync(text, { level: 1 }).toString("latin1"));
  }

  for await (const chunks of listsIn(file)) {
    lists++;
    if (!(await readItems(chunks, EXPORT_FIELDS, add))) isSound = false;
  }
  if (lists === 0)
    throw new Error("it is a ZIP archive with no conversations.json; unpack any other transcripts first");
  const fault = isSound ? undefined : "some of its conversations are damaged, cut short or in no known format";
  return { sessions: [...sessions.values()], said: texts, fault };
}

async function* listsIn(file: string): AsyncGenerator<Chunks> {
  if ((await binaryKindOf(file)) !== "zip") return yield readText(file);
  const { filesInZip } = await import("../input/zip");
  for await (const bytes of filesInZip(file, (name) => CONVERSATIONS.test(name))) yield decoded(bytes);
}
