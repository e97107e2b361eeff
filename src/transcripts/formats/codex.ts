import { basename } from "node:path";
import { titleOf } from "../../markdown";
import { asList, asObject, asString, asTime, isObject, type Json, parsedObject, textBlocks } from "../input/json";
import { answered, typed } from "./answers";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spoken } from "./injected";

/** Codex CLI: a log of items in envelopes, or of bare items in early versions. */
export const codex: JsonFormat = {
  name: "codex",
  fields: fieldNames(`timestamp created_at payload id cwd source originator thread_source role content message
    num_turns record_type name call_id arguments output goal objective`),
  recognise,
  reader,
};

const ENVELOPES: ReadonlySet<unknown> = new Set(["session_meta", "response_item", "event_msg", "turn_context"]);
const PROGRAM = /^(?:exec|mcp|subagent|internal|automation|memory_consolidation|codex_exec|codex_sdk\w*)$/;
const TOOL_CALL = /_call$/;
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
    ignored: wasRunByProgram(meta) ? "program" : undefined,
  };
}

/** `codex exec`, the SDK and the MCP server, and what Codex starts by itself: subagents, automations and its memory. */
function wasRunByProgram({ source, originator, thread_source }: Json): boolean {
  const kinds = [...(isObject(source) ? Object.keys(source) : [source]), originator, thread_source];
  return kinds.some((kind) => PROGRAM.test(asString(kind) ?? ""));
}

/** Gives a way to find the person's answers and goals, which are recorded as a tool's output and as events. */
function asideFinder(): (item: Json, time: string | undefined) => Utterance[] {
  const questions = new Map<unknown, Json[]>();
  // An event repeats the goal whenever its status changes, and the model can set a goal too.
  const goals = new Set<unknown>();
  return ({ type, name, call_id: id, arguments: input, output, goal }, time): Utterance[] => {
    if (type === "function_call" && name === "request_user_input")
      questions.set(id, asList(parsedObject(input).questions).map(asObject));
    if (type === "function_call" && name === "create_goal") goals.add(asString(parsedObject(input).objective)?.trim());
    if (type === "thread_goal_updated") {
      const objective = asString(asObject(goal).objective)?.trim();
      if (!objective || goals.has(objective)) return [];
      goals.add(objective);
      return typed(`/goal ${objective}`, { id: "goal", time });
    }
    const asked = type === "function_call_output" ? questions.get(id) : undefined;
    if (!asked) return [];
    const given = asObject(parsedObject(textBlocks(output).join("")).answers);
    return asked.flatMap((each) => {
      const answers = each.isSecret ? [] : asList(asObject(given[String(each.id)]).answers);
      return answered(
        each.question,
        answers.map((answer) => asString(answer)?.replace(/^user_note: /, "")),
        { id, time },
      );
    });
  };
}

/** A fork stamps the copied items with its own time, so these utterances have no anchor. */
function reader(): RecordReader {
  const items: Utterance[] = [];
  // Events repeat the items, and stand in for them only in a log that has none.
  const events: Utterance[] = [];
  const asidesIn = asideFinder();
  const ended = new Set<Utterance | undefined>();
  const markStep = (said: Utterance[]): void => {
    const last = said.at(-1);
    if (last?.speaker === "assistant" && !ended.has(last)) said[said.length - 1] = { ...last, isStep: true };
  };
  const hasItems = (): boolean => items.some(({ aside }) => !aside);

  function add(record: Json): void {
    const item = isObject(record.payload) ? record.payload : record;
    const time = asTime(record.timestamp ?? record.created_at);
    for (const aside of asidesIn(item, time)) for (const said of [items, events]) said.push(aside);
    if (TOOL_CALL.test(asString(item.type) ?? "")) for (const said of [items, events]) markStep(said);
    if (item.type === "task_complete") for (const said of [items, events]) ended.add(said.at(-1));
    if (record.type === "event_msg") {
      if (item.type === "thread_rolled_back") for (const said of [items, events]) rollBack(said, item.num_turns);
      if (hasItems()) return;
      if (item.type === "user_message") say(events, "user", item.message, time);
      if (item.type === "agent_message") say(events, "assistant", item.message, time);
    } else if ((item === record || record.type === "response_item") && (item.type ?? "message") === "message") {
      say(items, item.role, item.content ?? item.message, time);
    }
  }

  return { add, finish: () => (hasItems() ? items : events) };
}

function say(said: Utterance[], speaker: unknown, content: unknown, time: string | undefined): void {
  if (speaker !== "user" && speaker !== "assistant") return;
  const blocks = textBlocks(content);
  const own = speaker === "user" ? blocks.map(withoutEditorContext) : blocks;
  const { text, hadAdditions } = spoken(speaker, own);
  if (text)
    said.push({ speaker, text, time, hadAdditions: hadAdditions || own.some((each, at) => each !== blocks[at]) });
}

function withoutEditorContext(text: string): string {
  const request = text.lastIndexOf(REQUEST_HEADING);
  return request >= 0 && titleOf(text) !== undefined ? text.slice(request + REQUEST_HEADING.length) : text;
}

function rollBack(said: Utterance[], prompts: unknown): void {
  let left = typeof prompts === "number" ? prompts : 0;
  while (left > 0 && said.length > 0) {
    const last = said.pop();
    if (last?.speaker === "user" && !last.aside) left--;
  }
}
