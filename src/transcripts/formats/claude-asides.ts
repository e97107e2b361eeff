import { asList, asObject, asString, asTime, isObject, type Json, textBlocks } from "../input/json";
import { answered, type Place, typed } from "./answers";
import type { Utterance } from "./format";

const QUESTION_TOOL = "AskUserQuestion";
const REFUSAL =
  /^The user doesn't want to proceed with this tool use\.[^\n]{0,200}?(?:the user said|reason for the rejection):([\s\S]*)/;
/** What Claude Code itself writes in the place of a reason, or after one. */
const NO_REASON =
  /^\s*The user (?:wants to clarify|has indicated they)[\s\S]*|\n\nNote: The user's next message[\s\S]*/;
const QUOTED_ANSWER = /"([^\n]{1,2000}?)"="([\s\S]*?)"(?=, "|\. You can now|\.?$| user notes:| selected preview:)/g;
/** The built-in commands that take a request, and the words that only control them. */
const REQUEST_COMMAND = /^\/(?:goal|plan) (?!(?:clear|stop|off|reset|none|cancel|pause|resume|open)$)/;

/** Finds the person's words in the records where Claude Code keeps them as a tool's result or a built-in command. */
export class ClaudeAsides {
  /** The name of the tool in each call that has no result yet. */
  private readonly calls = new Map<unknown, string>();

  of(record: Json): Utterance[] {
    const time = asTime(record.timestamp);
    const content = record.type === "system" ? record.content : asObject(record.message).content;
    const blocks = asList(content).map(asObject);
    if (record.type === "assistant") {
      for (const { type, id, name } of blocks) if (type === "tool_use") this.calls.set(id, String(name));
      return [];
    }
    const commands = textBlocks(content)
      .filter((text) => text.startsWith("<command-name>"))
      .map(commandLine)
      .filter((line) => REQUEST_COMMAND.test(line));
    return [
      ...commands.flatMap((line) => typed(line, { id: time, time })),
      ...blocks.flatMap((block) => this.inResult(block, record, { id: block.tool_use_id, time })),
    ];
  }

  private inResult(block: Json, { toolUseResult, toolDenialKind }: Json, place: Place): Utterance[] {
    const tool = this.calls.get(place.id);
    if (block.type !== "tool_result" || tool === undefined) return [];
    this.calls.delete(place.id);
    const text = textBlocks(block.content).join("\n");
    if (block.is_error !== true) return tool === QUESTION_TOOL ? answersIn(text, asObject(toolUseResult), place) : [];
    // A tool that ran leaves its result as an object. An MCP server words its own errors, so it could write a refusal.
    const denial = asString(toolDenialKind);
    const isRefusal = denial ? denial.startsWith("user") : !isObject(toolUseResult) && !tool.startsWith("mcp__");
    return isRefusal ? typed(REFUSAL.exec(text)?.[1]?.replace(NO_REASON, ""), place) : [];
  }
}

/** The answers are recorded by question beside the result, except in logs that have only the result's text. */
function answersIn(text: string, { answers, annotations }: Json, place: Place): Utterance[] {
  const pairs = isObject(answers)
    ? Object.entries(answers)
    : Array.from(text.matchAll(QUOTED_ANSWER), ([, ...pair]) => pair);
  return pairs.flatMap(([question = "", answer]) => {
    const { notes } = asObject(asObject(annotations)[question]);
    return answered(question, [...new Set([answer, notes].flat())], place);
  });
}

/** A command as it was typed, from the tags in which it is recorded. */
export function commandLine(text: string): string {
  const inside = (tag: string): string => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0]?.trim() ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}
