import { asList, asObject, asString, asTime, type Json, parsedObject, textBlocks } from "../input/json";
import { PROGRAM_PROMPT } from "./answers";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { isProgramPrompt, spoken, spokenText } from "./injected";
import { SessionTree } from "./tree";

/** OpenClaw, and the pi agent beneath it: a header, then a tree of entries. */
export const openclaw: JsonFormat = {
  name: "openclaw",
  fields: fieldNames(
    "id parentId timestamp cwd message role content model provenance kind targetId appendMode row event_json",
  ),
  recognise,
  reader,
};

/** What the gateway wraps around a person's message. */
const ENVELOPE = [
  /^[^\n]{1,80} \(untrusted[^\n)]{0,40}\):\n```json\n[^`]*```/gm,
  /^Untrusted context \(metadata[\s\S]*/m,
  /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[\s\S]*?(<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$)/g,
  /^System(?: \(untrusted\))?: \[.*$/gm,
  /^\[(?:message_id: .*|Queued messages while agent was busy)\]$/gm,
  /^---\nQueued #\d+.*$/gm,
  /^\[(?:[A-Z][^\n\]]{0,100} )?\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\n\]]{0,20}\] /gm,
];
const DIRECTIVES = /\[\[\s*reply_to[^\]\n]{0,80}\]\]|^\[media attached[^\n]*\]$/gm;
const SCHEDULED_PROMPT =
  /^(Read HEARTBEAT\.md|\[cron:|\[System Message\]|Pre-compaction memory flush|A new session was started via|\/[\w:-]+$)/;
const SILENT_REPLY = /^(NO_REPLY|HEARTBEAT_OK)$/;

/** OpenClaw has a key for each session, which says what started it. */
export const PROGRAM_SESSION_KEY =
  /^(?:agent:[^:]+:)?(?:(?:cron|subagent|hook):|dreaming-)|:(?:heartbeat$|active-memory:)/;

/** A cold archive holds the database's rows, each with an entry as text. */
function entryIn(record: Json): Json {
  return record.kind === "event" ? parsedObject(asObject(record.row).event_json) : record;
}

function recognise(records: readonly Json[]): SessionHeader | undefined {
  const head = records.map(entryIn);
  const header = head.find((record) => record.type === "session" && asString(record.id));
  const message = head.find((record) => record.type === "message" && asString(asObject(record.message).role));
  if (!header && !message) return undefined;
  const prompts = head.filter((record) => asObject(record.message).role === "user");
  const isProgramOnly = prompts.some(isFromProgram) && prompts.every((each) => isFromProgram(each) || !utterance(each));
  return {
    // The person's main session may open with heartbeats too.
    ...(isProgramOnly && { ignored: "program", unless: /"user"/ }),
    id: asString(header?.id),
    began: asTime((header ?? message)?.timestamp),
    workingFolder: asString(header?.cwd),
  };
}

function reader(): RecordReader {
  const tree = new SessionTree();

  function add(record: Json): void {
    if (tree.find(record.id)) return;
    if (record.type === "leaf") {
      // It says where the conversation goes on from, as after a rewind.
      tree.leaf = tree.add(record.id, record.targetId, undefined);
      return;
    }
    const said = record.type === "message" ? utterance(record) : undefined;
    // Bookkeeping entries are sometimes written with no parent in the middle of a session.
    const parent = record.parentId === null && said?.speaker !== "user" ? undefined : record.parentId;
    const node = tree.add(record.id, parent, said);
    if ((record.type === "message" || record.type === "branch_summary") && record.appendMode !== "side")
      tree.leaf = node;
    if (!said && isFromProgram(record)) tree.addAside(PROGRAM_PROMPT);
  }

  return { add: (record) => add(entryIn(record)), finish: () => tree.utterances(() => true) };
}

function utterance(record: Json): Utterance | undefined {
  const { role: speaker, content, model, provenance } = asObject(record.message);
  if (speaker !== "user" && speaker !== "assistant") return undefined;
  if (model === "delivery-mirror" || model === "gateway-injected") return undefined;
  if ((asObject(provenance).kind ?? "external_user") !== "external_user") return undefined;
  const said = spoken(speaker, textBlocks(content));
  const text = withoutGatewayText(speaker, said.text);
  const time = asTime(record.timestamp);
  const isStep = asList(content).some((block) => asObject(block).type === "toolCall");
  return text ? { ...said, text, time, anchor: time, isStep } : undefined;
}

function isFromProgram(record: Json): boolean {
  const { role, content, provenance } = asObject(record.message);
  if (role !== "user") return false;
  return asObject(provenance).kind === "internal_system" || isScheduled(spokenText(role, textBlocks(content)));
}

/** Whether a prompt, inside the gateway's envelope, is a heartbeat, a cron job or the like. */
export function isScheduled(prompt: string): boolean {
  const text = unwrapped("user", prompt);
  return text.startsWith("Read HEARTBEAT.md") || isProgramPrompt(text);
}

function unwrapped(speaker: Utterance["speaker"], message: string): string {
  const patterns = speaker === "user" ? [...ENVELOPE, DIRECTIVES] : [DIRECTIVES];
  return patterns.reduce((rest, pattern) => rest.replace(pattern, ""), message).trim();
}

/** A message without the gateway's envelope and directives. Empty for heartbeats and silent replies. */
export function withoutGatewayText(speaker: Utterance["speaker"], message: string): string {
  const text = unwrapped(speaker, message);
  return (speaker === "user" ? SCHEDULED_PROMPT : SILENT_REPLY).test(text) ? "" : text;
}
