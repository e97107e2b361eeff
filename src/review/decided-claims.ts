/** Finds what was decided about a quotation, wherever its source has moved and however it has been reformatted. */

import { addTo } from "../base";
import type { Moves } from "../brain/moves";
import { spellingsOf } from "../markdown";
import { type Evidence, placeOf, quoteHash } from "./claims/claim";
import type { Decision } from "./decision";

type DecidedClaim = Decision["claims"][number] & { readonly decision: Decision };

export class DecidedClaims {
  /** By the hash of a claim's words or, where its decision does not have that, by its place. */
  private readonly byHash = new Map<string, DecidedClaim[]>();
  private readonly sources = new Set<string>();
  /** The sources of the claims that have only a place, and of those among them that were rejected. */
  private readonly placed = new Set<string>();
  private readonly placedRejected = new Set<string>();

  constructor(
    decisions: Iterable<Decision>,
    private readonly moves: Moves,
  ) {
    for (const decision of decisions)
      for (const claim of decision.claims) {
        addTo(this.byHash, claim.words ?? claim.place, { ...claim, decision });
        this.sources.add(claim.source);
        if (!claim.words) this.placed.add(claim.source);
        if (!claim.words && !claim.kept) this.placedRejected.add(claim.source);
      }
  }

  /** Whether anything of this source was decided. */
  has(source: string): boolean {
    return this.moves.pathsOf(source).some((path) => this.sources.has(path));
  }

  /** The decisions on these words of this source. */
  of(evidence: Evidence): DecidedClaim[] {
    const paths = this.moves.pathsOf(evidence.source).filter((path) => this.sources.has(path));
    if (paths.length === 0) return [];
    const placed = paths.filter((path) => this.placed.has(path));
    return this.quoting(evidence, placed).filter(({ source }) => paths.includes(source));
  }

  /** The source in which these words were rejected, whichever that is. */
  rejectedIn(evidence: Evidence): string | undefined {
    if (this.byHash.size === 0) return undefined;
    return this.quoting(evidence, [...this.placedRejected]).find(({ kept }) => !kept)?.source;
  }

  private quoting(evidence: Evidence, placedIn: readonly string[]): DecidedClaim[] {
    const spellings = placedIn.length > 0 ? spellingsOf(evidence.quote) : [];
    const places = placedIn.flatMap((source) => spellings.map((quote) => placeOf({ source, quote })));
    return [quoteHash(evidence), ...places].flatMap((hash) => this.byHash.get(hash) ?? []);
  }
}
