import type { Entry } from "../../brain/notes/entries";
import type { Evidence } from "../../review/claims/claim";
import { type Checked, verifyQuotation } from "../../review/claims/verify";
import type { ShownSource } from "../shared/prompt";

/** A note, a block or a conversation, as far as a dream shows it to the model. Its id is good for one request only. */
export interface DreamSource extends ShownSource {
  readonly kind: "note" | "episode" | "handoff" | "conversation";
  /** Set where it is one block of a file. */
  readonly entry?: Entry;
}

export interface Citation {
  readonly source: string;
  readonly quote: string;
}

export type ShownSources = ReadonlyMap<string, DreamSource>;

export async function verifyCitation(
  exhibits: ShownSources,
  { source, quote }: Citation,
  speaker?: Evidence["speaker"],
): Promise<Checked<Evidence>> {
  const exhibit = exhibits.get(source);
  if (!exhibit) return { fault: "it names a source that was not given" };
  const passages = exhibit.passages.filter((passage) => !speaker || passage.speaker === speaker);
  const verdict = await verifyQuotation(passages, quote);
  const isMisheard = speaker && "fault" in verdict && verdict.code === "not-found";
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
