import { fieldNames, type Utterance } from "../formats/format";
import { spoken } from "../formats/injected";
import { asList, asObject, asString, asTime, type Json, textBlocks } from "../input/json";
import { branchTo, type Exported, type ExportFormat } from "./format";

/** Claude.ai: each conversation lists its messages. Newer exports list every branch, and give each message's parent. */
export const claudeAi: ExportFormat = {
  name: "claude-ai",
  fields: fieldNames(
    "uuid created_at updated_at chat_messages current_leaf_message_uuid parent_message_uuid sender content",
  ),
  recognise: ({ chat_messages }) => Array.isArray(chat_messages),
  read,
};

/** The parent of a conversation's first message. */
const NO_MESSAGE = "00000000-0000-4000-8000-000000000000";
/** What older replies hold in their text in place of blocks: thoughts, artifacts, and a stand-in for a tool's call. */
const NOT_PROSE =
  /<(antThinking|antArtifact)\b[\s\S]*?<\/\1>|```\nThis block is not supported on your current device yet\.\n```/g;

function read(conversation: Json): Exported {
  // An export's own order is not always that in which they were written.
  const messages = asList(conversation.chat_messages)
    .map(asObject)
    .sort((a, b) => timeOf(a) - timeOf(b) || 0);
  const places = new Map(messages.map((message, at) => [message, at]));
  const byId = new Map<unknown, Json>(
    messages.flatMap((message) => (message.uuid ? [[message.uuid, message] as const] : [])),
  );
  // Where the parent is not given or is gone, the message follows the one before it.
  const branch = branchTo(byId.get(conversation.current_leaf_message_uuid) ?? messages.at(-1), (message) =>
    message.parent_message_uuid === NO_MESSAGE && message.sender === "human"
      ? undefined
      : (byId.get(message.parent_message_uuid) ?? messages[(places.get(message) ?? 0) - 1]),
  );
  const isTree = messages.some(({ parent_message_uuid }) => byId.has(parent_message_uuid));
  return {
    id: asString(conversation.uuid),
    began: asTime(conversation.created_at),
    changed: asTime(conversation.updated_at),
    said: (isTree ? branch : messages).flatMap(utterances),
  };
}

function timeOf({ created_at }: Json): number {
  return Date.parse(String(created_at));
}

/** A reply holds its tool calls, so it is one utterance for each run of text between them. */
function utterances({ sender, content, text, created_at, uuid }: Json): Utterance[] {
  if (sender !== "human" && sender !== "assistant") return [];
  const time = asTime(created_at);
  const runs: string[][] = [[]];
  // `text` repeats the blocks with the thinking among them, so it serves only where there are none.
  for (const block of asList(content).length > 0 ? asList(content) : [text]) {
    if (asObject(block).type === "tool_use") runs.push([]);
    else runs.at(-1)?.push(...textBlocks(block));
  }
  return runs.flatMap((run, at) => {
    const said =
      sender === "human"
        ? spoken("user", run)
        : spoken(
            "assistant",
            run.map((each) => each.replace(NOT_PROSE, "")),
          );
    return said.text ? [{ ...said, time, anchor: asString(uuid) ?? time, isStep: at < runs.length - 1 }] : [];
  });
}
