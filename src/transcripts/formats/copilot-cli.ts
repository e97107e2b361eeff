import { basename, dirname } from "node:path";
import { asList, asObject, asString, asTime, type Json, parsedObject } from "../input/json";
import { answered, PROGRAM_PROMPT, typed } from "./answers";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spoken } from "./injected";

const fields = fieldNames(`id timestamp agentId data sessionId startTime context cwd detachedFromSpawningParentSessionId
  content source isAutopilotContinuation parentToolCallId phase toolRequests toolCallId name arguments question
  result kind feedback upToEventId eventIds`);

/** GitHub Copilot CLI: a log of events, in which those of subagents stand among the session's own. */
export const copilotCli: JsonFormat = { name: "copilot-cli", fields, recognise, reader };

const EVENTS: ReadonlySet<unknown> = new Set(["session.start", "user.message", "assistant.message"]);
const ANSWER = /^User (?:responded|selected): ([\s\S]+)/;

function recognise(head: readonly Json[], file: string): SessionHeader | undefined {
  const first = head.find(({ type, data }) => EVENTS.has(type) && data);
  if (!first) return undefined;
  const { sessionId, startTime, context, detachedFromSpawningParentSessionId: parent } = asObject(first.data);
  return {
    id: asString(sessionId) ?? (basename(file) === "events.jsonl" ? basename(dirname(file)) : undefined),
    began: asTime(startTime) ?? asTime(first.timestamp),
    workingFolder: asString(asObject(context).cwd),
    ...(asString(parent) && { ignored: "program" }),
  };
}

function reader(): RecordReader {
  let events: { readonly id: unknown; readonly said: readonly Utterance[] }[] = [];
  /** The questions that the assistant has put to the person, by their tool calls. */
  const questions = new Map<unknown, unknown>();

  function saidIn({ type, timestamp }: Json, data: Json): Utterance[] {
    const time = asTime(timestamp);
    const place = { id: data.toolCallId, time };
    const result = asObject(data.result);
    if (type === "tool.execution_complete" && questions.has(data.toolCallId))
      return answered(questions.get(data.toolCallId), [ANSWER.exec(asString(result.content) ?? "")?.[1]], place);
    if (type === "permission.completed" && result.kind === "denied-interactively-by-user")
      return typed(result.feedback, place);
    if (type !== "user.message" && type !== "assistant.message") return [];

    const source = asString(data.source) ?? "user";
    if (source.startsWith("schedule")) return [PROGRAM_PROMPT];
    // A skill's text or a nudge to go on comes in the middle of a reply, which is still said to the person.
    if (source !== "user" || data.isAutopilotContinuation || data.phase === "thinking") return [];
    const calls = asList(data.toolRequests).map(asObject);
    for (const { name, toolCallId, arguments: input } of calls)
      if (name === "ask_user") questions.set(toolCallId, asObject(input).question ?? parsedObject(input).question);
    const said = spoken(type === "user.message" ? "user" : "assistant", [asString(data.content) ?? ""]);
    return said.text ? [{ ...said, time, anchor: time, isStep: calls.length > 0 }] : [];
  }

  function add(record: Json): void {
    const data = asObject(record.data);
    if (record.agentId || data.parentToolCallId) return;
    if (record.type === "session.snapshot_rewind") {
      const from = events.findIndex(({ id }) => id === data.upToEventId);
      const listed = data.eventIds ? new Set(asList(data.eventIds)) : undefined;
      events = events.filter(({ id }, at) => (listed ? !listed.has(id) : from < 0 || at < from));
    } else events.push({ id: record.id, said: saidIn(record, data) });
  }

  return { add, finish: () => events.flatMap(({ said }) => said) };
}
