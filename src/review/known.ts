/** What has been made of each source, and whether a quotation would add anything to that. */

import type { Snapshot } from "../brain/brain";
import type { Moves } from "../brain/moves";
import { entriesOf, holdsBlocks, standingEntries } from "../brain/notes/entries";
import { SECOND_ROOT } from "../brain/notes/memory";
import { bodyOf, isKnowledge, type Note } from "../brain/notes/note";
import { type PlacedObservation, quotationsIn } from "../brain/notes/observation";
import type { Traceable } from "../brain/shared-view";
import { holdsClaims, observationsOf, sourceNote } from "../brain/sources";
import { comparable, findQuotation, outlineOf, referenceIn, sentencesOf, withoutMarks, wording } from "../markdown";
import { coveredBy, partOfAny } from "../search";
import { type Claim, type Evidence, quotationsOf } from "./claims/claim";
import type { DecidedClaims } from "./decided-claims";
import { claimsOf, evidenceOf, type Proposal } from "./proposal";

/** All that came of one source. */
export interface Made {
  /** The claims in knowledge notes that cite it, once for each `quote` from it. */
  readonly claims: { readonly note: Note; readonly observation: PlacedObservation; readonly quote?: string }[];
  /** The pending proposals that quote it, in a claim, a dropped claim or other evidence. */
  readonly proposals: Proposal[];
}

/** An index from the name of each source to all that was made of it. */
export class SourceIndex {
  private readonly bySource = new Map<string, Made>();

  constructor(brain: Snapshot, pending: Iterable<Proposal>, moves?: Moves) {
    for (const note of brain.notes.values())
      for (const observation of holdsClaims(note) ? observationsOf(note, brain) : [])
        for (const { source: written, quote } of quotationsIn(observation)) {
          const source =
            sourceNote(brain, written, note.path) ??
            moves?.meantBy(referenceIn(written, "link", "source", brain.layout.labelFirst), note.path);
          this.madeFrom(source?.path ?? written).claims.push({ note, observation, quote });
        }
    for (const proposal of pending) this.add(proposal);
  }

  madeFrom(source: string): Made {
    const made = this.bySource.get(source) ?? { claims: [], proposals: [] };
    this.bySource.set(source, made);
    return made;
  }

  /** Takes in a proposal that has just been queued. */
  add(proposal: Proposal): void {
    const evidence = [...evidenceOf(proposal), ...proposal.dropped.flatMap(quotationsOf)];
    for (const source of new Set(evidence.map((each) => each.source))) this.madeFrom(source).proposals.push(proposal);
  }
}

/** Something that the brain or the queue says already, with the note or source that it comes from. */
type KnownStatement = Traceable & { readonly text: string };

/** What other memories of the same project hold. The brain need not repeat it. */
export interface Elsewhere {
  /** Another tool's memories, to be read only. */
  mirror(): readonly Note[];
  /** The lines of the global store that apply to this project. */
  globalLines(): readonly string[];
}

