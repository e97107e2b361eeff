/**
 * The `maintain` phase improves the shape of the task graph. Each cycle follows one strategy: one of those in
 * `strategies.ts`, which find notes a place, or else `densify.ts`, which adds dependencies.
 */

import { addTo, counted } from "../../base";
import { METRICS } from "../../brain/health/metrics";
import type { Note } from "../../brain/notes/note";
import type { Draft } from "../../review/proposal";
import { countQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { pendingQuestions } from "../shared/questions";
import { type TaskContext, taskContext } from "./context";
import { densify } from "./densify";
import { type Brief, type Case, isJudged, judgeCases, nextPortion } from "./judging";
import { askAboutMentions } from "./mentions";
import { type Fit, type Option, optionDraft, type Placement, placeCase, placeQuestion, WORTH_ASKING } from "./placing";
import { type Strategy, strategiesOf } from "./strategies";

/** With no model, ranking places for a note can only lead to a question, so a few questions need few notes ranked. */
const RANKED_PER_QUESTION = 10;
const DENSIFY_WORDS = /densif|dependenc/i;

export const maintain: Phase = {
  name: "maintain",
  section: "Integrated",
  lightest: "nap",
  focus: /maintain|parent|flat|orphan|epic|goal|densif|dependenc|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    const { queue, scope, health } = context;
    const wantsDensify = DENSIFY_WORDS.test(scope.focus ?? "");
    const setbacks: Setback[] = [];
    for (const [strategy, why] of wantsDensify ? [] : inOrder(strategiesOf(context), context)) {
      const queued = countQueued(context);
      setbacks.push(...(await follow(strategy, context)));
      if (queued() === 0 && setbacks.length === 0) {
        context.remark(`Nothing more to offer to ${strategy.name}.`);
        continue;
      }
      const projected = context.projected();
      for (const metric of strategy.metrics)
        context.remark(`${METRICS[metric].label}: ${health.figures[metric]} before, ${projected[metric]} projected.`);
      remarkOnSiblings(context);
      return resultOf(`Strategy: ${strategy.name}, because ${why}. ${context.proposed()}`, setbacks);
    }

    const isWaiting = [...queue.pending.values()].some((each) => each.phase === "maintain" && each.kind === "reparent");
    if (isWaiting && !wantsDensify) return resultOf("Densifying waits until the pending reparents are reviewed.");
    const why = wantsDensify ? "the focus asks for it" : "no other strategy is called for";
    setbacks.push(...(await densify(context)));
    return resultOf(`Strategy: densify with dependencies, because ${why}. ${context.proposed()}`, setbacks);
  },
};

