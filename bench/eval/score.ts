// Holds a trial's claims against the labels, by where they quote and what they say.

import { comparable } from "../../src/markdown/quotation";
import type { Evidence } from "../../src/review/claims/claim";
import { terms } from "../../src/search/terms";
import type { Corpus, Label } from "./corpus";
import { failuresIn, type Trial } from "./trial";

type Claim = Trial["claims"][number];

/** A quotation is a whole sentence and may hold more than was claimed, so the claim's own words count too. */
const LEAST_SAID = 0.4;

export function score(corpus: Corpus, { stated, claims, questions, reports }: Trial) {
  const quoting = (label: Label): Claim[] => claims.filter(({ evidence }) => quotes(evidence, label));
  const isSaid = (label: Label, by: readonly Claim[]): boolean => {
    const said = new Set(by.flatMap(({ text }) => terms(text)));
    const wanted = [...new Set(terms(label.passage))];
    return by.length > 0 && wanted.filter((word) => said.has(word)).length >= LEAST_SAID * wanted.length;
  };
  const quotesAny = (claim: Claim, labels: readonly Label[]): boolean =>
    labels.some((label) => quotes(claim.evidence, label));
  const misses = corpus.facts.filter((fact) => !isSaid(fact, quoting(fact)));
  const promoted = corpus.distractors.filter((distractor) =>
    quoting(distractor).some((claim) => !quotesAny(claim, corpus.facts) || isSaid(distractor, [claim])),
  );
  const unsurfaced = corpus.contradictions.filter(
    ({ a, b }) =>
      !questions.some(({ evidence, choices }) => {
        const shown = [...evidence, ...choices.flatMap((choice) => choice.evidence)];
        return [a, b].every((side) => shown.some((each) => shows(each.quote, side)));
      }),
  );
  const listed = (some: readonly Claim[]) => some.map(({ text, evidence }) => ({ source: sourceOf(evidence), text }));
  const total = (key: "calls" | "inputTokens" | "outputTokens" | "cachedTokens"): number =>
    reports.reduce((sum, { usage }) => sum + usage[key], 0);
  return {
    model: reports[0]?.model,
    recall: { count: corpus.facts.length - misses.length, of: corpus.facts.length },
    distractorsPromoted: { count: promoted.length, of: corpus.distractors.length },
    contradictionsSurfaced: {
      count: corpus.contradictions.length - unsurfaced.length,
      of: corpus.contradictions.length,
    },
    verifiedAtFirst: {
      count: stated.filter(({ source, quote }) => corpus.holds(source, quote)).length,
      of: stated.length,
    },
    verifiedInTheEnd: {
      count: claims.filter(({ evidence }) => corpus.holds(sourceOf(evidence), evidence.quote)).length,
      of: claims.length,
    },
    questions: questions.length,
    usage: {
      calls: total("calls"),
      inputTokens: total("inputTokens"),
      outputTokens: total("outputTokens"),
      cachedTokens: total("cachedTokens"),
    },
    misses,
    promoted,
    fromRoutine: listed(claims.filter(({ evidence }) => corpus.routine.includes(sourceOf(evidence)))),
    unlabelled: listed(claims.filter((claim) => !quotesAny(claim, [...corpus.facts, ...corpus.distractors]))),
    unsurfaced,
    leftOut: reports.flatMap(({ leftOut }) => leftOut),
    failures: failuresIn(reports),
  };
}

function sourceOf({ session, source }: Evidence): string {
  return session ?? source;
}

function quotes(evidence: Evidence, label: Label): boolean {
  return sourceOf(evidence) === label.source && shows(evidence.quote, label);
}

/** A label may also be longer than the sentence that is quoted. */
function shows(quote: string, { passage }: Label): boolean {
  const [quoted, labelled] = [comparable(quote), comparable(passage)];
  return quoted.includes(labelled) || labelled.includes(quoted.replace(/[.!?]$/, ""));
}
