/** Possible duplicates, found without comparing every pair. */

import { compareDays } from "../../base/dates";
import { messageOf } from "../../base/refusal";
import { counted } from "../../base/wording";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { ancestorsOf } from "../../brain/tree";
import { firstText } from "../../markdown/fields";
import type { Draft } from "../../review/proposal";
import { overlap } from "../../search/sameness";
import { termSet } from "../../search/terms";
import { meaningScore, VectorIndex } from "../../search/vector-index";
import { noChange, openWork, titleEvidence } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf, tally } from "../shared/phase";
import { pendingQuestions } from "../shared/questions";
import { differInFigures, titleKey, wordsOf } from "./bodies";
import { ANSWER_RULES, type Brief, type Case, isJudged, judgeCases, nextPortion, sharedDeadline } from "./judging";
import { areSiblings, BODIES_DIFFER, bodyDifference, doubtAbout, obviousSets, titleGroups } from "./likeness";
import { areChained, mergeMustWait, merging, repointing, survivorOf, taskMergeDraft } from "./merge";
import { PendingGraph } from "./pending-graph";

export type Sameness = "unsure" | "same" | "different";

export const DEDUPE: Brief<Sameness> = {
  by: "dedupe",
  verdicts: ["unsure", "same", "different"],
  system: `You look after a person's task list. Each case holds two open tasks with similar wording. Decide whether they are one task written down twice.

- "same": finishing either one would finish the other. One will be closed, so nothing that it asks for may be missing from the other.
- "different": they differ in version, object, person, place or period; or one is a part, a follow-up or a later round of the other. A shared template or subject does not make two tasks the same.
- "unsure": the notes could mean either. The person will be asked, so keep this for real doubt.

${ANSWER_RULES}`,
};

export const dedupe: Phase = {
  name: "dedupe",
  section: "Pruned",
  lightest: "nap",
  focus: /dedup|duplicat|merg|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings, judge } = context;
    const [did, isLate, graph] = [tally(context), sharedDeadline(context), new PendingGraph(context)];
    const free = (): Note[] => openWork(brain).filter((note) => graph.isFree(note));
    const groups = titleGroups(free());
    const { room, undecided } = await mergeObvious(groups, graph);
    await repointStragglers(graph);
    if (room === 0) {
      context.next("dedupe: more duplicates may remain.");
      return resultOf(did());
    }

    const asked = pendingQuestions("dedupe", context);
    let questions = settings.taskQuestions - asked.length;
    const taken = new Set([...undecided, ...asked.flatMap(({ targets }) => targets)]);
    const tasks = free().sort((a, b) => compareDays(b.created, a.created));
    const turn = nextPortion("dedupe", judge || questions > 0 ? tasks : [], settings.duplicateScan, context);
    const cases: Case<Sameness>[] = [];
    let [left, unjudged] = [0, 0];
    for (const pair of await findPairs(turn.notes, turn.notes.length > 0 ? tasks : [], groups, context)) {
      const { notes } = pair;
      // One pair for each note at a time: likeness does not chain.
      if (notes.some(({ path }) => taken.has(path)) || areChained(...notes, graph) || mergeMustWait(notes, graph))
        continue;
      if (!judge && !pair.likely) unjudged++;
      else if (cases.length >= (judge ? room : questions)) left++;
      else if (!isJudged(DEDUPE.by, { notes }, context) && !isKnown(pair, graph)) {
        for (const { path } of notes) taken.add(path);
        cases.push(caseOf(pair, graph, () => questions-- > 0));
      }
    }
    const setbacks = await judgeCases(context, DEDUPE, cases, isLate);
    if (left === 0 && setbacks.length === 0 && !isLate()) turn.finish();
    if (left + turn.waiting > 0) context.next("dedupe: more tasks wait to be compared.");
    if (unjudged > 0) context.remark(`A model would judge ${counted(unjudged, "more pair")} of similar tasks.`);
    if (questions <= 0 && !judge && queue.pending.size > 0)
      context.remark("More questions wait until these are answered.");
    return resultOf(did(), setbacks);
  },
};

