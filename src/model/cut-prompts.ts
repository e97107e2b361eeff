/**
 * Some servers cut a long prompt to their context window and say nothing. Only their count of the input shows it. A
 * count may look like a window by chance, so a doubt is settled by sending the request again with more words in it.
 */

import type { ModelRequest } from "./port";
import { estimateRequest, fewestTokens } from "./spend";

/** No context window is smaller, so a lower count of input means that the server does not count it all. */
const SMALLEST_CONTEXT = 500;
const SMALLEST_USUAL_CONTEXT = 2048;
/** One size is clearly above another from this many times it. */
const CLEARLY = 1.1;

/** How far a cut prompt's count may be from the window's size. */
function slackAt(tokens: number): number {
  return Math.ceil(tokens / 64);
}

/** Whether the count is lower than any tokenizer gives for this request. */
export function isSurelyCut(request: ModelRequest, count: number): boolean {
  return count >= SMALLEST_CONTEXT && count < fewestTokens(request);
}

/** The counts of input that a server has reported in one cycle. */
export class InputCounts {
  /** By count, the estimate of the last request that had it. */
  private readonly estimates = new Map<number, number>();

  /** Whether the count sits at a window's size, or is also that of a request of a clearly different size. */
  raisesDoubt(request: ModelRequest, count: number, stated: number | undefined): boolean {
    const isAt = (window: number): boolean => Math.abs(window - count) <= slackAt(window);
    if (stated && isAt(stated)) return true;
    if (count < SMALLEST_USUAL_CONTEXT - 2 * slackAt(SMALLEST_USUAL_CONTEXT)) return false;
    const estimate = estimateRequest(request);
    const earlier = this.estimates.get(count) ?? estimate;
    this.estimates.set(count, estimate);
    if (estimate < CLEARLY * count) return false;
    const isRepeated = Math.max(earlier, estimate) >= CLEARLY * Math.min(earlier, estimate);
    return isRepeated || isAt(2 ** Math.round(Math.log2(count)));
  }
}

/** The request with more words. They come first, so that a server's cache hides nothing from its count. */
export function padded(request: ModelRequest, count: number): ModelRequest {
  return { ...request, system: `${"padding ".repeat(4 * slackAt(count))}\n\n${request.system}` };
}

/** Whether the server counted the words that `padded` added, and so had room for the whole of the first request. */
export function hasGrown(count: number, paddedCount: number): boolean {
  return paddedCount - count > 2 * slackAt(count);
}
