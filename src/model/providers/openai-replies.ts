/** Reads what a server of the Chat Completions API sends back. */
import type { CompletionUsage } from "openai/resources";
import { attempt } from "../../base";
import type { ToolCall } from "../port";

interface WireCall {
  readonly index?: number;
  readonly id?: string;
  readonly function?: { readonly name?: string; readonly arguments?: string };
}

interface WireMessage {
  readonly content?: string | null;
  readonly refusal?: string | null;
  readonly tool_calls?: readonly WireCall[] | null;
}

/** A piece of a reply, or a whole one, as far as servers other than OpenAI's can be relied on to fill it in. */
export interface WireChunk {
  readonly choices?: readonly {
    readonly delta?: WireMessage;
    readonly message?: WireMessage;
    readonly finish_reason?: string | null;
  }[];
  readonly usage?: CompletionUsage | null;
}

/** A reply, as far as it has arrived. */
export interface Completion {
  hasBegun: boolean;
  text: string;
  toolCalls: readonly ToolCall[];
  isRefused: boolean;
  finish?: string;
  usage?: CompletionUsage;
}

export function noCompletion(): Completion {
  return { hasBegun: false, text: "", toolCalls: [], isRefused: false };
}

/** Gathers a stream into `completion`. The SDK's own accumulator throws where a server leaves out a role or an id. */
export async function gather(
  chunks: AsyncIterable<WireChunk> | readonly WireChunk[],
  completion: Completion,
): Promise<void> {
  const calls: { index?: number; id?: string; name: string; json: string }[] = [];
  for await (const { choices, usage } of chunks) {
    const [choice] = choices ?? [];
    const { content, refusal, tool_calls: pieces } = choice?.delta ?? choice?.message ?? {};
    completion.hasBegun = true;
    completion.text += content ?? "";
    completion.isRefused ||= Boolean(refusal);
    completion.finish = choice?.finish_reason || completion.finish;
    completion.usage = usage ?? completion.usage;
    for (const { index, id, function: { name, arguments: json } = {} } of pieces ?? []) {
      // Some servers give every call the index 0, and tell them apart only by their ids.
      const begun = name && index === undefined ? undefined : calls.findLast((call) => call.index === index);
      if (begun && (!id || id === begun.id)) begun.json += json ?? "";
      else calls.push({ index, id, name: name ?? "", json: json ?? "" });
    }
  }
  // Broken input becomes empty input, which the tool refuses in words that the model can act on.
  completion.toolCalls = calls.map(({ id, name, json }, at) => ({
    id: id || `call_${at}`,
    name,
    input: attempt((): unknown => JSON.parse(json)) ?? {},
  }));
}
