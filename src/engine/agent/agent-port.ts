/** The model port behind which an agent stands. A request that it has not answered before waits here until it does. */

import { hashOf } from "../../base";
import { CANCELLED_CALL, REFUSED } from "../../model/failures";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest } from "../../model/port";
import { estimateTokens } from "../../model/spend";
import type { RequestPage } from "../types/agent";
import type { Reply } from "./replies";

/** Clients take about 25,000 tokens in one result. The first page also carries the instructions and the schema. */
const PAGE_TOKENS = 14_000;
const ID_LENGTH = 10;

export class AgentPort implements ModelPort {
  readonly label = "an agent over MCP";
  /** The oldest is the one that the agent is shown. */
  private readonly waiting: OpenRequest[] = [];
  /** By request, the pages that the agent has been shown. */
  private readonly seen = new Map<string, Set<number>>();

  constructor(private readonly replies: Map<string, Reply>) {}

  get open(): OpenRequest | undefined {
    return this.waiting[0];
  }

  async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const key = keyOf(request, request.messages);
    const reply =
      this.replies.get(key) ??
      (await new Promise<Reply | undefined>((settle) => {
        const id = keyOf(request, request.messages.slice(0, 1)).slice(0, ID_LENGTH);
        const seen = this.seen.get(id) ?? new Set([1]);
        this.seen.set(id, seen);
        this.waiting.push(new OpenRequest(id, key, request, seen, settle));
        signal.addEventListener("abort", () => settle(undefined));
      }));
    if (!reply) return CANCELLED_CALL;
    if ("refused" in reply) return REFUSED;
    const tokens = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
    if ("text" in reply) return { outcome: "replied", text: reply.text, toolCalls: [], tokens };
    const toolCalls = reply.calls.map((call, at) => ({ id: `call_${request.messages.length}_${at}`, ...call }));
    return { outcome: "replied", text: "", toolCalls, tokens };
  }

  /** Hands the agent's reply to the open request. */
  settle(reply: Reply): void {
    const request = this.waiting.shift();
    if (request) this.replies.set(request.key, reply);
    request?.settle(reply);
  }

  /** Whether the agent has replied to a request of this id before. */
  hasReplied(id: string): boolean {
    return [...this.replies.keys()].some((key) => key.slice(0, ID_LENGTH) === id);
  }
}

function keyOf({ system, schema }: ModelRequest, messages: readonly ModelMessage[]): string {
  return hashOf(JSON.stringify([system, schema, messages]));
}

/** A request that waits. Its id stays through tool calls and corrections, each of which adds to its pages. */
export class OpenRequest {
  readonly pages: readonly string[];

  constructor(
    readonly id: string,
    readonly key: string,
    readonly request: ModelRequest,
    private readonly seen: Set<number>,
    readonly settle: (reply: Reply) => void,
  ) {
    this.pages = request.messages.flatMap((message, at) => {
      if (message.role === "tool") return pagesOf(message.results.map(({ text }) => text).join("\n\n---\n\n"));
      return at === 0 ? pagesOf(message.text) : [];
    });
  }

  /** What was wrong with the last answer. */
  get correction(): string | undefined {
    const last = this.request.messages.slice(1).at(-1);
    return last?.role === "user" ? last.text : undefined;
  }

  /** The first page needs no record, since the id comes with it. */
  get unseen(): number[] {
    return this.pages.map((_, at) => at + 1).filter((page) => !this.seen.has(page));
  }

  show(page: number, phase: string): RequestPage {
    this.seen.add(page);
    const { system: instructions, schema, tools, mustAnswer } = this.request;
    const form = page === 1 && { instructions, schema, ...(!mustAnswer && { tools }) };
    const text = this.pages[page - 1] ?? "";
    return { status: "request", request: this.id, phase, page, pages: this.pages.length, ...form, text };
  }
}

/** Halves a text, between lines where it can, until each part fits a page. Put together, the parts are the text. */
function pagesOf(text: string): string[] {
  if (estimateTokens(text) <= PAGE_TOKENS) return [text];
  const half = text.slice(0, text.length / 2).replace(/[\ud800-\udbff]$/, "");
  const lineEnd = half.lastIndexOf("\n") + 1;
  const cut = lineEnd > half.length / 2 ? lineEnd : half.length;
  return [...pagesOf(text.slice(0, cut)), ...pagesOf(text.slice(cut))];
}
