import { basename } from "node:path";
import { titleOf } from "../../markdown";
import { asObject, asString, asTime, isObject, type Json, textBlocks } from "../input/json";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spokenText } from "./injected";

/** Codex CLI: a log of items in envelopes, or of bare items in early versions. */
export const codex: JsonFormat = {
  name: "codex",
  fields: fieldNames("timestamp created_at payload id cwd source role content message num_turns record_type"),
  recognise,
  reader,
};

const ENVELOPES: ReadonlySet<unknown> = new Set(["session_meta", "response_item", "event_msg", "turn_context"]);
const REQUEST_HEADING = "## My request for Codex:";

function recognise(head: readonly Json[], file: string): SessionHeader | undefined {
  const isOwn = (record: Json): boolean =>
    (ENVELOPES.has(record.type) && isObject(record.payload)) ||
    record.record_type === "state" ||
    (typeof record.role === "string" && (record.type === "message" || "created_at" in record));
  if (!head.some(isOwn)) return undefined;
  const bareHeader = head[0] && "instructions" in head[0] ? head[0] : undefined;
  const meta = asObject(head.find((record) => record.type === "session_meta")?.payload ?? bareHeader);
  const id = asString(meta.id);
  const revert = /^rollout-.*_([\da-f-]{36})\./.exec(basename(file))?.[1];
  return {
    id: id && revert ? `${id}_${revert}` : id,
    began: [meta, ...head].map((record) => asTime(record.timestamp ?? record.created_at)).find(Boolean),
    workingFolder: asString(meta.cwd),
    ignored: "subagent" in asObject(meta.source),
  };
}

/** A fork stamps the copied items with its own time, so these utterances have no anchor. */
function reader(): RecordReader {
  const items: Utterance[] = [];
  // Events repeat the items, and stand in for them only in a log that has none.
  const events: Utterance[] = [];

  function add(record: Json): void {
    const item = isObject(record.payload) ? record.payload : record;
    const time = asTime(record.timestamp ?? record.created_at);
    if (record.type === "event_msg") {
      if (item.type === "thread_rolled_back") for (const said of [items, events]) rollBack(said, item.num_turns);
      if (items.length > 0) return;
      if (item.type === "user_message") say(events, "user", item.message, time);
      if (item.type === "agent_message") say(events, "assistant", item.message, time);
    } else if ((item === record || record.type === "response_item") && (item.type ?? "message") === "message") {
      say(items, item.role, item.content ?? item.message, time);
    }
  }

  return { add, finish: () => (items.length > 0 ? items : events) };
}

function say(said: Utterance[], speaker: unknown, content: unknown, time: string | undefined): void {
  if (speaker !== "user" && speaker !== "assistant") return;
  const blocks = textBlocks(content);
  const text = spokenText(speaker, speaker === "user" ? blocks.map(withoutEditorContext) : blocks);
  if (text) said.push({ speaker, text, time });
}

function withoutEditorContext(text: string): string {
  const request = text.lastIndexOf(REQUEST_HEADING);
  return request >= 0 && titleOf(text) !== undefined ? text.slice(request + REQUEST_HEADING.length) : text;
}

function rollBack(said: Utterance[], prompts: unknown): void {
  let left = typeof prompts === "number" ? prompts : 0;
  while (left > 0 && said.length > 0) if (said.pop()?.speaker === "user") left--;
}
