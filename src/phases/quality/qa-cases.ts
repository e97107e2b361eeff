/** A proposal's claims as QA is shown them: each with its quotations, and as little else as it takes to read them. */

import { bestFirst, clipped, groupBy, oneLine } from "../../base";
import { holdsBlocks } from "../../brain/notes/entries";
import type { Shared } from "../../brain/shared-view";
import { noteSource, type Passage } from "../../brain/sources";
import { sentencesOf } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { checkOf } from "../../review/claims/check";
import { type Claim, type Evidence, quotationsOf } from "../../review/claims/claim";
import { type Setting, settingOf } from "../../review/claims/setting";
import { type ClaimsOperation, claimsOf, type Proposal } from "../../review/proposal";
import { sharedProposals } from "../../review/sharing";
import { agreement, termSet } from "../../search";
import { transcriptNamed } from "../../transcripts/source";
import { sharedStatements, statementsOf } from "../knowledge/statements";
import type { PhaseContext } from "../shared/phase";
import { partsOf, turnsIn } from "../shared/pieces";
import { type PromptText, shown } from "../shared/prompt";
import type { Case } from "./qa-request";

/** In characters: the longest line of context, and how far before a quotation its subject is sought. */
const LONGEST_CONTEXT = 140;
const LONGEST_SEQUEL = 80;
/** How many of the headings and items above a quotation are shown, and how many characters of each. */
const MOST_ABOVE = 4;
const LONGEST_ABOVE = 60;
const LOOK_BACK = 1200;
const RELATED_NOTES = 3;
/** A known statement is shown with a claim that has this much of its terms in common with it. */
const NEAR = 0.5;

/** Makes the cases of one cycle, reading each source at most once. */
export class CaseMaker {
  private readonly sources = new Map<string, Promise<Passage[]>>();

  constructor(private readonly context: PhaseContext) {}

  /** The cases for those of a proposal's claims that `isDue` picks. */
  async casesOf(proposal: Shared<Proposal>, isDue: (claim: Claim) => boolean): Promise<Case[]> {
    const cases: Case[] = [];
    for (const operation of proposal.operations) {
      if (operation.op !== "claims") continue;
      const consumer = this.context.brain.notes.get(operation.consumer)?.title ?? operation.consumer;
      const known = await this.knownOn(proposal, operation);
      const statements = groupBy(operation.claims, (claim) => claim.supports ?? (claim.inferred ? claim.text : claim));
      for (const claims of [...statements.values()].filter((each) => each.some(isDue))) {
        const text = await this.textOf(proposal, claims, known);
        cases.push({ proposal, claims, note: { title: operation.title, for: consumer }, text });
      }
    }
    return cases;
  }

  /** The case for a claim's repair. */
  async reworded(failed: Case, claim: Claim): Promise<Case> {
    return { ...failed, claims: [claim], text: await this.textOf(failed.proposal, [claim], []) };
  }

  /** A quotation that was found when it was queued stands after its transcript is lost, and is then its own source. */
  async passagesOf(evidence: Evidence): Promise<Passage[]> {
    const reading = this.sources.get(evidence.source) ?? this.read(evidence);
    this.sources.set(evidence.source, reading);
    const { quote, start: _start, ...place } = evidence;
    const passages = await reading;
    return settingOf(passages, evidence) ? passages : [{ ...place, text: quote }];
  }

  private async read({ source, session }: Evidence): Promise<Passage[]> {
    const { brain, shared, outside } = this.context;
    const note = shared.note(source);
    if (note) {
      const [passage] = noteSource(note, brain).passages;
      return [{ ...passage, redacted: await redact(passage.text) }];
    }
    const transcript = session === undefined ? undefined : transcriptNamed(await outside.transcripts(), session);
    const conversation = await (transcript && outside.conversation(transcript).catch(() => undefined));
    return transcript && conversation ? turnsIn(await partsOf(transcript, conversation, shared)) : [];
  }

  private async textOf(
    proposal: Shared<Proposal>,
    claims: readonly [Claim, ...Claim[]],
    known: readonly string[],
  ): Promise<PromptText> {
    const [first] = claims;
    const { text, supports, feedback, inferred } = first;
    const isVerbatim = checkOf(first) === "verbatim";
    const explained = feedback ? `${text} Why: ${feedback.why} How to apply: ${feedback.how}` : text;
    const statement = supports ?? explained;
    const lines = [`${isVerbatim ? "(word for word) " : inferred || supports ? "(inferred) " : ""}${statement}`];
    // An item that its writer marked was taken by code, which has already looked at what it stands under.
    const isMarked = first.label !== undefined;
    for (const claim of isVerbatim && isMarked ? [] : claims) {
      if (supports) lines.push(`from: ${claim.text}`);
      const quotations = quotationsOf(claim);
      const quoted = termSet(quotations.map(({ quote, speaker = "" }) => `${speaker} ${quote}`).join("\n"));
      const unquoted = new Set([...termSet(claim.text)].filter((term) => !quoted.has(term) && /\p{L}/u.test(term)));
      for (const evidence of quotations) lines.push(...(await this.inContext(evidence, claim, unquoted)));
    }
    const own = termSet(statement);
    const nearness = (each: string): number => agreement(own, termSet(each));
    const [nearest] = bestFirst(known, nearness);
    if (nearest && nearness(nearest) >= NEAR) lines.push(`known: ${clipped(nearest, 2 * LONGEST_CONTEXT)}`);
    return shown(proposal, lines.map(oneLine).join("\n"));
  }

