import { fieldNames, type Utterance } from "../formats/format";
import { spoken } from "../formats/injected";
import { asList, asObject, asString, asTime, isObject, type Json, textBlocks } from "../input/json";
import { branchTo, type Exported, type ExportFormat } from "./format";

/** ChatGPT: each conversation has a tree of messages in `mapping`, and names the one that is last in view. */
export const chatgpt: ExportFormat = {
  name: "chatgpt",
  fields:
    fieldNames(`id conversation_id create_time update_time current_node mapping.ids parent message author role recipient
    channel content content_type parts metadata is_visually_hidden_from_conversation is_user_system_message`),
  recognise: ({ mapping }) => isObject(mapping),
  read,
};

/** Other kinds of content are code that was run, thoughts, pages that were read, custom instructions and memories. */
const SPOKEN: ReadonlySet<unknown> = new Set([undefined, "text", "multimodal_text"]);
/** ChatGPT writes its widgets between private-use characters. One for a name shows that name, and a citation no text. */
const ENTITY = /\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue201]*\ue201/g;
const WIDGETS = / ?\ue200[^\ue201]*\ue201|[\ue203-\ue206]|【[^】\n]*†[^】\n]*】/g;

function read(conversation: Json): Exported {
  const nodes = new Map(Object.entries(asObject(conversation.mapping)).map(([id, node]) => [id, asObject(node)]));
  const leaf = nodes.get(String(conversation.current_node)) ?? latestLeaf(nodes);
  const messages = branchTo(leaf, ({ parent }) => nodes.get(String(parent))).map(({ message }) => asObject(message));
  return {
    id:
      asString(conversation.conversation_id) ??
      asString(conversation.id) ??
      asString(messages.find(({ id }) => id)?.id),
    began: asTime(conversation.create_time),
    changed: asTime(conversation.update_time),
    said: messages.flatMap((message, at) => utterance(message, messages[at + 1] ?? {})),
  };
}

function latestLeaf(nodes: ReadonlyMap<string, Json>): Json | undefined {
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const timeOf = ({ message }: Json): number => Number(asObject(message).create_time ?? 0);
  const leaves = [...nodes].flatMap(([id, node]) => (parents.has(id) ? [] : [node]));
  return leaves.sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
}

function isToTool({ recipient }: Json): boolean {
  return (recipient ?? "all") !== "all";
}

function utterance(message: Json, next: Json): Utterance[] {
  const speaker = asObject(message.author).role;
  const { content_type, parts } = asObject(message.content);
  const { is_visually_hidden_from_conversation: isHidden, is_user_system_message: isAdded } = asObject(
    message.metadata,
  );
  if (speaker !== "user" && speaker !== "assistant") return [];
  if (isHidden || isAdded || isToTool(message) || message.channel === "analysis" || !SPOKEN.has(content_type))
    return [];
  // A part is text, a picture, or a recording, whose `text` is what was said aloud.
  const blocks = textBlocks(asList(parts)).map((block) => block.replace(ENTITY, "$1").replace(WIDGETS, ""));
  const said = spoken(speaker, blocks);
  const isStep = speaker === "assistant" && (isToTool(next) || message.channel === "commentary");
  const time = asTime(message.create_time);
  return said.text ? [{ ...said, time, anchor: time ?? asString(message.id), isStep }] : [];
}