const RULE_KIND = /^(?:feedback|preference)$/;
const RULE_TYPE = /^ *type: *["']?(?:feedback|preference)\b/m;
const EXPLAINED = /^\s*(?:- )?\*\*Why\b/;
/** Where a shorter quotation of the same passage may have stopped, and how far in that is sought. */
const WORD_END = /(?<=\S)(?=\s|[,;.!?。，])/g;
const LONGEST_OPENING = 2000;
/** A text with this share of its words in one known statement only repeats it. */
export const REPEATS = 0.7;

/** The one place that answers "is this known already?". It follows the queue as a cycle adds to it. */
export class Known {
  private index: SourceIndex | undefined;
  /** By source, a test of whether some words are in one of its known quotations. */
  private readonly quoted = new Map<string, (words: string) => boolean>();
  /** By sentence, where it was first said. */
  private sentences: Map<string, string> | undefined;

  constructor(
    private readonly brain: Snapshot,
    private readonly pending: ReadonlyMap<string, Proposal>,
    private readonly decided: DecidedClaims,
    private readonly moves: Moves,
    private readonly elsewhere?: Elsewhere,
  ) {}

  add(proposal: Proposal): void {
    this.index?.add(proposal);
    this.quoted.clear();
    if (this.sentences)
      for (const evidence of claimsOf(proposal).flatMap(quotationsOf)) remember(evidence, this.sentences);
  }

  /** Whether these words of this source, or their opening, are in a knowledge note, pending, or decided. */
  isQuoted(evidence: Evidence): boolean {
    const { source } = evidence;
    if (this.decided.of(evidence).length > 0) return true;
    const isPart = this.quoted.get(source) ?? partOfAny(this.quotesFrom(source).map(wording));
    this.quoted.set(source, isPart);
    return isPart(wording(evidence.quote)) || this.extendsKnown(evidence);
  }

  /**
   * Why evidence adds nothing: it is quoted already, or it is an echo, which is the same words in another source.
   * Whole sentences are compared, so that "it is untrue that X" is no echo of "X". `taken` holds what `remember`
   * noted of claims that are about to be proposed.
   */
  objection(evidence: Evidence, taken?: ReadonlyMap<string, string>): string | undefined {
    if (this.isQuoted(evidence)) return "it is known, pending or rejected already";
    const origins = sentencesIn(evidence.quote).map((each) => this.firstSaid().get(each) ?? taken?.get(each));
    if (origins.length > 0 && origins.every((origin) => origin !== undefined && origin !== evidence.source))
      return `it only echoes ${origins[0]}`;
    const rejected = this.decided.rejectedIn(evidence);
    return rejected && `it only echoes a rejected claim from ${rejected}`;
  }

  /** Why a claim adds nothing. One new passage is enough to make it new, unless its main one was rejected. */
  objectionTo({ evidence, also = [] }: Claim, taken?: ReadonlyMap<string, string>): string | undefined {
    const objection = this.objection(evidence, taken);
    const addsPassage = also.some((each) => this.objection(each, taken) === undefined);
    return addsPassage && this.decided.rejectedIn(evidence) === undefined ? undefined : objection;
  }

  /** Whether a correction has been made a rule. `turn` is the text that `evidence` quotes: a written rule names no turn. */
  hasRule(evidence: Evidence, turn: string): boolean {
    const own = findQuotation(turn, evidence.quote, evidence.start);
    const overlaps = (quote = ""): boolean => {
      const other = findQuotation(turn, quote, evidence.start);
      return own !== undefined && other !== undefined && other[0] < own[1] && own[0] < other[1];
    };
    const { claims, proposals } = this.madeFrom(evidence.source);
    const pendingRules = proposals
      .flatMap(({ operations }) => operations.filter((each) => each.op === "claims"))
      .flatMap((each) => each.claims.filter(({ feedback }) => feedback || RULE_KIND.test(each.entry?.kind ?? "")))
      .map((claim) => claim.evidence);
    return (
      pendingRules.some(
        (each) => each.source === evidence.source && each.turn === evidence.turn && overlaps(each.quote),
      ) || claims.some(({ note, observation, quote }) => overlaps(quote) && this.isRule(observation, note))
    );
  }

  /** The one-statement entries of knowledge and of its archive, the pending claims, and what other memories say. */
  statements(): KnownStatement[] {
    const { brain, elsewhere } = this;
    const isOfKnowledge = ({ path }: Note): boolean =>
      [path, ...brain.layout.originsOf(path)].some((each) => brain.notes.get(each)?.type === "knowledge");
    const blocks = [...brain.notes.values()]
      .filter((note) => holdsBlocks(note.path, brain.layout) && isOfKnowledge(note))
      .flatMap((note) => standingEntries(note, brain));
    const pending = [...this.pending.values()].flatMap(claimsOf).filter(({ part }) => !part);
    return [
      ...blocks.map(({ note, says }) => ({ note, text: says })),
      ...pending.map(({ text, evidence }) => ({ source: evidence.source, text })),
      ...(elsewhere?.globalLines() ?? []).map((text) => ({ source: SECOND_ROOT, text })),
      ...(elsewhere?.mirror() ?? []).map((note) => ({ note, text: bodyOf(note).trim() })),
    ];
  }

  /** Gives a test of whether a short text says what one of `statements` does, in much the same words. */
  repetitionTest(): (text: string) => boolean {
    return coveredBy(
      this.statements().map(({ text }) => text),
      REPEATS,
    );
  }

  /** Whether a quotation opens with a known one. If the note has those words twice, they may be from the other place. */
  private extendsKnown(evidence: Evidence): boolean {
    const { source, quote } = evidence;
    const note = this.brain.notes.get(source);
    if (!note) return false;
    const known = new Set(this.quotesFrom(source).map(wording));
    if (known.size === 0 && !this.decided.has(source)) return false;
    return Array.from(quote.slice(0, LONGEST_OPENING).matchAll(WORD_END), ({ index }) => quote.slice(0, index))
      .filter((opening) => known.has(wording(opening)) || this.decided.of({ ...evidence, quote: opening }).length > 0)
      .some((opening) => wording(bodyOf(note)).split(wording(opening)).length === 2);
  }

  private quotesFrom(source: string): string[] {
    const { claims, proposals } = this.madeFrom(source);
    return [
      ...claims.map(({ observation, quote }) => quote ?? observation.text),
      ...proposals
        .flatMap((proposal) => [...claimsOf(proposal), ...proposal.dropped])
        .flatMap(quotationsOf)
        .flatMap((each) => (each.source === source ? [each.quote] : [])),
    ];
  }

  private madeFrom(source: string): Made {
    this.index ??= new SourceIndex(this.brain, this.pending.values(), this.moves);
    return this.index.madeFrom(source);
  }

  private isRule({ feedback, start, end }: PlacedObservation, note: Note): boolean {
    if (feedback) return true;
    const entry = entriesOf(note, this.brain.layout).findLast((each) => each.start <= start);
    if (entry?.form === "block") return RULE_TYPE.test(entry.text);
    return RULE_TYPE.test(note.text) || EXPLAINED.test(note.text.slice(end));
  }

  private firstSaid(): Map<string, string> {
    if (this.sentences) return this.sentences;
    const said = new Map<string, string>();
    for (const note of this.brain.notes.values())
      for (const quote of this.passagesOf(note)) remember({ source: note.path, quote }, said);
    for (const note of this.elsewhere?.mirror() ?? [])
      for (const quote of bodyOf(note).split("\n"))
        remember({ source: `the mirrored memory ${note.path}`, quote }, said);
    for (const proposal of this.pending.values())
      for (const evidence of claimsOf(proposal).flatMap(quotationsOf)) remember(evidence, said);
    this.sentences = said;
    return said;
  }

  /** What a note says that someone might recite: its quotations and its prose, or for an index what follows each link. */
  private passagesOf(note: Note): string[] {
    const { index, observations } = this.brain.layout;
    if (note.path === index?.path) return Array.from(note.text.matchAll(/\) [—–-] (.+)/g), ([, hook = ""]) => hook);
    if (!isKnowledge(note)) return [];
    const body = bodyOf(note);
    const { explanation } = observations;
    return [
      ...observationsOf(note, this.brain).flatMap((each) => quotationsIn(each).map(({ quote }) => quote ?? each.text)),
      ...outlineOf(body)
        .filter(({ kind }) => kind === "paragraph" || kind === "item")
        .map(({ start, end }) => body.slice(start, end)),
      // Where explanations follow a statement with no blank line, each line stands for itself.
      ...(explanation ? body.split("\n").map((line) => line.replace(explanation, "")) : []),
    ];
  }
}

/** Notes where each sentence of a quotation was said, unless it was said before. */
export function remember({ source, quote }: Pick<Evidence, "source" | "quote">, said: Map<string, string>): void {
  for (const sentence of sentencesIn(quote)) if (!said.has(sentence)) said.set(sentence, source);
}

function sentencesIn(text: string): string[] {
  return sentencesOf(text, [0, text.length])
    .map((range) =>
      comparable(withoutMarks(text.slice(...range)))
        .toLowerCase()
        .replace(/^"|[.!。"]+$/g, ""),
    )
    .filter(Boolean);
}
