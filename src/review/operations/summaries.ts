/** The one line that says what a memory holds. It is made of whole sentences, from the latest of its facts. */

import { compareDays, oneLine } from "../../base";
import type { Layout } from "../../brain/notes/layout";
import { firstText, openingSentences, withoutLinks } from "../../markdown";
import { agreement, termSet } from "../../search";
import type { Claim } from "../claims/claim";
import { type NoteText, setField } from "./field-edit";

const USUAL_SUMMARY = 200;
/** A later turn that shares this much with a fact speaks of the same thing. */
const SAME_SUBJECT = 0.4;

export function asSummary(statement: string): string {
  return openingSentences(oneLine(withoutLinks(statement)), USUAL_SUMMARY);
}

/** The claim that an entry is about, in one line. */
export function summaryOf(claims: readonly Claim[]): string {
  return asSummary(leadOf(claims)?.text ?? "");
}

/** The first fact of the latest day, unless a later turn of its conversation comes back to the subject. */
function leadOf(claims: readonly Claim[]): Claim | undefined {
  const facts = claims.filter(({ part }) => !part);
  const latestFirst = facts.toSorted((a, b) => compareDays(b.evidence.date, a.evidence.date));
  const revises = (claim: Claim, lead: Claim): boolean =>
    claim.evidence.source === lead.evidence.source &&
    (claim.evidence.turn ?? 0) > (lead.evidence.turn ?? 0) &&
    agreement(termSet(claim.text), termSet(lead.text)) >= SAME_SUBJECT;
  return facts.length > 0 ? latestFirst.reduce((lead, claim) => (revises(claim, lead) ? claim : lead)) : claims[0];
}

export function descriptionIn(text: string, layout: Layout): string | undefined {
  const { state, fields } = layout.readHeader(text);
  return state === "valid" ? firstText(fields, "description") : undefined;
}

/** Whether a line is the one that code made of a summary. Stored lines may be cut short with an ellipsis. */
export function isSummaryOf(line: string, summary: string): boolean {
  return line.endsWith("…") ? summary.startsWith(line.slice(0, -1)) : line !== "" && line === summary;
}

/** Where a memory's description was made from a fact older than the one just added, the later fact takes its place. */
export function withLatestDescription(note: NoteText, added: readonly Claim[]): string {
  const { text, layout } = note;
  const [description, lead] = [descriptionIn(text, layout), leadOf(added)];
  if (!layout.index || !description || !lead || lead.part) return text;
  const described = layout.observations.read(text).findLast((each) => isSummaryOf(description, asSummary(each.text)));
  const isOlder = described && compareDays(described.date, lead.evidence.date) < 0;
  return isOlder ? setField(note, "description", asSummary(lead.text)) : text;
}
