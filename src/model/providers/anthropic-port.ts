import Anthropic from "@anthropic-ai/sdk";
import { type Failure, failure } from "../failures";
import { withClosedSchemas } from "../json-schema";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest, Tier, TokenCounts } from "../port";
import { estimateTokens } from "../spend";
import { gather, STATUS_OF_TYPE, stopFailure, tokensIn, type WireMessage } from "./anthropic-replies";
import {
  callServer,
  type Endpoint,
  endpointOf,
  FETCH_OPTIONS,
  rootOf,
  type Thrown,
  unusable,
  withAnswerForm,
} from "./endpoint";
import type { Values } from "./provider";
import { contextAt, otherApiAt } from "./server-facts";

const ANTHROPIC_HOST = "api.anthropic.com";

/** A client that takes nothing from the environment. */
class Client extends Anthropic {
  constructor(endpoint: Endpoint, workspace: string | undefined) {
    const { key: apiKey } = endpoint;
    const unset = { webhookKey: null, openTelemetry: false } as const;
    super({ ...unset, apiKey, baseURL: rootOf(endpoint), logLevel: "off", fetchOptions: FETCH_OPTIONS });
    // No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, which may hold credentials.
    const { _options: options } = this as unknown as { _options: { defaultHeaders: object } };
    options.defaultHeaders = { "anthropic-workspace-id": workspace || null, ...(!apiKey && { Authorization: null }) };
  }
}

/** A port to Anthropic, or to any server that speaks the Messages API. It sends no credential but `values.key`. */
export function anthropicPort(values: Values, defaultModels: Readonly<Record<Tier, string>>): ModelPort {
  const endpoint = endpointOf({ ...values, url: values.url?.trim() || `https://${ANTHROPIC_HOST}` });
  if ("outcome" in endpoint) return unusable(endpoint);
  const isAnthropic = endpoint.host === ANTHROPIC_HOST;
  if (isAnthropic && !endpoint.key) return unusable(failure("No API key is set for Anthropic.", true));

  const client = new Client(endpoint, values.workspace?.trim());
  const place = isAnthropic ? "Anthropic" : endpoint.host;
  return {
    label: values.model ? `${values.model} at ${place}` : place,
    contextTokens: async (signal: AbortSignal) =>
      isAnthropic || !values.model ? undefined : contextAt(endpoint, values.model, signal),
    send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const model = (request.tier === "strong" && values.strongModel) || values.model || defaultModels[request.tier];
      let message: WireMessage = { content: [] };
      const attempt = async (): Promise<ModelReply> => {
        message = { content: [] };
        await receive(client, toParams(withClosedSchemas(request), model, isAnthropic), signal, message);
        return toReply(message, request);
      };
      const spent = (): TokenCounts | undefined => message.usage && tokensOf(message);
      const wrongApi = async (): Promise<Failure | undefined> =>
        isAnthropic ? undefined : otherApiAt(endpoint, "messages", signal);
      return callServer({
        keyVariable: "ANTHROPIC_API_KEY",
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

/** Sends no sampling, thinking or forced-tool parameter: current models reject them. */
function toParams(
  request: ModelRequest,
  model: string,
  enforcesSchema: boolean,
): Anthropic.MessageCreateParamsStreaming {
  const system = enforcesSchema ? request.system : withAnswerForm(request);
  const tools = request.tools.map(({ name, description, input }) => ({
    name,
    description,
    input_schema: input as Anthropic.Tool.InputSchema,
  }));
  return {
    model,
    max_tokens: request.maxTokens,
    // Node's fetch gives up on a reply that takes five minutes to begin, as an unstreamed one may.
    stream: true,
    messages: request.messages.map(toParam),
    output_config: { format: { type: "json_schema", schema: request.schema } },
    ...(system.trim() && { system: [{ type: "text", text: system, cache_control: { type: "ephemeral" } }] }),
    ...(tools.length > 0 && { tools }),
    ...(tools.length > 0 && request.mustAnswer && { tool_choice: { type: "none" } }),
    // Writing to the cache costs extra, so a conversation is cached only once it has begun to use tools.
    ...(request.messages.length > 1 && !request.mustAnswer && { cache_control: { type: "ephemeral" } }),
  };
}

function toParam(message: ModelMessage): Anthropic.MessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") {
    return {
      role: "user",
      content: message.results.map(({ id, text }) => ({ type: "tool_result", tool_use_id: id, content: text })),
    };
  }
  const blocks: Anthropic.ContentBlockParam[] = Array.isArray(message.raw)
    ? message.raw
    : [
        { type: "text", text: message.text },
        ...message.toolCalls.map((call) => ({ type: "tool_use" as const, ...call })),
      ];
  // The API rejects empty text, even its own.
  const content = blocks.filter((block) => block.type !== "text" || block.text?.trim());
  return { role: "assistant", content: content.length > 0 ? content : "(no answer)" };
}

async function receive(
  client: Client,
  params: Anthropic.MessageCreateParamsStreaming,
  signal: AbortSignal,
  message: WireMessage,
): Promise<void> {
  const { data, response } = await client.messages.create(params, { signal }).withResponse();
  if (response.headers.get("content-type")?.includes("event-stream")) return gather(data, message);
  // Some proxies answer a streaming request in one piece.
  const whole = (await response.json().catch(() => undefined)) as WireMessage | undefined;
  if (!Array.isArray(whole?.content)) throw new Error("it is not a Messages API reply; check the base URL");
  Object.assign(message, whole, { stop_reason: whole.stop_reason ?? "end_turn" });
}

function toReply(message: WireMessage, request: ModelRequest): ModelReply {
  const tokens = tokensOf(message);
  const failed = stopFailure(message.stop_reason, request.maxTokens);
  if (failed) return { ...failed, tokens };
  const { content } = message;
  const text = content.map((block) => (block.type === "text" ? (block.text ?? "") : "")).join("");
  const toolCalls = content
    .filter(({ type }) => type === "tool_use")
    .map(({ id = "", name = "", input }) => ({ id, name, input }));
  return { outcome: "replied", text, toolCalls, raw: content, tokens };
}

function tokensOf({ usage, content, stop_reason }: WireMessage): TokenCounts {
  // A stream reports its output only at the end, but one that breaks off is still billed.
  return { ...tokensIn(usage), ...(!stop_reason && { outputTokens: estimateTokens(JSON.stringify(content)) }) };
}

function classify(error: unknown): Thrown {
  if (error instanceof Anthropic.APIConnectionTimeoutError) return "timeout";
  if (error instanceof Anthropic.APIConnectionError) return "unreachable";
  if (!(error instanceof Anthropic.APIError)) return undefined;
  return {
    status: error.status ?? STATUS_OF_TYPE[error.type ?? ""] ?? 500,
    code: `${error.errorCode ?? ""} ${error.type ?? ""}`,
    detail: String(error.apiMessage ?? error.message),
    inStream: error.status === undefined,
  };
}
