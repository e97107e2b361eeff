/** A content block of the Messages API. Kinds that are not known here pass through whole. */
export interface Block {
  readonly type: string;
  readonly id?: string;
  readonly name?: string;
  text?: string;
  thinking?: string;
  signature?: string;
  input?: unknown;
}

type WireUsage = Partial<
  Record<"input_tokens" | "output_tokens" | "cache_read_input_tokens" | "cache_creation_input_tokens", number | null>
>;

/** A reply, as far as servers other than Anthropic's can be relied on to fill it in. */
export interface WireMessage {
  content: Block[];
  stop_reason?: string | null;
  usage?: WireUsage;
}

interface StreamEvent {
  readonly type: string;
  readonly index?: number;
  readonly message?: { readonly usage?: WireUsage };
  readonly content_block?: Block;
  readonly usage?: WireUsage;
  readonly delta?: Partial<Record<"text" | "thinking" | "signature" | "partial_json" | "stop_reason", string | null>>;
}

/**
 * Gathers a stream into `message`, which keeps what had arrived if the stream breaks.
 * The SDK's own accumulator throws when a server reports no usage.
 */
export async function gather(events: AsyncIterable<unknown>, message: WireMessage): Promise<void> {
  const blocks = new Map<number | undefined, Block>();
  const inputs = new Map<Block, string>();
  for await (const event of events as AsyncIterable<StreamEvent>) {
    const counts = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(([, count]) => count);
    message.usage = { ...message.usage, ...Object.fromEntries(counts) };
    if (event.content_block) {
      blocks.set(event.index, event.content_block);
      message.content.push(event.content_block);
    }
    const { delta } = event;
    if (delta?.stop_reason) message.stop_reason = delta.stop_reason;
    const block = blocks.get(event.index);
    if (!block || !delta) continue;
    for (const key of ["text", "thinking", "signature"] as const) {
      if (delta[key]) block[key] = (block[key] ?? "") + delta[key];
    }
    if (delta.partial_json) inputs.set(block, (inputs.get(block) ?? "") + delta.partial_json);
  }
  for (const [block, json] of inputs) block.input = parseInput(json);
}

/** Broken input becomes empty input, which the tool refuses in words that the model can act on. */
function parseInput(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return {};
  }
}
