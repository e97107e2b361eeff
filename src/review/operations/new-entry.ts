/** Claims, and the mark of a superseded entry, in the form that a layout's filing gives them. */

import { slug } from "../../base/names";
import { Conflict } from "../../base/refusal";
import { clipped } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import type { Division } from "../../brain/notes/entries";
import type { Filing } from "../../brain/notes/memory";
import type { Observation } from "../../brain/notes/observation";
import { withoutLinks } from "../../markdown/links";
import { comparable } from "../../markdown/quotation";
import { type Claim, observationKey } from "../claims/claim";
import type { ClaimsOperation, SupersedeOperation } from "../proposal";
import { lineEndOf, type NoteText, withLineEnds } from "./field-edit";

const LONGEST_SUMMARY = 200;

/** The claim that an entry is about, in one line. */
export function summaryOf(claims: readonly Claim[]): string {
  const lead = claims.find(({ part }) => !part) ?? claims[0];
  return clipped(withoutLinks(lead?.text ?? "").replace(/\s+/g, " "), LONGEST_SUMMARY);
}

export function withEntry(
  text: string,
  operation: ClaimsOperation,
  observe: (claim: Claim) => Observation,
  filing: Filing,
  brain: Snapshot,
): string {
  const { path, title, date, claims, entry = {} } = operation;
  const present = new Set(brain.layout.observations.read(text).map(observationKey));
  const stated = claims.filter(({ part }) => !part);
  // With its fact dropped in review, an explanation has to stand for itself.
  const [facts, parts] = stated.length > 0 ? [stated, claims.filter(({ part }) => part)] : [claims, []];
  const [why, how] = (["why", "how"] as const).map((name) => parts.find(({ part }) => part === name));
  const added = [...facts, ...parts.filter((each) => each !== why && each !== how)]
    .map(observe)
    .filter((each) => !present.has(observationKey(each)));
  if (added.length === 0) return text;

  const feedback = claims.find((claim) => claim.feedback)?.feedback;
  const kinds = [entry.kind, ...(feedback ? ["feedback", "preference"] : [])];
  const consumer = brain.notes.get(operation.consumer)?.title ?? operation.consumer;
  const { at, text: inserted } = filing.insert(text, {
    path,
    title,
    date,
    kind: kinds.find((kind) => kind && Object.hasOwn(filing.kinds, kind)) ?? Object.keys(filing.kinds)[0] ?? "",
    summary: summaryOf(claims),
    tags: entry.tags ?? [slug(title)],
    facts: added.map(({ feedback: _feedback, ...fact }) => fact),
    why: why ? observe(why) : (feedback?.why ?? "The source gives no reason."),
    how: how ? observe(how) : (feedback?.how ?? `Keep it in mind for: ${consumer}.`),
    explained: feedback !== undefined,
    namespace: entry.namespace,
  });
  return text.slice(0, at) + withLineEnds(inserted, lineEndOf(text)) + text.slice(at);
}

/** Marks the whole entry that makes a statement. Of several, the oldest that still stands. */
export function withEntrySuperseded({ path, text }: NoteText, operation: SupersedeOperation, file: Division): string {
  const sought = [operation.text, ...(operation.quote?.split("\n") ?? [])].map(comparable);
  const named = file.read(text).filter((entry) => sought.every((words) => comparable(entry.text).includes(words)));
  if (named.length === 0) throw new Conflict(`${path} no longer says "${operation.text.slice(0, 60)}"`);
  const entry = named.find(({ standing }) => standing === "holds");
  if (!entry || !file.superseded) return text;
  const marked = file.superseded(entry, operation.date ?? operation.why.slice(0, 10), operation.why);
  return text.slice(0, entry.start) + marked + text.slice(entry.start + entry.text.length);
}
