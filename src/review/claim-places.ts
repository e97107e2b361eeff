/**
 * Finds each claim's lines, in a rendered text and in what the person made of it, so that typing can stay with the claim
 * that it was typed in.
 */

import type { ObservationForm, PlacedObservation } from "../brain/notes/observation";
import { comparable, comparableAnywhere } from "../markdown";
import { type Claim, claimKey, headOf } from "./claims/claim";
import { changesBetween, linesOf } from "./merge-text";

/** Lines `from` up to `to`. */
export interface Range {
  from: number;
  to: number;
}

/** A text's lines, and where the claims stand among them, by `idOf`. */
export interface Placed {
  readonly lines: readonly string[];
  readonly places: ReadonlyMap<string, Range>;
}

type Found = PlacedObservation & Range;

/** A synthesis may give one claim under two statements. */
export function idOf(claim: Claim): string {
  return `${claimKey(claim)} ${claim.supports ?? ""}`.replace(/\s+/g, " ");
}

export function passageOf({ lines, places }: Placed, id: string): string | undefined {
  const place = places.get(id);
  return place && lines.slice(place.from, place.to).join("");
}

/** Finds claims in a text that code wrote. New claims come after those already there, so the search is from the end. */
export function placeRendered(text: string, claims: readonly Claim[], form: ObservationForm): Placed {
  const lines = linesOf(text);
  const found = observationsIn(text, form);
  const quoting = ({ evidence }: Claim): Found[] =>
    found.filter(({ quote = "" }) => comparableAnywhere(quote) === comparableAnywhere(evidence.quote));
  // Some claims are written as one line with no quotation, such as an entry's reason.
  const bare = (claim: Claim): Range[] =>
    lines.flatMap((line, from) =>
      line.includes(claim.text) && !found.some((each) => holds(each, from)) ? [{ from, to: from + 1 }] : [],
    );
  const places = new Map<string, Range>();
  for (const candidates of [
    (claim: Claim): Range[] => quoting(claim).filter((each) => each.text === headOf(claim)),
    (claim: Claim): Range[] => quoting(claim).filter((each) => each.text.endsWith(claim.text)),
    bare,
    quoting,
  ])
    for (const claim of claims.toReversed()) settle(places, idOf(claim), () => candidates(claim));
  return { lines, places };
}

/** Finds the claims of `base` in what the person typed over it. A claim that they took out has no place. */
export function placeTyped(base: Placed, text: string, form: ObservationForm): Placed {
  const lines = linesOf(text);
  const original = observationsIn(base.lines.join(""), form);
  const isClaimed = (line: number): boolean => [...base.places.values()].some((place) => holds(place, line));
  const others = original.filter(({ from }) => !isClaimed(from));
  const found = observationsIn(text, form).filter(
    (each) => !others.some((it) => sameText(it, each) && sameQuote(it, each)),
  );
  const places = new Map<string, Range>();
  const claims = [...base.places].toSorted(([, a], [, b]) => b.from - a.from);
  for (const tests of [[sameText, sameQuote], [sameQuote], [sameText]])
    for (const [id, { from }] of claims) {
      const was = original.find((each) => each.from === from);
      settle(places, id, () => found.filter((each) => was && tests.every((test) => test(was, each))));
    }

  // Where typing has broken a claim's form or changed all its words, a comparison of lines follows it.
  const origins = originsOf(base.lines, lines);
  const isFree = (line: number): boolean =>
    !isBlank(lines[line]) && ![...places.values()].some((place) => holds(place, line));
  for (const [id, place] of claims) {
    const own = origins.flatMap((origin, line) =>
      origin && origin.from >= place.from && origin.to <= place.to && isFree(line) ? [line] : [],
    );
    const [from] = own;
    if (from !== undefined) settle(places, id, () => [{ from, to: Math.max(...own) + 1 }]);
  }

  // A new line that touches a claim is part of it. In a list, that holds only within the claim's own item.
  const around = new Set(base.lines.filter((_, line) => !isClaimed(line)));
  const isNew = (line: number): boolean => isFree(line) && !around.has(lines[line] ?? "");
  const continues = (line: number): boolean => form.gap !== "\n" || /^\s/.test(lines[line] ?? "");
  for (const place of places.values()) while (isNew(place.to) && continues(place.to)) place.to++;
  for (const place of places.values()) while (isNew(place.from - 1) && continues(place.from)) place.from--;
  return { lines, places };
}

export function isBlank(line = ""): boolean {
  return line.trim() === "";
}

/** Gives a claim that has no place yet the last of the candidates that no other claim has. */
function settle(places: Map<string, Range>, id: string, candidates: () => readonly Range[]): void {
  if (places.has(id)) return;
  const taken = [...places.values()];
  const free = candidates().findLast(({ from, to }) => !taken.some((each) => from < each.to && each.from < to));
  if (free) places.set(id, { from: free.from, to: free.to });
}

/** For each typed line, the lines of the base that it is or that it replaced. An added line has none. */
function originsOf(base: readonly string[], typed: readonly string[]): (Range | undefined)[] {
  const origins: (Range | undefined)[] = [];
  let at = 0;
  for (const { from, to, lines } of [...changesBetween(base, typed), { from: base.length, to: 0, lines: [] }]) {
    while (at < from) origins.push({ from: at, to: ++at });
    origins.push(...lines.map(() => (from < to ? { from, to } : undefined)));
    at = to;
  }
  return origins;
}

function observationsIn(text: string, form: ObservationForm): Found[] {
  let [offset, line] = [0, 0];
  const lineAt = (wanted: number): number => {
    for (; offset < wanted; offset++) if (text[offset] === "\n") line++;
    return line;
  };
  return form.read(text).map((each) => ({ ...each, from: lineAt(each.start), to: lineAt(each.end) + 1 }));
}

function holds({ from, to }: Range, line: number): boolean {
  return from <= line && line < to;
}

function sameText(a: Found, b: Found): boolean {
  return a.text === b.text && a.source === b.source;
}

function sameQuote(a: Found, b: Found): boolean {
  return comparable(a.quote ?? "") === comparable(b.quote ?? "");
}