const PLACE: Brief<Fit> = {
  by: "maintain",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph, in which tasks belong to epics, epics to projects, and projects serve goals. Each case holds a note that lacks its place, and numbered options.

- "fits": for a task, epic or project, finishing it is part of achieving one option; sharing a subject or a few words is not enough. For any other note, a reader of it would want that option. Give its number as "option".
- "none": it belongs with none of them. Many tasks rightly stand alone, and a wrong place is worse than none.
- "unsure": two fit equally well. The person will be asked.`,
};

/** The strategies to try, each with why: those asked for, those over their threshold, then by their obvious repairs. */
function* inOrder(strategies: readonly Strategy[], context: TaskContext): Generator<[Strategy, string]> {
  const { scope, previous, health } = context;
  const size = ({ metrics }: Strategy): number => metrics.reduce((sum, metric) => sum + health.figures[metric], 0);
  const reasons: ((strategy: Strategy) => string | false | undefined)[] = [
    ({ words }) => words.test(scope.focus ?? "") && "the focus asks for it",
    (each) => previous?.next.includes(unfinishedLine(each)) && "the last cycle left it unfinished",
    (each) => size(each) > each.threshold && `there are ${size(each)}, more than ${each.threshold}`,
  ];
  const left = new Set(strategies);
  for (const reasonFor of reasons)
    for (const strategy of left) {
      const reason = reasonFor(strategy);
      if (reason && left.delete(strategy)) yield [strategy, reason];
    }
  const repairs = (each: Strategy): number => each.notes.filter((note) => obviousDraft(each, note, context)).length;
  const counts = Array.from(left, (each) => [each, repairs(each)] as const).sort((a, b) => b[1] - a[1]);
  for (const [each, count] of counts) if (count > 0) yield [each, `it has the most obvious repairs (${count})`];
}

/** The "Next" line for a strategy that has more to do. A stored cycle holds only this line, so its wording must stay. */
function unfinishedLine({ name }: Strategy): string {
  return `maintain: go on to ${name}.`;
}

function obviousDraft(strategy: Strategy, note: Note, context: TaskContext): Draft | undefined {
  const option = strategy.obvious(note);
  const draft = option && { ...optionDraft(note, option), obvious: true };
  return draft && !context.queue.isKnown(draft) ? draft : undefined;
}

/** Proposes the obvious repairs. For a portion of the other notes, a model or else the person chooses a place. */
async function follow(strategy: Strategy, context: TaskContext): Promise<Setback[]> {
  const { queue, settings, judge } = context;
  let room = settings.maintainChanges;
  let isUnfinished = false;
  const doubtful: Note[] = [];
  for (const note of strategy.notes) {
    const draft = obviousDraft(strategy, note, context);
    if (!draft && !strategy.obvious(note)) doubtful.push(note);
    else if (draft && room === 0) isUnfinished = true;
    else if (draft && (await context.propose(draft)).status === "queued") room--;
  }

  let questions = Math.min(settings.taskQuestions - pendingQuestions("maintain", context).length, context.questionRoom);
  const mayGoOn = room > 0 && (judge !== undefined || questions > 0);
  const portion = nextPortion(
    `maintain-${strategy.metrics[0]}`,
    mayGoOn ? doubtful : [],
    judge ? settings.maintainScan : Math.min(settings.maintainScan, questions * RANKED_PER_QUESTION),
    context,
  );
  const strength = ({ options }: Placement): number => options[0]?.strength ?? 0;
  const cases: Case<Fit>[] = [];
  const unasked = portion.notes.filter(
    (note) => !queue.isKnown(placeQuestion({ note, options: [], question: "" }, "place", "")),
  );
  for (const placement of unasked.map(strategy.placement).sort((a, b) => strength(b) - strength(a))) {
    const { note, options } = placement;
    if (!judge && questions <= 0) continue;
    const isKnown = (option: Option): boolean => queue.isKnown(optionDraft(note, option));
    const each = placeCase(placement, context, async (given) => {
      const hasNone = given ? given.verdict === "none" : strength(placement) < WORTH_ASKING;
      if (hasNone || (!given && questions <= 0)) return [];
      questions--;
      const reason = `${given?.reason || options[0]?.change().reason} ${strategy.stake}`;
      return [await context.propose(placeQuestion(placement, "place", reason))];
    });
    if (cases.length >= room) isUnfinished ||= options.length > 0;
    else if (options.some(isKnown) || isJudged(PLACE.by, each, context)) continue;
    else if (judge && options.length > 0) cases.push(each);
    else await each.settle(undefined);
  }
  const setbacks = await judgeCases(context, PLACE, cases);
  // A title's words also meet by chance, so only an owner who asks about orphans is shown where they do.
  const isAskedFor = strategy.words.test(context.scope.focus ?? "");
  if (strategy.asksAboutMentions && isAskedFor && !judge) await askAboutMentions(strategy.notes, context);
  if (!isUnfinished && setbacks.length === 0) portion.finish();
  if (isUnfinished || portion.waiting > 0) context.next(unfinishedLine(strategy));
  if (!judge && doubtful.length > 0)
    context.remark(`A model would choose a place for up to ${counted(doubtful.length, "note")}.`);
  return setbacks;
}

/** Names the proposals that share a parent, so that they can be accepted in one go. */
function remarkOnSiblings({ queue, brain, cycle, remark }: PhaseContext): void {
  const byParent = new Map<string, string[]>();
  for (const proposal of queue.pending.values()) {
    const parent = proposal.kind === "reparent" && proposal.cycle === cycle && proposal.targets[1];
    if (parent) addTo(byParent, parent, proposal.id);
  }
  for (const [parent, ids] of byParent)
    if (ids.length > 1) remark(`${ids.length} go under “${brain.notes.get(parent)?.title}”: accept ${ids.join(" ")}`);
}