/** Gives how many more merges the cycle may propose, and the notes whose obvious merge was put off or rejected. */
async function mergeObvious(
  groups: readonly Note[][],
  graph: PendingGraph,
): Promise<{ room: number; undecided: string[] }> {
  const { brain, settings } = graph.context;
  const undecided: string[] = [];
  let room = settings.merges;
  // Parents first: the children of two duplicates then count as having one parent.
  const ordered = groups
    .map((group) => ({ group, depth: Math.max(...group.map(({ path }) => ancestorsOf(brain, path).length)) }))
    .sort((a, b) => a.depth - b.depth);
  for (const { group } of ordered) {
    for (const notes of room > 0 ? obviousSets(group, graph) : []) {
      const difference = await bodyDifference(notes);
      const draft = taskMergeDraft(
        notes,
        difference
          ? `The titles are the same. Of the bodies, ${difference}.`
          : "The titles are the same, and the bodies do not differ in any word.",
        graph.context,
        graph.successorOf,
      );
      const mayGo = room > 0 && !mergeMustWait(notes, graph);
      if (mayGo && (await graph.propose({ ...draft, obvious: true })).status === "queued") room--;
      else undecided.push(...draft.targets);
    }
  }
  return { room, undecided };
}

/** References to a closed duplicate, such as those written after its merge was proposed. */
async function repointStragglers(graph: PendingGraph): Promise<void> {
  const { brain } = graph.context;
  for (const note of brain.notes.values()) {
    const successor = isWork(note) && !isOpen(note) && firstText(note.fields, "superseded_by");
    const survivor = successor && noteNamedBy(successor, note, brain);
    if (!survivor || !graph.staysOpen(survivor)) continue;
    const mayChange = (referrer: Note): boolean =>
      isWork(referrer) &&
      isOpen(referrer) &&
      graph.isFree(referrer) &&
      !graph.getsParent(referrer) &&
      !graph.isWithin(survivor, referrer) &&
      !graph.waitsFor(survivor, referrer);
    const operations = repointing([note], survivor, brain, mayChange);
    if (operations.length === 0) continue;
    await graph.propose({
      kind: "link",
      title: `Point references to a closed duplicate at “${survivor.title}”`,
      reason: `${note.path} is superseded by ${survivor.path}, but open tasks still name it.`,
      targets: [note.path, survivor.path],
      evidence: titleEvidence(note),
      operations,
      obvious: true,
    });
  }
}

function isKnown(pair: TaskPair, graph: PendingGraph): boolean {
  const { queue } = graph.context;
  return (
    queue.isKnown(questionDraft(pair, undefined, graph)) ||
    queue.isKnown(taskMergeDraft(pair.notes, "", graph.context, graph.successorOf))
  );
}

function questionDraft(
  { notes, score }: TaskPair,
  said: string | undefined,
  graph: PendingGraph,
  difference?: string,
): Draft {
  const [a, b] = notes;
  const sameTitle = titleKey(a.title) === titleKey(b.title);
  const doubt = doubtAbout(a, b, graph);
  const likeness = sameTitle ? "The titles are the same" : `They are ${Math.round(score * 100)}% alike`;
  const best = survivorOf(notes, graph.context.brain);
  return {
    kind: "question",
    about: "duplicate",
    title: sameTitle ? `Are the two tasks “${a.title}” the same?` : `Are “${a.title}” and “${b.title}” the same task?`,
    reason:
      said ||
      `${likeness}${doubt ? `, but ${doubt}` : ""}${doubt === BODIES_DIFFER && difference ? `: ${difference}` : ""}.`,
    targets: [a.path, b.path],
    evidence: notes.flatMap(titleEvidence),
    choices: [
      ...[best, best === a ? b : a].map((survivor) => ({
        ...merging(notes, survivor, "Choose this if they are the same task.", graph.context, graph.successorOf),
        title: `Merge them into “${survivor.title}” (${survivor.path})`,
      })),
      noChange("Keep both"),
    ],
  };
}

