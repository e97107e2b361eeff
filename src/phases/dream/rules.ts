/**
 * Feedback rules for the agent, each with why and how to apply it. One comes from a lesson, which is a correction by
 * the person, or from drift, which is a slip in the agent's manner that recurs in separate sessions.
 */

import * as z from "zod";
import { clipped, counted, oneLine } from "../../base";
import { redact } from "../../model/secrets/redact";
import { type Claim, type Evidence, evidenceSchema, placeOf } from "../../review/claims/claim";
import { unsupported } from "../../review/claims/support";
import { type Checked, verifyClaim } from "../../review/claims/verify";
import { type Destination, destinationOf, noteDraft } from "../knowledge/topics";
import { pendingOperations } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { hasMarkup } from "../shared/prompt";
import { isHeated } from "./affect";
import { type DreamAnswer, type DreamContext, leaveOutCited, STANCE_NAMES, verifyCitation } from "./request";

type Lesson = NonNullable<DreamAnswer["lessons"]>[number];
type Rule = Pick<Lesson, "title" | "rule" | "why" | "how">;

const CONSUMER = "The agent, in later sessions";
const SWEEPING = /\b(?:always|never|ever|every(?:where|thing)?|all|any(?:where|thing))\b/i;

/** Proposes a rule for each lesson in the answer that has none yet, and gives the proposals' ids. */
export async function proposeLessons(context: DreamContext): Promise<string[]> {
  const ids: string[] = [];
  const answered = new Set<string>();
  for (const lesson of context.answer.lessons ?? []) {
    const leaveOut = (reason: string): void => leaveOutCited(lesson, lesson.rule, reason, context);
    const verdict = await verifyLesson(lesson, context);
    if ("fault" in verdict) {
      leaveOut(verdict.fault);
      continue;
    }
    const claim = verdict.verified;
    const place = placeOf(claim.evidence);
    const known = context.sources.get(lesson.known);
    // Where `mine` has taken the same words as a fact, the rule joins it in that note.
    const quotesIt = ({ evidence }: Claim): boolean => placeOf(evidence) === place;
    const mined = pendingOperations(context, "claims").find(({ claims }) => claims.some(quotesIt));
    const turn = context.sources.get(lesson.source)?.passages.find((passage) => passage.turn === claim.evidence.turn);
    const isRule = context.known.hasRule(claim.evidence, turn?.text ?? claim.evidence.quote);
    if (known?.kind === "note") leaveOut(`${known.name} has the rule already`);
    else if (answered.has(place) || isRule) leaveOut("its correction has a rule already");
    else if (!mined && context.known.isQuoted(claim.evidence)) leaveOut("it is known, pending or rejected already");
    else {
      answered.add(place);
      const id = await proposeRule(lesson, claim, context, { destination: mined });
      if (id) ids.push(id);
    }
  }
  return ids;
}

/** Gives the proposal, unless it was refused. */
async function proposeRule(
  { title, why, how }: Rule,
  claim: Claim,
  context: PhaseContext,
  { more = [], destination }: { readonly more?: Evidence[]; readonly destination?: Destination },
): Promise<string | undefined> {
  const to = destination ?? destinationOf({ title, consumer: CONSUMER }, context);
  const place = { path: to.path, title: to.title, consumer: to.consumer, existing: to.existing };
  const rule = { ...claim, feedback: { why: oneLine(why), how: oneLine(how) } };
  const draft = noteDraft(context, place, [rule], { how: "", stamp: false });
  const { id, status } = await context.propose({
    ...draft,
    about: "rule",
    title: `Feedback rule: ${claim.text}`,
    reason: `Why: ${oneLine(why)} How to apply: ${oneLine(how)}`,
    evidence: more,
  });
  return status === "refused" ? undefined : id;
}

