import { asList, asObject, asString, asTime, type Json, parsedObject, textBlocks } from "../input/json";
import { answered, typed } from "./answers";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spoken } from "./injected";

/** Gemini CLI: one object with all the messages, or a log of changes to that object. */
export const gemini: JsonFormat = {
  name: "gemini",
  fields:
    fieldNames(`sessionId projectHash startTime start_time kind messages history id timestamp ts role content displayContent
    parts $set $rewindTo toolCalls name args questions question result functionResponse response output`),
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
    folderHash: asString(header.projectHash),
    ignored: header.kind === "subagent" ? "program" : undefined,
  };
}

function isOwnMessage(message: Json): boolean {
  return message.type === "gemini" || ("role" in message && "parts" in message);
}

function reader(): RecordReader {
  // Messages that say nothing stay too, since a rewind may name one.
  const messages = new Map<unknown, (Utterance | undefined)[]>();

  function put(message: Json): void {
    messages.set(asString(message.id) ?? Symbol(), [
      utterance(message),
      ...asList(message.toolCalls).map(asObject).flatMap(asidesIn),
    ]);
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

  return { add, finish: () => [...messages.values()].flat().filter((said) => said !== undefined) };
}

function utterance(message: Json): Utterance | undefined {
  const role = message.type ?? message.role;
  if (role !== "user" && role !== "gemini" && role !== "model") return undefined;
  const speaker = role === "user" ? "user" : "assistant";
  const blocks = textBlocks(message.displayContent || (message.content ?? message.parts));
  const { text, hadAdditions } = spoken(speaker, speaker === "user" ? beforeReferencedFiles(blocks) : blocks);
  // A path is no command: "/etc/hosts is wrong" stays.
  if (!text || (speaker === "user" && /^(\/[\w:-]*(\s|$)|\?|System: Please continue)/.test(text))) return undefined;
  const time = asTime(message.timestamp ?? message.ts);
  return { speaker, text, time, anchor: time, hadAdditions, isStep: asList(message.toolCalls).length > 0 };
}

/** The person's answers, and their reason for rejecting a plan, are the output of two built-in tools. */
function asidesIn({ id, name, args, result, timestamp }: Json): Utterance[] {
  const place = { id, time: asTime(timestamp) };
  const { output } = asObject(asObject(asObject([result].flat()[0]).functionResponse).response);
  if (name === "exit_plan_mode")
    return typed(
      /^Plan rejected\. User feedback: ([\s\S]*?)(?:\n\nThe plan is stored at|$)/.exec(String(output))?.[1],
      place,
    );
  if (name !== "ask_user") return [];
  const answers = asObject(parsedObject(output).answers);
  return asList(asObject(args).questions).flatMap((each, at) =>
    answered(asObject(each).question, [answers[at]], place),
  );
}

/** An `@file` in a prompt appends that file's content. */
function beforeReferencedFiles(blocks: readonly string[]): string[] {
  return blocks.join("\n").split("--- Content from referenced files ---", 1);
}
