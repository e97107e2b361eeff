/** What a proposal's claims say after the person's typing. */

import type { ObservationForm } from "../brain/notes/observation";
import { idOf, passageOf, placeRendered, placeTyped } from "./claim-places";
import type { Claim } from "./claims/claim";
import { linesOf } from "./merge-text";
import { claimsOf, type Proposal, type Retyped } from "./proposal";

/** The claims that a proposal adds to one file. */
export function claimsAt({ operations }: Proposal, path: string): Claim[] {
  return claimsOf({ operations: operations.filter((operation) => operation.path === path) });
}

/** Each claim's passage, as rendered and as typed. One that was typed away has an empty `text`. */
function passagesOf(edit: Retyped, claims: readonly Claim[], form: ObservationForm): [Claim, Retyped][] {
  const base = placeRendered(edit.base, claims, form);
  const typed = placeTyped(base, edit.text, form);
  return claims.flatMap((claim): [Claim, Retyped][] => {
    const was = passageOf(base, idOf(claim));
    return was === undefined ? [] : [[claim, { base: was, text: passageOf(typed, idOf(claim)) ?? "" }]];
  });
}

/** The sentence of each claim that the person has reworded. */
export function rewordings(proposal: Proposal, form: ObservationForm): Map<Claim, string> {
  const passages = proposal.edits.flatMap((edit) => passagesOf(edit, claimsAt(proposal, edit.path), form));
  return new Map(
    passages.flatMap(([claim, passage]): [Claim, string][] => {
      const sentence = sentenceOf(claim, passage, form);
      return sentence ? [[claim, sentence]] : [];
    }),
  );
}

/** Every layout puts a claim's own words on its first line. What the layout writes around them is left off. */
function sentenceOf(claim: Claim, { base, text }: Retyped, form: ObservationForm): string | undefined {
  const [was = "", ...rest] = linesOf(base).map((line) => line.trim());
  const lines = linesOf(text).map((line) => line.trim());
  const end = lines.findIndex((line) => rest.includes(line));
  const typed = lines.slice(0, end < 0 ? 1 : end).join(" ");
  if (typed === was) return undefined;
  const words = was.includes(claim.text) ? claim.text : (form.read(base)[0]?.text ?? "");
  const at = was.lastIndexOf(words);
  const [before, after] = [was.slice(0, Math.max(at, 0)), was.slice(at + words.length)];
  const [read] = form.read(text);
  if (at >= 0 && typed.startsWith(before) && typed.endsWith(after) && was.includes(claim.text))
    return typed.slice(before.length, typed.length - after.length).trim();
  return read?.start === 0 ? read.text : typed;
}

/** Whether typing has left none of these claims: neither as a claim in the layout's form, nor as a line of its own. */
export function areTypedAway(edit: Retyped, claims: readonly Claim[], form: ObservationForm): boolean {
  const passages = passagesOf(edit, claims, form);
  const stands = ([claim, { base, text }]: [Claim, Retyped]): boolean => {
    if (form.read(base).length === 0) return hasWords(text);
    if (form.read(text).some((each) => hasWords(each.text + (each.quote ?? "")))) return true;
    return [claim.text, claim.evidence.quote].some((words) => text.includes(words));
  };
  return passages.length > 0 && !passages.some(stands);
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
