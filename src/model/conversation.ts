import * as z from "zod";
import { messageOf } from "../base";
import { describeIssues, isProse, readAnswer } from "./answer";
import { kindOf } from "./failures";
import type { Inquiry, Judgement, Tool } from "./judge";
import type { JsonSchema, ModelMessage, ModelReply, ModelRequest, Tier, ToolCall } from "./port";
import { redact, wholeCharacters } from "./secrets/redact";
import { estimateTokens } from "./spend";

export type Stopped = Extract<Judgement<never>, { outcome: "stopped" }>;

/** Thinking counts as output, so this is well above the length of any answer. */
const DEFAULT_MAX_TOKENS = 16_000;
export const MOST_CALLS = 8;
const MOST_CHARACTERS = 12_000;
/** With fewer tokens to spare, tools would take the room that their results need. */
const ROOM_FOR_TOOLS = 1500;
/** What each result takes beside its text. */
const RESULT_TOKENS = 80;
const LAST_ROUND = "\n\n[No more tool calls are allowed. Give your final answer now.]";

export interface Rules {
  readonly tier: Tier;
  readonly maxToolRounds: number;
  /** How often the model may mend an invalid answer. Once, unless this says otherwise. */
  readonly maxCorrections?: number;
}

/** Takes one inquiry to its answer: the tool rounds, then any correction. */
export async function converse<Answer>(
  inquiry: Inquiry<Answer>,
  { tier, maxToolRounds, maxCorrections = 1 }: Rules,
  call: (request: ModelRequest) => Promise<ModelReply | Stopped>,
  roomBeside: (request: ModelRequest) => number = (): number => Number.POSITIVE_INFINITY,
): Promise<Judgement<Answer>> {
  const hasRoomForTools = roomBeside(plainRequest(inquiry)) >= ROOM_FOR_TOOLS;
  const tools = maxToolRounds > 0 && hasRoomForTools ? (inquiry.tools ?? []) : [];
  const fixed = {
    tier: inquiry.tier ?? tier,
    system: await redact(inquiry.system),
    tools: tools.map(({ name, description, input }) => ({ name, description, input: jsonSchemaOf(input) })),
    schema: jsonSchemaOf(inquiry.schema),
    maxTokens: inquiry.maxTokens ?? DEFAULT_MAX_TOKENS,
  };
  const messages: ModelMessage[] = [{ role: "user", text: wholeCharacters(await redact(inquiry.prompt)) }];
  let roundsLeft = tools.length > 0 ? maxToolRounds : 0;
  let corrections = 0;
  let isAllProse = true;

  for (;;) {
    const reply = await call({ ...fixed, messages: [...messages], mustAnswer: roundsLeft <= 0 });
    if (reply.outcome === "stopped") return reply;
    if (reply.outcome === "failed")
      return { outcome: "failed", message: reply.message, cause: reply.cause, kind: kindOf(reply) };
    messages.push({ role: "assistant", text: reply.text, toolCalls: reply.toolCalls, raw: reply.raw });

    if (reply.toolCalls.length > 0) {
      if (roundsLeft <= 0) return badAnswer("The model kept calling tools and gave no answer");
      const room = roomBeside({ ...fixed, messages });
      roundsLeft = room < ROOM_FOR_TOOLS ? 0 : roundsLeft - 1;
      messages.push(await runToolRound(reply.toolCalls, tools, roundsLeft <= 0, roundsLeft > 0 ? room / 2 : room));
      continue;
    }

    const reading = readAnswer(reply.text, inquiry.schema);
    if ("answer" in reading) return { outcome: "answered", answer: reading.answer };
    const problem = await redact(reading.problem);
    isAllProse &&= isProse(reply.text);
    if (corrections++ >= maxCorrections)
      return { ...badAnswer(`The model's answer was invalid twice: ${problem}`), ...(isAllProse && { isProse: true }) };
    messages.push({
      role: "user",
      text: `Your answer is invalid: ${problem}. Send the whole answer again, as JSON that fits the schema and nothing else.`,
    });
  }
}

function badAnswer(what: string): Judgement<never> {
  return { outcome: "failed", kind: "bad-answer", message: `${what}. If that happens again, choose a stronger model.` };
}

/** An inquiry as a request with no tools, to be measured. */
export function plainRequest(inquiry: Pick<Inquiry<unknown>, "system" | "prompt" | "schema">): ModelRequest {
  const { system, prompt: text, schema } = inquiry;
  const messages = [{ role: "user", text }] as const;
  return { tier: "routine", system, messages, tools: [], schema: jsonSchemaOf(schema), maxTokens: DEFAULT_MAX_TOKENS };
}

function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: "input" });
}

/** Answers every call of one reply, in `room` tokens together. A mistake in a call is told to the model, which may try again. */
async function runToolRound(
  calls: readonly ToolCall[],
  tools: readonly Tool[],
  isLast: boolean,
  room: number,
): Promise<ModelMessage> {
  const results: { id: string; text: string }[] = [];
  for (const [index, call] of calls.entries()) {
    const output = index < MOST_CALLS ? runTool(call, tools) : `Not run: at most ${MOST_CALLS} tool calls at a time.`;
    // Redacted before it is cut, since half a secret matches no rule.
    const text = wholeCharacters(shortened(await redact(output), room / calls.length - RESULT_TOKENS));
    results.push({ id: call.id, text: isLast && index === calls.length - 1 ? text + LAST_ROUND : text });
  }
  return { role: "tool", results };
}

function runTool(call: ToolCall, tools: readonly Tool[]): string {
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

function shortened(text: string, tokens: number): string {
  let most = MOST_CHARACTERS;
  while (most > 0 && estimateTokens(JSON.stringify(text.slice(0, most))) > tokens) most = Math.floor(most * 0.8);
  if (text.length <= most) return text;
  return `${text.slice(0, most)}\n[Cut: ${text.length - most} more characters.]`;
}
