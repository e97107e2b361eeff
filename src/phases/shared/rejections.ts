/** The person's reasons for rejecting proposals, as far as they may be repeated to a model. */

import { clipped, isMarkdown, oneLine } from "../../base";
import type { Decision } from "../../review/decision";
import type { PhaseContext } from "./phase";

interface Rejection {
  readonly decision: Decision;
  /** One of the four offered reasons, where the reason is or begins with one. */
  readonly preset: string | undefined;
  /** Short, on one line, and free of a private note's words. */
  readonly reason: string;
}

const PRESET = /^(wrong|trivial|duplicate|private)\s*(?:$|[:.,;–—-])/i;
const LONGEST_REASON = 160;
/** This many words in a row are a quotation rather than a coincidence. */
const QUOTED_WORDS = 4;

/** Newest first, and lazily. A typed reason that may speak of a private note is cut to its preset, or left out. */
export function* rejectionsOf({ shared, queue }: PhaseContext): Generator<Rejection> {
  const reasoned = queue.decided.filter(({ verdict, reason }) => verdict === "rejected" && reason?.trim());
  let isShareable: ((typed: string) => boolean) | undefined;
  // A note that has been moved since may be private under its new name.
  const mayBePrivate = (source: string): boolean => isMarkdown(source) && !shared.note(source);

  for (const decision of reasoned.sort((a, b) => b.at.localeCompare(a.at))) {
    const typed = clipped(oneLine(decision.reason ?? ""), LONGEST_REASON);
    const preset = PRESET.exec(typed)?.[1]?.toLowerCase();
    isShareable ??= shared.typedTextTest(QUOTED_WORDS);
    const isWithheld =
      preset === "private" ||
      preset === typed.toLowerCase() ||
      Object.keys(decision.basis).some(mayBePrivate) ||
      !isShareable(typed);
    const reason = isWithheld ? preset : typed;
    if (reason) yield { decision, preset, reason };
  }
}
