/**
 * An agent may have read a private note in a session, and repeated it. So the index of notes has one document with the
 * hashes of the phrases that the shared view withholds, and a transcript's passage that repeats them is not given.
 */
import { hashOf, once } from "../../base";
import type { SharedView } from "../../brain/shared-view";
import { PHRASE_WORDS, phrasesOf } from "../../search";
import type { Indexable, RecallShelf } from "./records";

/** No note has this path. */
const NAME = "/private phrases";
/** So many words in a row are a quotation, and no chance likeness. */
const WORDS_IN_A_ROW = 6;

export function indexablePhrases(shared: SharedView): Indexable[] {
  const phrases = shared.withheldPhrases();
  if (phrases.length === 0) return [];
  const passage = { text: "", kind: "note", quotes: [{ source: NAME, quote: "" }] } as const;
  return [{ key: hashOf(phrases.join()), read: async () => [{ name: NAME, title: "", phrases }, [passage]] }];
}

/** Gives a test of whether a text repeats withheld words. */
export function privateEchoTest(shelves: readonly RecallShelf[]): (text: string) => boolean {
  const withheld = once(() => {
    const documents = shelves.flatMap((shelf) =>
      shelf.labelled(NAME).map((at) => shelf.document(shelf.documentOf(at))),
    );
    return new Set(documents.flatMap(({ phrases = [] }) => phrases));
  });
  return (text: string): boolean => {
    if (withheld().size === 0) return false;
    const phrases = phrasesOf(text);
    const marks = phrases.map((phrase) => (withheld().has(phrase) ? "x" : " ")).join("");
    return (
      phrases.length > 0 && marks.includes("x".repeat(Math.min(phrases.length, WORDS_IN_A_ROW - PHRASE_WORDS + 1)))
    );
  };
}
