/** The proposed side of a diff, as an editor shows and changes it. */
import { diffArrays } from "diff";
import { Refusal } from "../../base";
import { isEpisode } from "../../brain/notes/note";
import { type ObservationForm, type PlacedObservation, quotationsIn } from "../../brain/notes/observation";
import { parseTranscriptName, sourceNote } from "../../brain/sources";
import { comparableAnywhere, findQuotation } from "../../markdown";
import { leadInOf } from "../../phases/knowledge/verbatim";
import { type Claim, claimKey, headOf } from "../../review/claims/claim";
import { mergeText } from "../../review/merge-text";
import { claimsOf, filesOf, type Proposal } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import { edit } from "../queue/revising";
import { StoredQueue } from "../queue/stored-queue";
import type { Preview } from "../types/engine";
import type { Misquotation, PlacedClaim, Span, Typing } from "../types/queries";
import { locate } from "./provenance";

export function claimsIn(open: OpenBrain, id: string, text: string): PlacedClaim[] {
  const free = new Set(open.layout.observations.read(text));
  const proposal = new StoredQueue(open).find(id);
  const isChanged = ({ source, quote = "" }: PlacedObservation, path: string): boolean => {
    const note = sourceNote(open.brain, source, filesOf(proposal)[0] ?? "");
    return note?.path === path && !findQuotation(note.text, quote);
  };
  return claimsOf(proposal).flatMap((claim) => {
    const words = comparableAnywhere(claim.evidence.quote);
    const quoting = [...free].filter((each) => comparableAnywhere(each.quote ?? each.text) === words);
    // The person may have reworded the claim or trimmed its quotation. New claims come after those already there.
    const found =
      quoting.findLast((each) => each.text === headOf(claim)) ??
      quoting.at(-1) ??
      [...free].findLast((each) => each.text === claim.text) ??
      // With its quotation changed, a marked passage is known only by its label and source.
      [...free].findLast((each) => each.text === headOf(claim) && isChanged(each, claim.evidence.source));
    if (!found) return [];
    free.delete(found);
    const { start, end } = found;
    const wording = wordingOf(claim, found, text, open.layout.observations);
    return [
      { key: claimKey(claim), text: claim.text, evidence: claim.evidence, also: claim.also, start, end, ...wording },
    ];
  });
}

/** Stands for a claim's sentence while its layout writes the rest. */
const SENTENCE = "\uE000";

/** Every layout puts a claim's own words on its first line. A claim that only quotes has a label there, or the quotation. */
function wordingOf(
  claim: Claim,
  placed: PlacedObservation,
  text: string,
  form: ObservationForm,
): Pick<PlacedClaim, "wording" | "restatement"> {
  const { start, end, text: words, filed } = placed;
  const spanOf = (from: number, { length }: string): Span => ({ start: from, end: from + length });
  const [line = ""] = text.slice(start, end).split(/[\r\n]/);
  const leadIn = leadInOf(claim);
  const sentence = claim.text.slice(leadIn.length);
  if (filed && !filed.isStated && filed.remark === "") {
    const indent = line.slice(0, line.length - line.trimStart().length);
    const stated = form.write({ ...placed, text: SENTENCE }).replace(/^/gm, indent);
    const restatement = { start, end, text: stated.replace(SENTENCE, () => sentence) };
    return { wording: spanOf(start + stated.indexOf(SENTENCE), sentence), restatement };
  }
  const at = line.lastIndexOf(words);
  if (at < 0) return { wording: spanOf(start + line.length, "") };
  if (words === claim.label || words === claim.leadIn) {
    const kept = words === claim.label ? "" : leadIn;
    const restatement = { ...spanOf(start + at, words), text: kept + sentence };
    return { wording: spanOf(start + at + kept.length, sentence), restatement };
  }
  const skipped = words.startsWith(leadIn) ? leadIn.length : 0;
  return { wording: spanOf(start + at + skipped, words.slice(skipped)) };
}

export async function misquotations(open: OpenBrain, wanted?: string): Promise<Misquotation[]> {
  const found: Misquotation[] = [];
  const queue = new StoredQueue(open);
  const proposals = wanted === undefined ? [...queue.pending.values()] : [queue.find(wanted)];
  for (const { id, path, base, text } of proposals.flatMap(({ id, edits }) => edits.map((each) => ({ id, ...each })))) {
    const proposed = open.layout.observations.read(base).flatMap(quotationsIn);
    for (const { source, quote } of open.layout.observations.read(text).flatMap(quotationsIn)) {
      if (!source || !quote) continue;
      // A part of what was proposed needs no second look at a source, which may be out of reach by now.
      if (proposed.some((each) => each.source === source && findQuotation(each.quote ?? "", quote))) continue;
      const name = parseTranscriptName(source) ? source : (sourceNote(open.brain, source, path)?.path ?? source);
      const place = await locate(open, { source: name, quote }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      if (!place?.span) found.push({ id, source: name, quote });
    }
  }
  return found;
}

export function editsEpisode(open: OpenBrain, id: string, path: string, { from, text }: Typing): boolean {
  const move = new StoredQueue(open).find(id).operations.find((each) => each.op === "move" && each.to === path);
  const note = open.brain.notes.get(move?.path ?? path);
  const body = (of: string): string =>
    of
      .slice(open.layout.readHeader(of).bodyStart)
      .replace(/^\uFEFF/, "")
      .replace(/\r\n?/g, "\n");
  return note !== undefined && isEpisode(note) && body(from) !== body(text);
}

/** The files in which a proposal changes nothing but the `consolidated` stamp. */
export function stampsOf(open: OpenBrain, id: string): string[] {
  return stampsIn(new StoredQueue(open).find(id));
}

export function stampsIn({ operations, edits, requires }: Proposal): string[] {
  if (requires.length > 0) return [];
  const otherwise = filesOf({ operations: operations.filter(({ op }) => op !== "stamp") });
  return filesOf({ operations }).filter(
    (path) => !otherwise.includes(path) && !edits.some((each) => each.path === path),
  );
}

/** Saves what the person typed over `from`, the text that they were shown. Callers hold the write lock. */
export function keepTyped(open: OpenBrain, id: string, path: string, { from, text }: Typing): Preview {
  const queue = new StoredQueue(open);
  const proposal = queue.findFresh(id);
  const now = queue.preview(proposal).changes.find((change) => change.path === path)?.after ?? from;
  const typed = withBytesOf(from, text);
  const merged = now === from ? typed : mergeText(from, now, typed);
  if (merged === undefined) throw new Refusal(`${path} has changed in the lines that you edited.`);
  return edit(open, id, path, merged);
}

/** An editor hides a BOM and evens out line ends. Lines that the person left alone get theirs back. */
function withBytesOf(original: string, typed: string): string {
  const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, "").split(/(?<=\n|\r(?!\n))/);
  const even = (line: string): string => line.replace(/\r\n?$/, "\n");
  const [old, fresh] = [linesOf(original), linesOf(typed)];
  let text = /^\uFEFF/.exec(original)?.[0] ?? "";
  for (const { added, removed, count } of diffArrays(old.map(even), fresh.map(even))) {
    const kept = added ? [] : old.splice(0, count);
    const written = removed ? [] : fresh.splice(0, count);
    if (!removed) text += (added ? written : kept).join("");
  }
  return text;
}
