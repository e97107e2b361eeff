import type { Entry } from "../../brain/notes/store";
import { findQuotation } from "../../markdown/quotation";
import type { Evidence } from "../../review/claims/claim";
import { type Checked, type Passage, verifyQuotation } from "../../review/claims/verify";

/** A note or a conversation, as far as the model is shown it. */
export interface ShownSource {
  /** Short, and good for one request only. */
  readonly id: string;
  readonly kind: "note" | "episode" | "handoff" | "conversation";
  /** A note's path, or a transcript's name. */
  readonly source: string;
  readonly title: string;
  readonly date: string;
  /** Redacted. */
  readonly text: string;
  /** Where its quotations must be found. */
  readonly passages: readonly Passage[];
  /** Where each passage starts in the note's body, if it is not the whole of it. */
  readonly offsets?: readonly number[];
  /** Set where it is one entry of a file. */
  readonly entry?: Entry;
}

export interface Citation {
  readonly source: string;
  readonly quote: string;
}

export type ShownSources = ReadonlyMap<string, ShownSource>;

export async function verifyCitation(
  exhibits: ShownSources,
  { source, quote }: Citation,
  speaker?: Evidence["speaker"],
): Promise<Checked<Evidence>> {
  const exhibit = exhibits.get(source);
  if (!exhibit) return { fault: "it names a source that was not given" };
  const passages = exhibit.passages.filter((passage) => !speaker || passage.speaker === speaker);
  const verdict = await verifyQuotation(passages, quote);
  if ("verified" in verdict && exhibit.offsets) {
    const offset = exhibit.offsets[passages.findIndex(({ text }) => findQuotation(text, quote))] ?? 0;
    return { verified: { ...verdict.verified, start: verdict.verified.start + offset } };
  }
  const isMisheard = speaker && "fault" in verdict && verdict.fault.endsWith("not in the source");
  return isMisheard ? { fault: `its quotation is not in what the ${speaker} said` } : verdict;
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
