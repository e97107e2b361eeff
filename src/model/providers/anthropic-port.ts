import Anthropic from "@anthropic-ai/sdk";
import { withClosedSchemas } from "../json-schema";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest, Tier, TokenCounts } from "../port";
import { estimateTokens } from "../spend";
import { apiFailure, type Failure, failure, gather, stopFailure, type WireMessage } from "./anthropic-replies";
import type { Values } from "./provider";

const ANTHROPIC_HOST = "api.anthropic.com";

/** A client that takes nothing from the environment. */
class Client extends Anthropic {
  constructor(apiKey: string, baseURL: string) {
    // Following a redirect would send the notes to a host that the user did not name.
    super({
      apiKey,
      baseURL,
      webhookKey: null,
      openTelemetry: false,
      logLevel: "off",
      fetchOptions: { redirect: "manual" },
    });
    // No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, which may hold credentials.
    const { _options: options } = this as unknown as { _options: { defaultHeaders: object } };
    options.defaultHeaders = apiKey ? {} : { Authorization: null };
  }
}

/** A port to Anthropic, or to any server that speaks the Messages API. It sends no credential but `values.key`. */
export function anthropicPort(values: Values, defaultModels: Readonly<Record<Tier, string>>): ModelPort {
  const apiKey = values.key?.trim() ?? "";
  const url = parseBaseUrl(values.url?.trim() || `https://${ANTHROPIC_HOST}`);
  if (!url) return unusable("The base URL must start with http:// or https:// and hold no user name or password.");
  if (/[^ -~]/.test(apiKey)) return unusable("The API key has characters that no key has. Enter it again.");
  const { host } = url;
  if (!apiKey && host === ANTHROPIC_HOST) return unusable("No API key is set for Anthropic.");

  const client = new Client(apiKey, url.origin + url.pathname.replace(/(?:\/v1(?:\/messages)?)?\/?$/, ""));
  const place = host === ANTHROPIC_HOST ? "Anthropic" : host;
  return {
    label: values.model ? `${values.model} at ${place}` : place,
    async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const model = (request.tier === "strong" && values.strongModel) || values.model || defaultModels[request.tier];
      const message: WireMessage = { content: [] };
      try {
        await receive(client, toParams(withClosedSchemas(request), model, host === ANTHROPIC_HOST), signal, message);
        signal.throwIfAborted();
        return toReply(message, request);
      } catch (error) {
        const failed = signal.aborted ? failure("The call was cancelled.") : explain(error, place, model, apiKey);
        return message.usage ? { ...failed, tokens: tokensOf(message) } : failed;
      }
    },
  };
}

function parseBaseUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

function unusable(message: string): ModelPort {
  return { label: "a model that is not set up", send: async (): Promise<ModelReply> => failure(message, true) };
}

/** Sends no sampling, thinking or forced-tool parameter: current models reject them. */
function toParams(
  request: ModelRequest,
  model: string,
  enforcesSchema: boolean,
): Anthropic.MessageCreateParamsStreaming {
  const form = `Your final answer is one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(request.schema)}`;
  const system = enforcesSchema ? request.system : `${request.system}\n\n${form}`;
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
  const count = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);
  const cachedTokens = count(usage?.cache_read_input_tokens);
  const inputTokens = count(usage?.input_tokens) + count(usage?.cache_creation_input_tokens) + cachedTokens;
  // A stream reports its output only at the end, but one that breaks off is still billed.
  const outputTokens = stop_reason ? count(usage?.output_tokens) : estimateTokens(JSON.stringify(content));
  return { inputTokens, outputTokens, cachedTokens };
}

function explain(error: unknown, place: string, model: string, apiKey: string): Failure {
  // Servers echo a key that they reject. One of a few letters is a stand-in, and would match ordinary words.
  const brief = (text: string): string =>
    (apiKey.length >= 6 ? text.replaceAll(apiKey, "[REDACTED]") : text)
      .replace(/\s+/g, " ")
      .slice(0, 300)
      .replace(/\.$/, "");

  if (error instanceof Anthropic.APIConnectionTimeoutError)
    return failure(`${place} did not answer in time. Try again later.`);
  if (error instanceof Anthropic.APIConnectionError) {
    return failure(
      `Could not reach ${place} (${brief(rootCause(error))}). Check the connection, the base URL and that the server is running.`,
    );
  }
  if (error instanceof Anthropic.APIError) {
    const detail = brief(String(error.apiMessage ?? error.message));
    return apiFailure(error.status ?? error.type, detail, place, model);
  }
  return failure(`The reply from ${place} could not be read: ${brief(rootCause(error))}.`);
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}