function caseOf(pair: TaskPair, graph: PendingGraph, mayAsk: () => boolean): Case<Sameness> {
  const { notes } = pair;
  return {
    notes,

    async settle(given): Promise<Admission[]> {
      if (given?.verdict === "different" || (!given && !(pair.likely && mayAsk()))) return [];
      const mayMerge = !mergeMustWait(notes, graph) && !areChained(...notes, graph);
      const draft =
        given?.verdict === "same" && mayMerge
          ? taskMergeDraft(notes, given.reason, graph.context, graph.successorOf)
          : questionDraft(pair, given?.reason, graph, await bodyDifference(notes));
      return [await graph.propose(draft)];
    },
  };
}

const NEIGHBOURS = 4;

export interface TaskPair {
  /** In the order of their paths. */
  readonly notes: readonly [Note, Note];
  readonly score: number;
  /** Worth the person's time even with no model's judgement. */
  readonly likely: boolean;
}

/** The pairs that each of `scanned` makes with its nearest among `tasks`, and those in `groups`. Best first. */
export async function findPairs(
  scanned: readonly Note[],
  tasks: readonly Note[],
  groups: readonly (readonly Note[])[],
  context: PhaseContext,
): Promise<TaskPair[]> {
  const { settings } = context;
  const byPath = new Map(tasks.map((task) => [task.path, task]));
  const pairs = new Map<string, TaskPair>();
  const consider = (a: Note, b: Note | undefined, score: number): void => {
    if (!b || score < settings.duplicatePossible / 2) return;
    const sameTitle = titleKey(a.title) === titleKey(b.title);
    const alike = sameTitle || overlap(termSet(a.title), termSet(b.title)) >= settings.duplicateTitle;
    if (!alike && score < settings.duplicatePossible) return;
    const notes = a.path < b.path ? ([a, b] as const) : ([b, a] as const);
    const key = `${notes[0].path}\n${notes[1].path}`;
    const close = sameTitle || score >= (alike ? settings.duplicatePossible : settings.duplicateLikely);
    const likely = close && !differInFigures(wordsOf(a.title), wordsOf(b.title)) && !areSiblings(a.title, b.title);
    if (score > (pairs.get(key)?.score ?? 0)) pairs.set(key, { notes, score, likely });
  };

  for (const group of groups) {
    const free = group.filter(({ path }) => byPath.has(path));
    for (const [at, note] of free.entries()) consider(note, free[at + 1], settings.duplicatePossible);
  }
  if (tasks.length < 2) return [];
  const vectors = await vectorsOf(tasks, context);
  for (const task of scanned) {
    for (const { key, score } of context
      .index("work")
      .similar(documentOf(task), NEIGHBOURS, (path) => byPath.has(path)))
      consider(task, byPath.get(key), score);
    for (const { key, score } of vectors?.near(task.path, NEIGHBOURS) ?? []) {
      if (score >= settings.duplicateMeaning)
        consider(task, byPath.get(key), meaningScore(score, settings.duplicateMeaning));
    }
  }
  return [...pairs.values()].sort((a, b) => Number(b.likely) - Number(a.likely) || b.score - a.score);
}

async function vectorsOf(tasks: readonly Note[], context: PhaseContext): Promise<VectorIndex | undefined> {
  const { embed } = context.outside;
  if (!embed || context.scope.dryRun) return undefined;

  try {
    return new VectorIndex(await embed(context.shared.only(tasks)));
  } catch (error) {
    context.signal.throwIfAborted();
    context.remark(`Tasks were compared by their words alone. ${messageOf(error)}`);
    return undefined;
  }
}
