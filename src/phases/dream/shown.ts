/** The sources that a dream shows to the model, and how the quotations in its answer are checked against them. */

import type { Entry } from "../../brain/notes/entries";
import type { Evidence } from "../../review/claims/claim";
import { type Checked, verifyQuotation } from "../../review/claims/verify";
import type { PhaseContext } from "../shared/phase";
import type { ShownSource } from "../shared/prompt";
import type { DreamAnswer } from "./prompt";

/** A note, a block or a conversation, as far as a dream shows it to the model. Its id is good for one request only. */
export interface DreamSource extends ShownSource {
  readonly kind: "note" | "episode" | "handoff" | "conversation";
  /** Set where it is one block of a file. */
  readonly entry?: Entry;
}

interface Citation {
  readonly source: string;
  readonly quote: string;
}

/** A phase's context, with the model's answer and the sources that it was shown, by their ids. */
export interface DreamContext extends PhaseContext {
  readonly answer: DreamAnswer;
  readonly sources: ReadonlyMap<string, DreamSource>;
}

/** Finds a quotation in the source that the model names, and if a speaker is given, in that speaker's turns. */
export async function verifyCitation(
  { source, quote }: Citation,
  { sources }: DreamContext,
  speaker?: Evidence["speaker"],
): Promise<Checked<Evidence>> {
  const passages = sources.get(source)?.passages.filter((passage) => !speaker || passage.speaker === speaker);
  if (!passages) return { fault: "it names a source that was not given" };
  const verdict = await verifyQuotation(passages, quote);
  const isNotTheirs = speaker && "fault" in verdict && verdict.code === "not-found";
  return isNotTheirs ? { fault: `its quotation is not in what the ${speaker} said` } : verdict;
}

/** Lists a part of the answer in the report as left out. */
export function leaveOutCited({ source }: Citation, text: string, reason: string, context: DreamContext): void {
  context.leaveOut({ source: context.sources.get(source)?.name ?? source, text, reason });
}

/** The start and the end of a redacted text, cut between words. `head` is the start's share. */
export function excerpt(text: string, length: number, head = 0.5): string {
  const tidy = text
    .replace(/(?<![ \t\r])[ \t\r]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
  if (tidy.length <= length) return tidy;
  const first = Math.round(length * head);
  const start = tidy.slice(0, first).replace(/\s\S{0,40}$/, "");
  const end = tidy.slice(tidy.length - (length - first)).replace(/^\S{0,40}\s/, "");
  return `${start} […] ${end}`.trim();
}
