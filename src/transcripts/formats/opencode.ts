/** OpenCode's messages, which are alike in each version of its database and in `opencode export`. */
import { asList, asObject, asString, asTime, type Json, textBlocks } from "../input/json";
import { answered, typed } from "./answers";
import type { Utterance } from "./format";
import { spoken } from "./injected";

/** What version 2 writes into a prompt for an attached file. */
const ATTACHMENTS = /^\[Attachment unavailable after migration: .*\]$|^<file name="[^\n]*">\n[\s\S]*\n<\/file>$/gm;
const REFUSAL = /^The user rejected permission to use this specific tool call with the following feedback: ([\s\S]+)/;

export function opencodeUtterances(message: Json, allParts: readonly unknown[]): Utterance[] {
  const { role: speaker } = message;
  // An assistant's `summary` marks a compaction. A prompt's lists the files that changed.
  if ((speaker !== "user" && speaker !== "assistant") || message.summary === true) return [];
  const time = asTime(asObject(message.time).created);
  const parts = allParts.map(asObject);
  const blocks = textBlocks(parts.filter((part) => !part.synthetic && !part.ignored && !isStreaming(part)));
  const said = spoken(speaker, speaker === "user" ? blocks.map((block) => block.replace(ATTACHMENTS, "")) : blocks);
  const tools = parts.filter(({ type }) => type === "tool");
  // A fork gives its messages new ids, and keeps their times.
  const own = said.text ? [{ ...said, time, anchor: time, isStep: tools.length > 0 }] : [];
  return [...own, ...tools.flatMap((tool) => typedInto(tool, time))];
}

function isStreaming({ time }: Json): boolean {
  return asObject(time).start !== undefined && asObject(time).end === undefined;
}

/** The person's answers to the `question` tool, or their reason for refusing a tool. */
function typedInto(tool: Json, time: string | undefined): Utterance[] {
  const { input, metadata, error } = asObject(tool.state);
  const place = { id: tool.callID ?? tool.id, time };
  if ((tool.tool ?? tool.name) !== "question")
    return typed(REFUSAL.exec(asString(error) ?? asString(asObject(error).message) ?? "")?.[1], place);
  const answers = asList(asObject(metadata).answers);
  return asList(asObject(input).questions).flatMap((each, at) =>
    answered(asObject(each).question, asList(answers[at]), place),
  );
}
