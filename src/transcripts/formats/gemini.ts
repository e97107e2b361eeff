import { asList, asObject, asString, asTime, type Json, textBlocks } from "../input/json";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spokenText } from "./injected";

/** Gemini CLI: one object with all the messages, or a log of changes to that object. */
export const gemini: JsonFormat = {
  name: "gemini",
  fields: fieldNames(`sessionId startTime start_time kind messages history id timestamp ts role content displayContent
    parts $set $rewindTo`),
  recognise,
  reader,
};

function recognise(head: readonly Json[]): SessionHeader | undefined {
  const header = head.find(
    (record) =>
      ("sessionId" in record && ("projectHash" in record || "startTime" in record)) ||
      asList(record.messages ?? record.history).some((message) => isOwnMessage(asObject(message))),
  );
  if (!header) return head.some((record) => record.type === "gemini") ? {} : undefined;
  return {
    id: asString(header.sessionId),
    began: asTime(header.startTime ?? header.start_time),
    ignored: header.kind === "subagent",
  };
}

function isOwnMessage(message: Json): boolean {
  return message.type === "gemini" || ("role" in message && "parts" in message);
}

function reader(): RecordReader {
  // Messages that say nothing stay too, since a rewind may name one.
  const messages = new Map<unknown, Utterance | undefined>();

  function put(message: Json): void {
    messages.set(asString(message.id) ?? Symbol(), utterance(message));
  }

  function replaceAll(list: Json[]): void {
    // Compression swaps the history for a summary. What was said before it still counts.
    const summary = list.findIndex((message) =>
      textBlocks(message.content ?? message.parts).some((text) => text.includes("<state_snapshot>")),
    );
    if (summary < 0) messages.clear();
    for (const [index, message] of list.entries()) {
      const acknowledges = summary >= 0 && index === summary + 1 && /^Got it\./.test(utterance(message)?.text ?? "");
      if (index !== summary && !acknowledges) put(message);
    }
  }

  function add(record: Json): void {
    const list = record.messages ?? record.history ?? asObject(record.$set).messages;
    if (Array.isArray(list)) replaceAll(list.map(asObject));
    else if ("$rewindTo" in record) {
      const ids = [...messages.keys()];
      if (messages.has(record.$rewindTo))
        for (const id of ids.slice(ids.indexOf(record.$rewindTo))) messages.delete(id);
    } else if (record.type) put(record);
  }

  return { add, finish: () => [...messages.values()].filter((said) => said !== undefined) };
}

function utterance(message: Json): Utterance | undefined {
  const role = message.type ?? message.role;
  if (role !== "user" && role !== "gemini" && role !== "model") return undefined;
  const speaker = role === "user" ? "user" : "assistant";
  const blocks = textBlocks(message.displayContent || (message.content ?? message.parts));
  const text = spokenText(speaker, speaker === "user" ? beforeReferencedFiles(blocks) : blocks);
  // A path is no command: "/etc/hosts is wrong" stays.
  if (!text || (speaker === "user" && /^(\/[\w:-]*(\s|$)|\?|System: Please continue)/.test(text))) return undefined;
  const time = asTime(message.timestamp ?? message.ts);
  return { speaker, text, time, anchor: time };
}

/** An `@file` in a prompt appends that file's content. */
function beforeReferencedFiles(blocks: readonly string[]): string[] {
  return blocks.join("\n").split("--- Content from referenced files ---", 1);
}
