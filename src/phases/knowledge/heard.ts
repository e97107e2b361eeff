/** Tells new evidence from what is recorded already, and from echoes: the same words in another source. */
import { EXPLANATION } from "../../brain/layouts/cited";
import { bodyOf, isKnowledge } from "../../brain/notes/note";
import { outlineOf } from "../../markdown/blocks";
import { comparable, sentencesOf } from "../../markdown/quotation";
import { type Evidence, placeOf } from "../../review/claims/claim";
import { claimsOf } from "../../review/proposal";
import type { PhaseContext } from "../shared/phase";

/** Made once per phase. It compares whole sentences, so that "it is untrue that X" is no echo of "X". */
export class Heard {
  /** By sentence, where it was first heard. */
  private known: Map<string, string> | undefined;

  constructor(private readonly context: PhaseContext) {}

  /** Why this evidence adds nothing; nothing where it is new. */
  objection(evidence: Evidence): string | undefined {
    const { queue } = this.context;
    if (queue.knows(evidence)) return "it is known, pending or rejected already";
    const origins = sentencesIn(evidence.quote).map((sentence) => this.sentences().get(sentence));
    if (origins.length > 0 && origins.every((origin) => origin !== undefined && origin !== evidence.source))
      return `it only echoes ${origins[0]}`;
    const rejected = queue.decided
      .flatMap(({ claims }) => claims)
      .find(
        ({ kept, source, place }) =>
          !kept && source !== evidence.source && place === placeOf({ source, quote: evidence.quote }),
      );
    return rejected && `it only echoes a rejected claim from ${rejected.source}`;
  }

  add({ source, quote }: Pick<Evidence, "source" | "quote">): void {
    const known = this.sentences();
    for (const sentence of sentencesIn(quote)) if (!known.has(sentence)) known.set(sentence, source);
  }

  private sentences(): Map<string, string> {
    if (this.known) return this.known;
    this.known = new Map();
    const { brain, queue } = this.context;
    for (const note of brain.notes.values()) {
      // An agent is shown its index, and recites it.
      if (note.path === brain.layout.store?.index?.path)
        for (const [, quote = ""] of note.text.matchAll(/\) [—–-] (.+)/g)) this.add({ source: note.path, quote });
      if (!isKnowledge(note)) continue;
      const body = bodyOf(note);
      const quotes = brain.layout.observations.read(note.text).map(({ quote, text }) => quote ?? text);
      const prose = outlineOf(body)
        .filter(({ kind }) => kind === "paragraph" || kind === "item")
        .map(({ start, end }) => body.slice(start, end));
      const facts = brain.layout.store ? body.split("\n").map((line) => line.replace(EXPLANATION, "")) : [];
      for (const quote of [...quotes, ...prose, ...facts]) this.add({ source: note.path, quote });
    }
    for (const note of brain.layout.store ? this.context.outside.mirror() : [])
      for (const quote of bodyOf(note).split("\n")) this.add({ source: `the mirrored memory ${note.path}`, quote });
    for (const proposal of queue.pending.values()) for (const { evidence } of claimsOf(proposal)) this.add(evidence);
    return this.known;
  }
}

function sentencesIn(text: string): string[] {
  return sentencesOf(text, [0, text.length])
    .map((range) =>
      comparable(text.slice(...range).replace(/[*_`]|^[ \t]*(?:>|- )+/gm, ""))
        .toLowerCase()
        .replace(/^"|[.!。"]+$/g, ""),
    )
    .filter(Boolean);
}
