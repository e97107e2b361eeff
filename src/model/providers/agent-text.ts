/** An agent's program takes one text and gives one back. Here a whole conversation, with its tools, becomes such texts. */
import * as z from "zod";
import { readAnswer } from "../answer";
import { withClosedSchemas } from "../json-schema";
import type { ModelMessage, ModelReply, ModelRequest, TokenCounts } from "../port";
import { withAnswerForm } from "./endpoint";

const toolCalls = z.object({ toolCalls: z.array(z.object({ name: z.string(), input: z.unknown() })).min(1) });

/** The instructions, with how to call a tool and the form of the answer. It is Sleep Cycle that runs the tools. */
export function instructionsOf(full: ModelRequest): string {
  const request = withClosedSchemas(full);
  if (request.tools.length === 0 || request.mustAnswer) return withAnswerForm(request);
  const system = [
    request.system,
    "",
    'To use tools before you answer, reply with only {"toolCalls":[{"name":"…","input":{…}}]}. The tools are:',
    ...request.tools.map(
      ({ name, description, input }) => `- ${name}: ${description} Its input has: ${JSON.stringify(input.properties)}`,
    ),
  ].join("\n");
  return withAnswerForm({ ...request, system });
}

/** The conversation so far. No session is saved, so each call is told all of it. */
export function promptOf({ messages }: ModelRequest): string {
  return messages.map(textOf).join("\n\n");
}

function textOf(message: ModelMessage): string {
  if (message.role === "user") return message.text;
  if (message.role === "assistant") return `<your-earlier-reply>\n${message.text}\n</your-earlier-reply>`;
  return message.results.map(({ text }) => `<tool-result>\n${text}\n</tool-result>`).join("\n");
}

export function replyOf(text: string, { tools }: ModelRequest, tokens: TokenCounts): ModelReply {
  const reading = tools.length > 0 ? readAnswer(text, toolCalls) : undefined;
  const calls = reading && "answer" in reading ? reading.answer.toolCalls : [];
  return { outcome: "replied", text, toolCalls: calls.map((call, at) => ({ ...call, id: `call_${at}` })), tokens };
}
