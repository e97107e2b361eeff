import OpenAI from "openai";
import { BROKE_OFF, cutOff, type Failure, failure, REFUSED, serverFailure } from "../failures";
import { withClosedSchemas } from "../json-schema";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest, TokenCounts } from "../port";
import { estimateTokens } from "../spend";
import {
  callServer,
  countOf,
  type Endpoint,
  endpointOf,
  FETCH_OPTIONS,
  type Thrown,
  unusable,
  withAnswerForm,
} from "./endpoint";
import { type Form, Forms } from "./openai-forms";
import { type Completion, gather, noCompletion, type WireChunk } from "./openai-replies";
import type { Values } from "./provider";
import { apiOf, contextAt, otherApiAt } from "./server-facts";

const OPENAI_HOST = "api.openai.com";

/** A client that takes nothing from the environment. */
class Client extends OpenAI {
  constructor(endpoint: Endpoint) {
    const unset = { adminAPIKey: null, organization: null, project: null, webhookSecret: null };
    const apiKey = endpoint.key || "none";
    super({ ...unset, apiKey, baseURL: apiOf(endpoint), logLevel: "off", fetchOptions: FETCH_OPTIONS });
    // No option stops the SDK from adding OPENAI_CUSTOM_HEADERS, which may hold credentials.
    this._options.defaultHeaders = endpoint.key ? {} : { Authorization: null };
  }
}

/** A port to any server that speaks the Chat Completions API. It sends no credential but `values.key`. */
export function openaiPort(values: Values): ModelPort {
  const endpoint = endpointOf(values);
  if ("outcome" in endpoint) return unusable(endpoint);
  const { model } = values;
  const isOpenAi = endpoint.host === OPENAI_HOST;
  if (!model) return unusable(failure("No model is named. Give `--model ID`.", true));
  if (isOpenAi && !endpoint.key) return unusable(failure("No API key is set for OpenAI. Set OPENAI_API_KEY.", true));

  const client = new Client(endpoint);
  const place = isOpenAi ? "OpenAI" : endpoint.host;
  const limit = isOpenAi ? "max_completion_tokens" : "max_tokens";
  const forms = new Forms(limit, (error) => serverFailure(error, place, model));
  return {
    label: `${model} at ${place}`,
    contextTokens: async (signal: AbortSignal) => (isOpenAi ? undefined : contextAt(endpoint, model, signal)),
    send(full: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const request = withClosedSchemas(full);
      let completion = noCompletion();
      const sendIn = async (form: Form): Promise<ModelReply> => {
        completion = noCompletion();
        await receive(client, toParams(request, model, form), signal, completion);
        return toReply(completion, Math.min(request.maxTokens, form.mostTokens));
      };
      const attempt = (): Promise<ModelReply> => forms.firstTaken(request, sendIn, classify);
      const spent = (): TokenCounts | undefined => (completion.hasBegun ? tokensOf(completion) : undefined);
      const wrongApi = async (): Promise<Failure | undefined> =>
        isOpenAi ? undefined : otherApiAt(endpoint, "chat/completions", signal);
      return callServer({
        keyVariable: "OPENAI_API_KEY",
        endpoint,
        place,
        model,
        signal,
        attempt,
        spent,
        classify,
        wrongApi,
      });
    },
  };
}

function toParams(request: ModelRequest, model: string, form: Form): OpenAI.ChatCompletionCreateParamsStreaming {
  const tools = (form.tools ? request.tools : []).map(({ name, description, input }) => ({
    type: "function" as const,
    function: { name, description, parameters: input },
  }));
  const format = { type: "json_schema", json_schema: { name: "answer", schema: request.schema } } as const;
  return {
    model,
    [form.limit]: Math.min(request.maxTokens, form.mostTokens),
    // Node's fetch gives up on a reply that takes five minutes to begin, as an unstreamed one may.
    stream: true,
    stream_options: { include_usage: true },
    messages: [{ role: "system", content: withAnswerForm(request) }, ...request.messages.flatMap(toMessages)],
    ...(form.schema && { response_format: format }),
    ...(tools.length > 0 && { tools }),
    ...(tools.length > 0 && request.mustAnswer && { tool_choice: "none" }),
  };
}

function toMessages(message: ModelMessage): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "tool")
    return message.results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
  if (message.toolCalls.length === 0) return [{ role: "assistant", content: message.text.trim() || "(no answer)" }];
  const calls = message.toolCalls.map(({ id, name, input }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [{ role: "assistant", content: message.text, tool_calls: calls }];
}

async function receive(
  client: Client,
  params: OpenAI.ChatCompletionCreateParamsStreaming,
  signal: AbortSignal,
  completion: Completion,
): Promise<void> {
  const { data, response } = await client.chat.completions.create(params, { signal }).withResponse();
  if (response.headers.get("content-type")?.includes("event-stream")) return gather(data, completion);
  // Some proxies answer a streaming request in one piece.
  const whole = (await response.json().catch(() => undefined)) as WireChunk | undefined;
  if (!Array.isArray(whole?.choices)) throw new Error("it is not a Chat Completions reply; check the base URL");
  await gather([whole], completion);
  completion.finish ??= "stop";
}

function toReply(completion: Completion, maxTokens: number): ModelReply {
  const { text, finish, isRefused } = completion;
  const tokens = tokensOf(completion);
  if (isRefused || finish === "content_filter") return { ...REFUSED, tokens };
  if (finish === "length") return { ...cutOff(maxTokens), tokens };
  if (!finish || finish === "error") return { ...BROKE_OFF, tokens };
  return { outcome: "replied", text, toolCalls: completion.toolCalls, tokens };
}

function tokensOf({ usage, text, finish }: Completion): TokenCounts {
  return {
    inputTokens: countOf(usage?.prompt_tokens),
    // A stream reports its output only at the end, but one that breaks off is still billed.
    outputTokens: finish ? countOf(usage?.completion_tokens) : estimateTokens(text),
    cachedTokens: countOf(usage?.prompt_tokens_details?.cached_tokens),
  };
}

function classify(error: unknown): Thrown {
  if (error instanceof OpenAI.APIConnectionTimeoutError) return "timeout";
  if (error instanceof OpenAI.APIConnectionError) return "unreachable";
  if (!(error instanceof OpenAI.APIError)) return undefined;
  // An error inside a stream has no status, but OpenRouter and llama.cpp give one as its code.
  const status = error.status ?? (Number(error.code) || (error.type === "invalid_request_error" ? 400 : 500));
  const detail = error.message.replace(/^\d{3} /, "");
  const code = `${error.code ?? ""} ${error.type ?? ""}`;
  return { status, code, detail, parameter: error.param ?? undefined, inStream: error.status === undefined };
}
