/** Whether the words of a correction have been made a rule already, by a dream or by `mine`. */
import type { PlacedObservation } from "../../brain/notes/layout";
import type { Note } from "../../brain/notes/note";
import { findQuotation } from "../../markdown/quotation";
import type { Evidence } from "../../review/claims/claim";
import { pendingDestinations } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";

const RULE_KIND = /^(?:feedback|preference)$/;
const RULE_TYPE = /^ *type: *["']?(?:feedback|preference)\b/m;
const EXPLAINED = /^\s*(?:- )?\*\*Why\b/;

/** `said` is the turn that `evidence` quotes. A written rule names no turn, so its quotation is looked up there. */
export function hasRule(evidence: Evidence, said: string, context: PhaseContext): boolean {
  const { brain } = context;
  const own = findQuotation(said, evidence.quote, evidence.start);
  const overlaps = (quote = ""): boolean => {
    const other = findQuotation(said, quote, evidence.start);
    return own !== undefined && other !== undefined && other[0] < own[1] && own[0] < other[1];
  };
  const isPending = pendingDestinations(context).some(({ claims, entry }) =>
    claims.some(
      ({ evidence: { source, turn, quote }, feedback }) =>
        (feedback !== undefined || RULE_KIND.test(entry?.kind ?? "")) &&
        source === evidence.source &&
        turn === evidence.turn &&
        overlaps(quote),
    ),
  );
  if (isPending) return true;

  const isRule = ({ feedback, start, end }: PlacedObservation, { path, text }: Note): boolean => {
    const file = brain.layout.store?.entries;
    const holder = file?.path === path ? file.read(text).findLast((entry) => entry.start <= start)?.text : text;
    return feedback !== undefined || RULE_TYPE.test(holder ?? "") || (!file && EXPLAINED.test(text.slice(end)));
  };
  return [...brain.notes.values()].some(
    (note) =>
      note.text.includes(evidence.source) &&
      brain.layout.observations
        .read(note.text)
        .some((each) => each.source === evidence.source && overlaps(each.quote) && isRule(each, note)),
  );
}
