/** Tells whether a text holds words of a forgotten source. */

import { once } from "../../base";
import { containedIn, phrasesOf, termSet, terms } from "../../search";

export class Traces {
  private readonly phrases: () => ReadonlySet<number>;
  private readonly terms: () => ReadonlySet<string>;
  /** Whether most of a passage is the source's. */
  readonly repeats: (passage: string) => boolean;

  /** `said` is the source's text and what was made of it. `kept` gives the terms that the brain still has without it. */
  constructor(
    private readonly said: readonly string[],
    readonly kept: () => ReadonlySet<string>,
  ) {
    this.phrases = once(() => new Set(said.flatMap(phrasesOf)));
    this.terms = once(() => termSet(said.join("\n")));
    const isContained = once(() => containedIn(said));
    this.repeats = (passage: string): boolean => /\p{L}/u.test(passage) && isContained()(passage);
  }

  /** The same, with more that was made of the source. */
  with(more: readonly string[]): Traces {
    return new Traces([...this.said, ...more], this.kept);
  }

  /** Whether it has a few of the source's words in a row, which `besides` does not have. */
  quotes(text: string, besides = ""): boolean {
    const found = phrasesOf(text).filter((phrase) => this.phrases().has(phrase));
    const others = new Set(found.length > 0 ? phrasesOf(besides) : []);
    return found.some((phrase) => !others.has(phrase));
  }

  /** Whether it quotes the source, or has a word that only the source had. */
  tells(text: string, besides = ""): boolean {
    const own = this.wordsIn(text, besides);
    return own.some((term) => !this.kept().has(term)) || this.quotes(text, besides);
  }

  /** Whether a name tells of the source, or is wholly of its words and has none of `besides`. */
  isNamedBy(name: string, besides: string): boolean {
    const own = terms(name).filter(isWord);
    return this.tells(name, besides) || (own.length > 0 && this.wordsIn(name, besides).length === own.length);
  }

  /** Whether a name has a word that nothing left in the brain accounts for. */
  isUnexplained(name: string, besides: string): boolean {
    const others = termSet(besides);
    return terms(name).some((term) => isWord(term) && !others.has(term) && !this.kept().has(term));
  }

  private wordsIn(text: string, besides: string): string[] {
    const found = terms(text).filter((term) => isWord(term) && this.terms().has(term));
    const others = termSet(found.length > 0 ? besides : "");
    return found.filter((term) => !others.has(term));
  }
}

/** A number alone, such as a part of a date, tells nothing. */
export function isWord(term: string): boolean {
  return /\p{L}/u.test(term);
}
