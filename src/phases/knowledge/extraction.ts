/** A model reads sources and states claims; code verifies each, allows one repair, and lists what it drops. */
import { outlineOf } from "../../markdown/blocks";
import type { Inquiry } from "../../model/judge";
import type { Claim } from "../../review/claims/claim";
import { type Passage, verifyClaim } from "../../review/claims/verify";
import { agreement } from "../../search/sameness";
import { termSet, terms } from "../../search/terms";
import { brainTools } from "../shared/brain-tools";
import type { PhaseContext, Setback } from "../shared/phase";
import { element, steering } from "../shared/prompt";
import { background } from "./background";
import {
  claimsAnswer,
  type MemoryClaim,
  memoryAnswer,
  memorySystem,
  repairPrompt,
  type StatedClaim,
} from "./extraction-prompt";
import type { Topic } from "./topics";

/** An episode or a transcript, or a piece of one. */
export interface Source {
  readonly id: string;
  readonly title: string;
  readonly date: string;
  /** As the model sees it. */
  readonly text: string;
  /** Where its quotations must be found. */
  readonly passages: readonly Passage[];
}

export interface ExtractedClaim {
  readonly claim: Claim;
  readonly topic: Topic;
}

export interface Extraction {
  readonly purpose: string;
  readonly system: string;
  /** Goes just before the sources, and cannot be quoted. */
  readonly lead?: string;
  readonly sources: readonly Source[];
  /** Found earlier in this phase and not yet proposed, so that one subject keeps one title. */
  readonly earlier: readonly ExtractedClaim[];
}

/** With a setback the sources stay unread, though what was verified before it stands. */
export interface Extracted {
  readonly findings: readonly ExtractedClaim[];
  readonly setback?: Setback;
}

interface Passed extends ExtractedClaim {
  readonly stated: StatedClaim;
}

interface Failed {
  readonly claim: StatedClaim;
  readonly fault: string;
}

/** A claim with the same quotation and another text just reaches this. */
const LEAST_LIKENESS = 0.3;
/** A longer heading may be a statement. */
const HEADING_WORDS = 4;

export async function extract(context: PhaseContext, extraction: Extraction): Promise<Extracted> {
  const { purpose, system, lead = "", sources, earlier } = extraction;
  const { judge } = context;
  if (!judge) return { findings: [] };
  const found = earlier.map(({ topic, claim }) => ({ title: topic.title, claims: [claim.text] }));
  const quoted = sources.map(({ id, title, date, text }) => element("source", { id, title, date }, text)).join("\n\n");
  const prompt = `${await background(context, sources, found)}${lead}${quoted}${steering(context)}`;
  const { store } = context.brain.layout;
  const inquiry: Inquiry<{ claims: MemoryClaim[] }> = store
    ? { purpose, system: memorySystem(store), prompt, schema: memoryAnswer(store) }
    : { purpose, system, prompt, schema: claimsAnswer, tools: brainTools(context) };
  const first = await judge.ask(inquiry);
  if (first.outcome !== "answered") return { findings: [], setback: first };

  const { passed, failed } = await check(first.answer.claims, sources, context);
  const repairable = failed.filter(({ fault }) => !fault.endsWith("holds a secret"));
  const second =
    repairable.length > 0
      ? await judge.ask({
          ...inquiry,
          purpose: `${purpose} (repair)`,
          prompt: `${prompt}\n\n${repairPrompt(repairable)}`,
        })
      : undefined;
  const restated = second?.outcome === "answered" ? (await check(second.answer.claims, sources, context)).passed : [];
  const offered = restated.filter(
    (each, index) => ![...passed, ...restated.slice(0, index)].some((other) => isSame(other.claim, each.claim)),
  );
  const { mended, repairs } = pairRepairs(repairable, offered);

  const nameOf = (id: string): string => sourceOf(id, sources)?.passages[0]?.source ?? id;
  for (const { claim, fault } of failed.filter((each) => !mended.has(each)))
    context.leaveOut({ source: nameOf(claim.source), text: claim.text, reason: fault });
  for (const { claim } of offered.filter((each) => !repairs.includes(each)))
    context.leaveOut({
      source: claim.evidence.source,
      text: claim.text,
      reason: "it came as a repair, and repairs nothing",
    });
  return { findings: [...passed, ...repairs], setback: second?.outcome === "answered" ? undefined : second };
}

