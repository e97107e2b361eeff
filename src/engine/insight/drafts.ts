/** The proposed side of a diff, as an editor shows and changes it. */
import { diffArrays } from "diff";
import { Refusal } from "../../brain/refusal";
import { claimKey } from "../../review/identity";
import { mergeText } from "../../review/merge-text";
import { claimsOf, filesOf } from "../../review/proposal";
import { comparable } from "../../review/quotation";
import type { Preview } from "../api";
import { Desk } from "../desk";
import type { OpenBrain } from "../open-brain";
import { edit } from "../revising";
import type { PlacedClaim } from "./api";

const BOM = "\uFEFF";

export function claimsIn(open: OpenBrain, id: string, text: string): PlacedClaim[] {
  const free = new Set(open.layout.observations.read(text));
  return claimsOf(new Desk(open).find(id)).flatMap((claim) => {
    const words = comparable(claim.evidence.quote);
    const quoting = [...free].filter((each) => comparable(each.quote ?? each.text) === words);
    // The person may have reworded the claim or trimmed its quotation. New claims come after those already there.
    const found =
      quoting.findLast((each) => each.text === (claim.label ?? claim.text)) ??
      quoting.at(-1) ??
      [...free].findLast((each) => each.text === claim.text);
    if (!found) return [];
    free.delete(found);
    return [{ key: claimKey(claim), text: claim.text, evidence: claim.evidence, start: found.start, end: found.end }];
  });
}

export function stampsOf(open: OpenBrain, id: string): string[] {
  const { operations, edits, requires } = new Desk(open).find(id);
  if (requires.length > 0) return [];
  const otherwise = filesOf({ operations: operations.filter(({ op }) => op !== "stamp") });
  return filesOf({ operations }).filter(
    (path) => !otherwise.includes(path) && !edits.some((each) => each.path === path),
  );
}

/** Callers hold the write lock. */
export function keepTyped(open: OpenBrain, id: string, path: string, from: string, text: string): Preview {
  const desk = new Desk(open);
  const proposal = desk.find(id);
  desk.refresh([proposal]);
  const now = desk.preview(proposal).changes.find((change) => change.path === path)?.after ?? from;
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
  let text = original.startsWith(BOM) ? BOM : "";
  for (const { added, removed, count } of diffArrays(old.map(even), fresh.map(even))) {
    const kept = added ? [] : old.splice(0, count);
    const written = removed ? [] : fresh.splice(0, count);
    if (!removed) text += (added ? written : kept).join("");
  }
  return text;
}
