/** Finds the statements that only say again what was said before, in the same or slightly different words. */

import { addTo } from "../base";
import { coverage, mayAgree } from "./sameness";
import { termSet } from "./terms";

/** Under each term only the latest statements are looked at, so that thousands of like lines cost no more than a few. */
const LATEST = 40;
/** A statement that has all of an earlier one, and this share of whose terms are from it, adds nothing. */
const MOSTLY = 0.75;
/** Advice that shares so many terms, which are this share of the shorter, is a retelling. */
const RETOLD = { terms: 5, share: 0.6 };

interface Said {
  readonly text: string;
  readonly terms: ReadonlySet<string>;
}

export class Repeats {
  private readonly byTerm = new Map<string, Said[]>();

  add(text: string): void {
    const said = { text, terms: termSet(text) };
    for (const term of said.terms) addTo(this.byTerm, term, said);
  }

  /** `isLoose` lets one word stand for another. That suits a lesson, but one word may be all that a new decision changes. */
  has(text: string, isLoose: boolean): boolean {
    const terms = termSet(text);
    const shared = new Map<Said, number>();
    for (const term of terms)
      for (const said of this.byTerm.get(term)?.slice(-LATEST) ?? []) shared.set(said, (shared.get(said) ?? 0) + 1);
    return [...shared].some(([said, hits]) => {
      if (hits * 2 < Math.min(terms.size, said.terms.size)) return false;
      const share = coverage(terms, said.terms);
      const count = Math.round(share * terms.size);
      if (share === 1 || (share >= MOSTLY && (isLoose || count === said.terms.size)))
        if (mayAgree(text, said.text)) return true;
      const isRetold =
        isLoose && count >= RETOLD.terms && count >= RETOLD.share * Math.min(terms.size, said.terms.size);
      // A retelling often turns "never do this" into "this does harm", so only the numbers must agree.
      return isRetold && mayAgree(numbersIn(text), numbersIn(said.text));
    });
  }
}

function numbersIn(text: string): string {
  return text.replace(/[^\d.]+/g, " ");
}