function isSame(a: Claim, b: Claim): boolean {
  return a.text === b.text && a.evidence.source === b.evidence.source;
}

/** Which failed claim each repair stands for. One repair mends one claim, the likeliest pairs first. */
function pairRepairs(
  failed: readonly Failed[],
  offered: readonly Passed[],
): { mended: Set<Failed>; repairs: Passed[] } {
  const pairs = failed
    .flatMap((fault) => offered.map((repair) => ({ fault, repair, score: likeness(fault.claim, repair.stated) })))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  const mended = new Set<Failed>();
  const used = new Set<Passed>();
  for (const { fault, repair } of pairs) {
    if (mended.has(fault) || used.has(repair)) continue;
    mended.add(fault);
    used.add(repair);
  }
  // A claim may come back split in two, so a repair stands even where another has mended its claim.
  return { mended, repairs: offered.filter((each) => pairs.some(({ repair }) => repair === each)) };
}

function likeness(a: StatedClaim, b: StatedClaim): number {
  return (2 * agreement(termSet(a.text), termSet(b.text)) + agreement(termSet(a.quote), termSet(b.quote))) / 3;
}

/** Ids are compared as `element` writes them, since that is all that the model saw. */
function sourceOf(id: string, sources: readonly Source[]): Source | undefined {
  const shown = (text: string): string => element("source", { id: text.trim().normalize() }, "");
  return sources.find((source) => source.id === id) ?? sources.find((source) => shown(source.id) === shown(id));
}

async function check(
  claims: readonly MemoryClaim[],
  sources: readonly Source[],
  { brain }: PhaseContext,
): Promise<{ passed: Passed[]; failed: Failed[] }> {
  const passed: Passed[] = [];
  const failed: Failed[] = [];
  for (const stated of claims) {
    const source = sourceOf(stated.source, sources);
    const lack = !source
      ? "it names a source that was not given"
      : !/\p{L}/u.test(stated.consumer) || /^\W*(none|nobody|no one|n\/a|unknown)\W*$/i.test(stated.consumer)
        ? "it names no consumer"
        : !/[\p{L}\p{N}]/u.test(stated.topic) && "it names no topic";
    const verdict = lack ? { fault: lack } : await verifyClaim(source?.passages ?? [], stated);
    if ("fault" in verdict) failed.push({ claim: stated, fault: verdict.fault });
    else if (isBare(verdict.verified, source?.passages ?? []))
      failed.push({ claim: stated, fault: "its quotation is only code or a short heading, and states nothing" });
    else {
      const consumer = brain.resolve(stated.consumer, "")?.path ?? stated.consumer;
      const { part = "fact", kind } = stated;
      const claim = part === "fact" ? verdict.verified : { ...verdict.verified, part };
      passed.push({ stated, claim, topic: { title: stated.topic, consumer, kind } });
    }
  }
  return { passed, failed };
}

function isBare({ evidence: { quote, start, turn } }: Claim, passages: readonly Passage[]): boolean {
  const text = passages.find((passage) => passage.turn === turn)?.text ?? "";
  const blocks = outlineOf(text).filter((block) => block.start < start + quote.length && block.end > start);
  const isBareBlock = ({ kind, start: from, end }: (typeof blocks)[number]): boolean =>
    kind === "code" || (kind === "heading" && terms(text.slice(from, end)).length <= HEADING_WORDS);
  return /^`[^`]+`$/.test(quote) || (blocks.length > 0 && blocks.every(isBareBlock));
}