  /** `unquoted` holds the claim's terms that no quotation has. Those that a line accounts for are taken out of it. */
  private async inContext(evidence: Evidence, claim: Claim, unquoted: Set<string>): Promise<string[]> {
    // The text is redacted before it is cut: half a secret is not recognised.
    const passages = (await this.passagesOf(evidence)).map((each) => ({ ...each, text: each.redacted ?? each.text }));
    const setting = settingOf(passages, evidence);
    const speaker = setting?.utterances[0]?.speaker ?? evidence.speaker;
    for (const term of termSet(setting?.speakers.join(" ") ?? "")) unquoted.delete(term);
    const said = [
      speaker && !evidence.quote.slice(0, 40).includes(`${speaker}:`) ? speaker : undefined,
      /\d{4}/.test(claim.text) ? evidence.date : undefined,
    ].filter(Boolean);
    const isVerbatim = checkOf(claim) === "verbatim" && evidence.quote === claim.evidence.quote;
    const quotation = isVerbatim ? [] : [`> ${said.length > 0 ? `(${said.join(", ")}) ` : ""}${evidence.quote}`];
    if (!setting) return quotation;
    const under = trailOf(setting.above, lender(setting.above, unquoted));
    // A block's neighbours are unrelated to it, so it is shown without them.
    if (holdsBlocks(evidence.source, this.context.brain.layout)) return [...labelled("under", under), ...quotation];

    const turn = (offset: number): Passage | undefined =>
      passages.find((each) => evidence.turn !== undefined && each.turn === evidence.turn + offset);
    const earlier = `${turn(-1)?.text ?? ""}\n${setting.text.slice(0, setting.start)}`.slice(-LOOK_BACK);
    const before = isVerbatim ? preludeOf(setting) : lender(sentencesIn(earlier).reverse(), unquoted);
    const after = sequelOf(setting, evidence, turn(1));
    return [...labelled("under", under), ...labelled("before", before), ...quotation, ...labelled("after", after)];
  }

  /** What the note that it adds to says, and the nearest others, and what passed QA and still waits. */
  private async knownOn(proposal: Proposal, operation: ClaimsOperation): Promise<string[]> {
    const { shared, queue } = this.context;
    const quoted = new Set(operation.claims.map(({ evidence }) => evidence.source));
    const query = { key: "", title: operation.title, body: operation.claims.map(({ text }) => text).join("\n") };
    // A synthesis repeats its sources on purpose, so it is compared only with other syntheses.
    const nearest = shared
      .find("knowledge", query, RELATED_NOTES, ({ path }) => !quoted.has(path))
      .map(({ note }) => note)
      .filter(({ type }) => proposal.kind !== "synthesis" || type === "synthesis");
    const notes = new Set([shared.note(operation.path) ?? [], nearest].flat());
    const written = [...notes].flatMap((note) => sharedStatements(statementsOf(note, this.context), shared));
    const waiting = [...queue.pending.values()].filter(
      ({ qa, operations }) =>
        qa?.passed && operations.some(({ op, path }) => op === "claims" && path === operation.path),
    );
    const pending = sharedProposals(waiting, shared).flatMap(claimsOf);
    return Promise.all([...written.map(({ says }) => says), ...pending.map(({ text }) => text)].map(redact));
  }
}

function labelled(label: string, text: string | undefined): string[] {
  return text ? [`${label}: ${text}`] : [];
}

/** The nearest headings and items above, outermost first. The one that `lends` a claim its subject is shown at more length. */
function trailOf(above: readonly string[], lends: string | undefined): string {
  const trail = above.flatMap((text, at) => {
    if (clipped(text, LONGEST_CONTEXT) === lends) return lends;
    return at < MOST_ABOVE ? clipped(text, LONGEST_ABOVE) : [];
  });
  return trail.reverse().join(" / ");
}

/** The sentence before a quotation, on its own line of the source. */
function preludeOf({ text, start }: Setting): string | undefined {
  const line =
    text
      .slice(Math.max(0, start - LOOK_BACK), start)
      .split("\n")
      .at(-1) ?? "";
  const prelude = sentencesIn(line.trim()).at(-1);
  return prelude && /\p{L}/u.test(prelude) ? clipped(prelude, LONGEST_SEQUEL) : undefined;
}

function sentencesIn(text: string): string[] {
  return text.split("\n").flatMap((line) => sentencesOf(line, [0, line.length]).map((range) => line.slice(...range)));
}

/** The text from which a claim takes most of the terms that its quotations lack. Those then count as accounted for. */
function lender(texts: readonly string[], unquoted: Set<string>): string | undefined {
  const lent = (text: string): string[] => [...termSet(text)].filter((term) => unquoted.has(term));
  const [best] = bestFirst(
    texts.map((text) => clipped(text, LONGEST_CONTEXT)),
    (text) => lent(text).length,
  );
  if (best === undefined || lent(best).length === 0) return undefined;
  for (const term of lent(best)) unquoted.delete(term);
  return best;
}

/** Where a quotation would be taken back: in the person's reply to an assistant, or else in the next sentence. */
function sequelOf({ text, end }: Setting, { speaker }: Evidence, next: Passage | undefined): string | undefined {
  const isReplied = speaker === "assistant" && next?.speaker === "user";
  // A paragraph may go on in the next line.
  const [rest = ""] = text
    .slice(end)
    .replace(/\r?\n(?=\p{L})/gu, " ")
    .split("\n", 1);
  const sequel = isReplied ? `(user) ${next.text}` : sentencesIn(rest.trim())[0];
  return sequel && /\p{L}/u.test(sequel) ? clipped(oneLine(sequel), LONGEST_SEQUEL) : undefined;
}
