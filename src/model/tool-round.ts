import { messageOf } from "../base/refusal";
import { describeIssues } from "./answer";
import type { Tool } from "./judge";
import type { ModelMessage, ToolCall } from "./port";
import { redact, wholeCharacters } from "./secrets/redact";

const MOST_CALLS = 8;
const MOST_CHARACTERS = 12_000;
const LAST_ROUND = "\n\n[No more tool calls are allowed. Give your final answer now.]";

/** Answers every call of one reply. A mistake in a call is told to the model, which may try again. */
export async function runToolRound(
  calls: readonly ToolCall[],
  tools: readonly Tool[],
  isLast: boolean,
): Promise<ModelMessage> {
  const results: { id: string; text: string }[] = [];
  for (const [index, call] of calls.entries()) {
    const output = index < MOST_CALLS ? run(call, tools) : `Not run: at most ${MOST_CALLS} tool calls at a time.`;
    // Redacted before it is cut, since half a secret matches no rule.
    const text = wholeCharacters(bounded(await redact(output)));
    results.push({ id: call.id, text: isLast && index === calls.length - 1 ? text + LAST_ROUND : text });
  }
  return { role: "tool", results };
}

function run(call: ToolCall, tools: readonly Tool[]): string {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return `There is no tool "${call.name}". The tools are: ${tools.map(({ name }) => name).join(", ")}.`;
  const input = tool.input.safeParse(call.input);
  if (!input.success) return `Invalid input: ${describeIssues(input.error)}`;
  try {
    return tool.run(input.data) || "(nothing)";
  } catch (error) {
    return `The tool failed: ${messageOf(error)}`;
  }
}

function bounded(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  return `${text.slice(0, MOST_CHARACTERS)}\n[Cut: ${text.length - MOST_CHARACTERS} more characters.]`;
}
