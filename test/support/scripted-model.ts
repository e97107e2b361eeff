import type { ModelPort, ModelReply, ModelRequest } from "../../src/model/port";
import type { Reply } from "./loopback";

export interface ScriptedRequest extends ModelRequest {
  /** The first user message. */
  readonly prompt: string;
  /** Every tool result so far, oldest first. */
  readonly toolResults: readonly string[];
}

export interface ScriptedModel extends ModelPort {
  readonly requests: ScriptedRequest[];
}

/** A model in this process, scripted as the loopback server is. It reports no usage unless the reply has some. */
export function scriptedModel(reply: (request: ScriptedRequest) => Reply | Promise<Reply>): ScriptedModel {
  const requests: ScriptedRequest[] = [];
  return {
    label: "a scripted model",
    requests,
    async send(sent, signal) {
      const [first] = sent.messages;
      const request = {
        ...sent,
        prompt: first?.role === "user" ? first.text : "",
        toolResults: sent.messages.flatMap((each) =>
          each.role === "tool" ? each.results.map(({ text }) => text) : [],
        ),
      };
      const number = requests.push(request);
      return toModelReply(await reply(request), number, signal);
    },
  };
}

async function toModelReply(reply: Reply, number: number, signal: AbortSignal): Promise<ModelReply> {
  if ("hang" in reply) {
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
    return { outcome: "failed", message: "The call was cancelled.", permanent: false };
  }
  if ("status" in reply) {
    return { outcome: "failed", message: reply.message, permanent: [401, 402, 403, 404].includes(reply.status) };
  }
  const tokens = {
    inputTokens: (reply.usage?.input ?? 0) + (reply.usage?.cached ?? 0),
    outputTokens: reply.usage?.output ?? 0,
    cachedTokens: reply.usage?.cached ?? 0,
  };
  if ("answer" in reply) return { outcome: "replied", text: JSON.stringify(reply.answer), toolCalls: [], tokens };
  if ("toolCalls" in reply) {
    const toolCalls = reply.toolCalls.map((call, index) => ({ id: `toolu_${number}_${index}`, ...call }));
    return { outcome: "replied", text: "", toolCalls, tokens };
  }
  const { text, stopReason = "end_turn" } = reply;
  if (stopReason === "end_turn") return { outcome: "replied", text, toolCalls: [], tokens };
  const causes = { max_tokens: "cut-off", refusal: "refused", model_context_window_exceeded: "too-long" } as const;
  const cause = causes[stopReason as keyof typeof causes];
  return { outcome: "failed", message: `The model stopped: ${stopReason}.`, permanent: false, cause, tokens };
}