async function verifyLesson(lesson: Lesson, context: DreamContext): Promise<Checked<Claim>> {
  const quotation = await verifyCitation(lesson, context, "user");
  if ("fault" in quotation) return quotation;
  const { title, rule, why, how } = lesson;
  const { turn = 0, date } = quotation.verified;
  const passages = context.sources.get(lesson.source)?.passages ?? [];
  const correction = passages.filter((passage) => passage.turn === turn);
  const others = passages.filter((passage) => passage.turn !== turn);
  const words = [title, rule, why, how];
  if (!words.every((each) => /\p{L}/u.test(each))) return { fault: "it lacks a title, a why or a how" };
  if (words.some(isHeated)) return { fault: "it keeps the heat of the correction" };
  if (words.some(hasMarkup)) return { fault: "it holds a link or markup" };
  if ((await redact(words.join("\n"))) !== words.join("\n")) return { fault: "it holds a secret" };
  const sweep = SWEEPING.exec(rule)?.[0];
  if (sweep && !correction.some(({ text }) => SWEEPING.test(text)))
    return { fault: `"${sweep}" reaches further than its correction` };

  const verdict = await verifyClaim([...correction, ...others], { text: rule, quote: lesson.quote });
  if ("fault" in verdict) return verdict;
  const said = [rule, ...passages.map(({ text, redacted = text }) => redacted)].join("\n");
  for (const text of [why, how]) {
    const support = { quote: said, title: "", context: text, date, inferred: true, isExplanation: true };
    const fault = unsupported(oneLine(text), support);
    if (fault) return { fault: `in “${oneLine(text)}”, ${fault}` };
  }
  return verdict;
}

const PAGE = "drift";
const SIGHTINGS_KEPT = 40;
const QUOTED_CHARACTERS = 160;

const sightingSchema = z.object({
  stance: z.enum(STANCE_NAMES),
  evidence: evidenceSchema.extend({ origin: z.literal("transcript"), speaker: z.literal("assistant") }),
});

/** Notes each drift, and proposes a rule against one that recurs. It gives journal lines and the proposals' ids. */
export async function noteDrift(context: DreamContext): Promise<{ lines: string[]; ids: string[] }> {
  const { notebook, readings, settings } = context;
  const sightings = z.array(sightingSchema).catch([]).parse(notebook.get(PAGE));
  const lines: string[] = [];
  for (const drift of context.answer.drifts ?? []) {
    const { stance } = drift;
    const verdict = await verifyCitation(drift, context, "assistant");
    if ("fault" in verdict) {
      leaveOutCited(drift, `Drift: ${stance}`, verdict.fault, context);
      continue;
    }
    const { source, quote } = verdict.verified;
    if (sightings.some((each) => each.stance === stance && each.evidence.source === source)) continue;
    sightings.push(sightingSchema.parse({ stance, evidence: verdict.verified }));
    lines.push(`Drift, ${stance}: “${clipped(oneLine(quote), QUOTED_CHARACTERS)}” (${source})`);
    notebook.set(PAGE, sightings.slice(-SIGHTINGS_KEPT));
  }

  const ids: string[] = [];
  for (const stance of STANCE_NAMES) {
    const seen = sightings.filter((each) => each.stance === stance).map(({ evidence }) => evidence);
    const [evidence, ...more] = seen.toReversed();
    if (!evidence || seen.length < settings.driftSessions || readings.marks("dream", stance).length > 0) continue;
    const why = `The agent was ${stance} in ${counted(seen.length, "session")}.`;
    const claim = { text: STANCES[stance].rule, evidence, inferred: true };
    const id = await proposeRule({ ...STANCES[stance], why }, claim, context, { more });
    if (!id) continue;
    ids.push(id);
    readings.record("dream", stance, "rule", [id]);
  }
  return { lines, ids };
}

/** The rule against each drift. They are fixed, since there are no words of the person's to check a model's against. */
const STANCES: Readonly<Record<(typeof STANCE_NAMES)[number], Omit<Rule, "why">>> = {
  hedging: {
    title: "Answer without needless hedging",
    rule: "State what is known plainly, and name a doubt once.",
    how: "Where a fact can be checked, check it before answering.",
  },
  overreaching: {
    title: "Keep to what was asked",
    rule: "Keep changes within what was asked.",
    how: "Where other work seems worthwhile, offer it and wait for an answer.",
  },
  overclaiming: {
    title: "Report only what was checked",
    rule: "Call work done only after checking it.",
    how: "When reporting a result, say what was run and what was not.",
  },
  flattering: {
    title: "Agree only on the merits",
    rule: "Weigh a suggestion before agreeing with it.",
    how: "Leave out praise, and say so where the evidence points the other way.",
  },
};
