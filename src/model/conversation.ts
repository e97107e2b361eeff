import * as z from "zod";
import { readAnswer } from "./answer";
import type { Inquiry, Judgement } from "./judge";
import type { ModelMessage, ModelReply, ModelRequest, Tier } from "./port";
import { redact, wholeCharacters } from "./secrets/redact";
import { runToolRound } from "./tool-round";

export type Stopped = Extract<Judgement<never>, { outcome: "stopped" }>;

/** Thinking counts as output, so this is well above the length of any answer. */
const DEFAULT_MAX_TOKENS = 16_000;

/** Takes one inquiry to its answer: the tool rounds, then at most one correction. */
export async function converse<Answer>(
  inquiry: Inquiry<Answer>,
  { tier, maxToolRounds }: { readonly tier: Tier; readonly maxToolRounds: number },
  call: (request: ModelRequest) => Promise<ModelReply | Stopped>,
): Promise<Judgement<Answer>> {
  const tools = maxToolRounds > 0 ? (inquiry.tools ?? []) : [];
  const fixed = {
    tier: inquiry.tier ?? tier,
    system: await redact(inquiry.system),
    tools: tools.map(({ name, description, input }) => ({
      name,
      description,
      input: z.toJSONSchema(input, { io: "input" }),
    })),
    schema: z.toJSONSchema(inquiry.schema, { io: "input" }),
    maxTokens: inquiry.maxTokens ?? DEFAULT_MAX_TOKENS,
  };
  const messages: ModelMessage[] = [{ role: "user", text: wholeCharacters(await redact(inquiry.prompt)) }];
  let roundsLeft = tools.length > 0 ? maxToolRounds : 0;
  let corrected = false;

  for (;;) {
    const reply = await call({ ...fixed, messages: [...messages], mustAnswer: roundsLeft <= 0 });
    if (reply.outcome === "stopped") return reply;
    if (reply.outcome === "failed") return { outcome: "failed", message: reply.message };
    messages.push({ role: "assistant", text: reply.text, toolCalls: reply.toolCalls, raw: reply.raw });

    if (reply.toolCalls.length > 0) {
      if (roundsLeft <= 0) return { outcome: "failed", message: "The model kept calling tools and gave no answer." };
      roundsLeft--;
      messages.push(await runToolRound(reply.toolCalls, tools, roundsLeft <= 0));
      continue;
    }

    const reading = readAnswer(reply.text, inquiry.schema);
    if ("answer" in reading) return { outcome: "answered", answer: reading.answer };
    const problem = await redact(reading.problem);
    if (corrected) return { outcome: "failed", message: `The model's answer was invalid twice: ${problem}.` };
    corrected = true;
    messages.push({
      role: "user",
      text: `Your answer is invalid: ${problem}. Send the whole answer again, as JSON that fits the schema and nothing else.`,
    });
  }
}
