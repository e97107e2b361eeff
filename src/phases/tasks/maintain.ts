import { addTo } from "../../base/grouping";
import { counted } from "../../base/wording";
import { type Figures, METRICS } from "../../brain/health/metrics";
import type { Note } from "../../brain/notes/note";
import type { Choice, Draft } from "../../review/proposal";
import { closing } from "../shared/changes";
import {
  type Admission,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOf,
  type Setback,
  tally,
} from "../shared/phase";
import { askAbout, pendingQuestions, wasAsked } from "../shared/questions";
import { densify } from "./densify";
import { ANSWER_RULES, type Brief, type Case, isJudged, judgeCases, nextPortion } from "./judging";
import { PendingGraph } from "./pending-graph";
import { type Fit, type Option, optionDraft, type Placement, placeCase, placeQuestion, WORTH_ASKING } from "./placing";
import { type Strategy, strategiesOf } from "./strategies";

export const PLACE: Brief<Fit> = {
  by: "maintain",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph, in which tasks belong to epics, epics to projects, and projects serve goals. Each case holds a note that lacks its place, and numbered options.

- "fits": for a task, epic or project, finishing it is part of achieving one option; sharing a subject or a few words is not enough. For any other note, a reader of it would want that option. Give its number as "option".
- "none": it belongs with none of them. Many tasks rightly stand alone, and a wrong place is worse than none.
- "unsure": two fit equally well. The person will be asked.

${ANSWER_RULES}`,
};

const DENSIFY_WORDS = /densif|dependenc/i;

export const maintain: Phase = {
  name: "maintain",
  section: "Integrated",
  lightest: "nap",
  focus: /maintain|parent|flat|orphan|epic|goal|densif|dependenc|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { queue, scope, health } = context;
    const [did, graph] = [tally(context), new PendingGraph(context)];
    const wantsDensify = DENSIFY_WORDS.test(scope.focus ?? "");
    const setbacks: Setback[] = [];
    for (const [strategy, why] of wantsDensify ? [] : inOrder(strategiesOf(graph), graph)) {
      const pending = queue.pending.size;
      setbacks.push(...(await follow(strategy, graph)));
      if (queue.pending.size === pending && setbacks.length === 0) {
        context.remark(`Nothing more to offer to ${strategy.name}.`);
        continue;
      }
      const projected = context.projected();
      for (const metric of strategy.metrics)
        context.remark(`${METRICS[metric].label}: ${health.figures[metric]} before, ${projected[metric]} projected.`);
      remarkOnSiblings(context);
      return resultOf(`Strategy: ${strategy.name}, because ${why}. ${did()}`, setbacks);
    }

    const isWaiting = [...queue.pending.values()].some(
      ({ phase, kind }) => phase === "maintain" && kind === "reparent",
    );
    if (isWaiting && !wantsDensify) return resultOf("Densifying waits until the pending reparents are reviewed.");
    const why = wantsDensify ? "the focus asks for it" : "no other strategy is called for";
    setbacks.push(...(await densify(graph)));
    return resultOf(`Strategy: densify with dependencies, because ${why}. ${did()}`, setbacks);
  },
};

/** What the person or the last cycle asked for, then what is over its threshold, then what has the most obvious repairs. */
function* inOrder(strategies: readonly Strategy[], graph: PendingGraph): Generator<[Strategy, string]> {
  const { scope, previous, health } = graph.context;
  const next = previous?.next.filter((line) => line.startsWith("maintain")).join(" ") ?? "";
  const left = new Set(strategies);
  function* take(
    from: readonly Strategy[],
    why: (strategy: Strategy) => string | false,
  ): Generator<[Strategy, string]> {
    for (const strategy of from) {
      const reason = left.has(strategy) && why(strategy);
      if (reason && left.delete(strategy)) yield [strategy, reason];
    }
  }
  yield* take(strategies, ({ words }) => words.test(scope.focus ?? "") && "the focus asks for it");
  yield* take(strategies, ({ words }) => words.test(next) && "the last cycle left it unfinished");
  yield* take(
    strategies,
    (each) =>
      sizeOf(each, health.figures) > each.threshold &&
      `there are ${sizeOf(each, health.figures)}, more than ${each.threshold}`,
  );
  const repairs = new Map(
    [...left].map((each) => [each, each.notes.filter((note) => obviousDraft(each, note, graph)).length]),
  );
  const count = (strategy: Strategy): number => repairs.get(strategy) ?? 0;
  yield* take(
    [...left].sort((a, b) => count(b) - count(a)),
    (each) => count(each) > 0 && `it has the most obvious repairs (${count(each)})`,
  );
}

function sizeOf({ metrics }: Strategy, figures: Figures): number {
  return metrics.reduce((sum, metric) => sum + figures[metric], 0);
}

function obviousDraft(strategy: Strategy, note: Note, { context }: PendingGraph): Draft | undefined {
  const option = strategy.obvious(note);
  const draft = option && { ...optionDraft(note, option), obvious: true };
  return draft && !context.queue.isKnown(draft) ? draft : undefined;
}

async function follow(strategy: Strategy, graph: PendingGraph): Promise<Setback[]> {
  const { context } = graph;
  const { queue, settings, judge } = context;
  let room = settings.maintainChanges;
  let isUnfinished = false;
  const doubtful: Note[] = [];
  for (const note of strategy.notes) {
    const draft = obviousDraft(strategy, note, graph);
    if (!draft && !strategy.obvious(note)) doubtful.push(note);
    else if (draft && room === 0) isUnfinished = true;
    else if (draft && (await graph.propose(draft)).status === "queued") room--;
  }

  let questions = settings.taskQuestions - pendingQuestions("maintain", context).length;
  const mayGoOn = room > 0 && (judge !== undefined || questions > 0);
  const turn = nextPortion(`maintain-${strategy.metrics[0]}`, mayGoOn ? doubtful : [], settings.maintainScan, context);
  const strength = ({ options }: Placement): number => options[0]?.strength ?? 0;
  const placeless: Note[] = [];
  const cases: Case<Fit>[] = [];
  const unasked = turn.notes.filter(
    (note) => !queue.isKnown(placeQuestion({ note, options: [], question: "" }, "place", "")),
  );
  for (const placement of unasked.map(strategy.placement).sort((a, b) => strength(b) - strength(a))) {
    const { note, options } = placement;
    const isKnown = (option: Option): boolean => queue.isKnown(optionDraft(note, option));
    const each = placeCase(placement, graph, async (given): Promise<Admission[]> => {
      const hasNone = given ? given.verdict === "none" : strength(placement) < WORTH_ASKING;
      if (hasNone) placeless.push(note);
      if (hasNone || (!given && questions <= 0)) return [];
      questions--;
      const reason = given?.reason || options[0]?.change().reason || "";
      return [await graph.propose(placeQuestion(placement, "place", reason))];
    });
    if (cases.length >= room) isUnfinished ||= options.length > 0;
    else if (options.some(isKnown) || isJudged(PLACE.by, each, context)) continue;
    else if (judge && options.length > 0) cases.push(each);
    else await each.settle(undefined);
  }
  const setbacks = await judgeCases(context, PLACE, cases);
  await offerArchive(
    placeless.filter((note) => strategy.mayArchive?.(note)),
    context,
  );
  if (!isUnfinished && setbacks.length === 0) turn.finish();
  if (isUnfinished || turn.waiting > 0) context.next(`maintain: go on to ${strategy.name}.`);
  if (!judge && doubtful.length > 0)
    context.remark(`A model would choose a place for up to ${counted(doubtful.length, "note")}.`);
  return setbacks;
}

async function offerArchive(notes: readonly Note[], context: PhaseContext): Promise<void> {
  const members = notes
    .filter((note) => !wasAsked("old-tasks", note, context))
    .map((note) => ({
      note,
      choices: (): Choice[] => [closing("archive", note, "Old, and part of no epic.", context)],
    }));
  const title = (count: number): string => `Archive ${counted(count, "old task")} with no place in the graph?`;
  await askAbout({ by: "placeless", members, title, reason: "Long unchanged, and no epic fits:" }, context);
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
