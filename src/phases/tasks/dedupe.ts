/**
 * The `dedupe` phase merges tasks that were written down twice. Code merges those with the same title and body. Of the
 * tasks that are only alike, a model judges each pair, or else the person is asked.
 */

import { bestFirst, compareDays, counted, dayOrUnknown, messageOf } from "../../base";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { ancestorsOf } from "../../brain/tree";
import { firstText } from "../../markdown";
import type { Draft } from "../../review/proposal";
import { meaningScore, overlap, termSet, VectorIndex } from "../../search";
import { noChange, titleEvidence } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { pendingQuestions } from "../shared/questions";
import { differInFigures, isWorded, proseOf, titleKey, wordsOf } from "./bodies";
import { type TaskContext, taskContext } from "./context";
import { type Brief, type Case, isJudged, judgeCases, nextPortion } from "./judging";
import { bodyDifference, differInOneWord, doubtAbout, obviousSets, titleGroups } from "./likeness";
import { areChained, mergeMustWait, merging, repointing, survivorOf, taskMergeDraft } from "./merge";

export const dedupe: Phase = {
  name: "dedupe",
  section: "Pruned",
  lightest: "nap",
  focus: /dedup|duplicat|merg|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    const { queue, settings, judge, graph } = context;
    const free = (): Note[] => context.openWork.filter((note) => graph.isFree(note));
    const groups = titleGroups(free());
    const { room, undecided } = await mergeObvious(groups, context);
    await repointLateReferences(context);
    if (room === 0) {
      context.next("dedupe: more duplicates may remain.");
      return resultOf(context.proposed());
    }

    const asked = pendingQuestions("dedupe", context);
    let questions = Math.min(settings.taskQuestions - asked.length, context.questionRoom);
    const taken = new Set([...undecided, ...asked.flatMap(({ targets }) => targets)]);
    const tasks = free().sort((a, b) => compareDays(b.created, a.created));
    const portion = nextPortion("dedupe", judge || questions > 0 ? tasks : [], settings.duplicateScan, context);
    const cases: Case<Sameness>[] = [];
    let [left, unjudged] = [0, 0];
    for (const pair of await findPairs(portion.notes, portion.notes.length > 0 ? tasks : [], groups, context)) {
      const { notes } = pair;
      // A note is in one pair at a time: where A is like B and B is like C, A need not be like C.
      if (notes.some(({ path }) => taken.has(path)) || areChained(...notes, context) || mergeMustWait(notes, context))
        continue;
      if (!judge && !pair.likely) unjudged++;
      else if (cases.length >= (judge ? room : questions)) left++;
      else if (!isJudged(DEDUPE.by, { notes }, context) && !isKnown(pair, context)) {
        for (const { path } of notes) taken.add(path);
        cases.push(caseOf(pair, context, () => questions-- > 0));
      }
    }
    const setbacks = await judgeCases(context, DEDUPE, cases, context.isLate);
    if (left === 0 && setbacks.length === 0 && !context.isLate()) portion.finish();
    if (left + portion.waiting > 0) context.next("dedupe: more tasks wait to be compared.");
    if (unjudged > 0) context.remark(`A model would judge ${counted(unjudged, "more pair")} of similar tasks.`);
    if (questions <= 0 && !judge && queue.pending.size > 0)
      context.remark("More questions wait until these are answered.");
    return resultOf(context.proposed(), setbacks);
  },
};

type Sameness = "unsure" | "same" | "different";

const DEDUPE: Brief<Sameness> = {
  by: "dedupe",
  verdicts: ["unsure", "same", "different"],
  system: `You look after a person's task list. Each case holds two open tasks with similar wording. Decide whether they are one task written down twice.

- "same": finishing either one would finish the other. One will be closed, so nothing that it asks for may be missing from the other.
- "different": they differ in version, object, person, place or period; or one is a part, a follow-up or a later round of the other. A shared template or subject does not make two tasks the same.
- "unsure": the notes could mean either. The person will be asked, so keep this for real doubt.`,
};

/** Proposes the obvious merges. It gives how many more the cycle may propose, and the notes that it could not merge. */
async function mergeObvious(
  groups: readonly Note[][],
  context: TaskContext,
): Promise<{ room: number; undecided: string[] }> {
  const { brain, settings } = context;
  const undecided: string[] = [];
  let room = settings.merges;
  // Parents first: the children of two duplicates then count as having one parent.
  const depthOf = (group: Note[]): number => Math.max(...group.map(({ path }) => ancestorsOf(brain, path).length));
  for (const group of bestFirst(groups, (each) => -depthOf(each))) {
    for (const notes of room > 0 ? obviousSets(group, context) : []) {
      const difference = await bodyDifference(notes);
      const reason = difference
        ? `The titles are the same. Of the bodies, ${difference}.`
        : "The titles are the same, and the bodies do not differ in any word.";
      const draft = taskMergeDraft(notes, reason, context);
      const mayGo = room > 0 && !mergeMustWait(notes, context);
      if (mayGo && (await context.propose({ ...draft, obvious: true })).status === "queued") room--;
      else undecided.push(...draft.targets);
    }
  }
  return { room, undecided };
}

/** Points references to a closed duplicate at its survivor. They may have been written after the merge was proposed. */
async function repointLateReferences(context: TaskContext): Promise<void> {
  const { brain, graph } = context;
  for (const note of brain.notes.values()) {
    const successor = isWork(note) && !isOpen(note) && firstText(note.fields, "superseded_by");
    const survivor = successor && noteNamedBy(successor, note, brain);
    if (!survivor || !graph.staysOpen(survivor)) continue;
    const closesLoop = (other: Note): boolean => graph.isWithin(survivor, other) || graph.waitsFor(survivor, other);
    const mayChange = (other: Note): boolean =>
      isWork(other) && isOpen(other) && graph.isFree(other) && !graph.getsParent(other) && !closesLoop(other);
    const operations = repointing([note], survivor, brain, mayChange);
    if (operations.length === 0) continue;
    await context.propose({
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

function isKnown(pair: TaskPair, context: TaskContext): boolean {
  const drafts = [questionDraft(pair, context), taskMergeDraft(pair.notes, "", context)];
  return drafts.some((draft) => context.queue.isKnown(draft));
}

function questionDraft({ notes, score }: TaskPair, context: TaskContext, said?: string, difference?: string): Draft {
  const [a, b] = notes;
  const sameTitle = titleKey(a.title) === titleKey(b.title);
  const doubt = doubtAbout(a, b, context, difference);
  const likeness = sameTitle ? "The titles are the same" : `They are ${Math.round(score * 100)}% alike`;
  const best = survivorOf(notes, context.brain);
  return {
    kind: "question",
    about: "duplicate",
    title: sameTitle ? `Are the two tasks “${a.title}” the same?` : `Are “${a.title}” and “${b.title}” the same task?`,
    topic: "duplicate",
    worth: 0.55 + score / 5,
    reason: `${said || `${likeness}${doubt ? `, but ${doubt}` : ""}.`} A task that is written down twice may be done twice.`,
    targets: [a.path, b.path],
    evidence: notes.flatMap(titleEvidence),
    choices: [
      ...[best, best === a ? b : a].map((survivor) => ({
        ...merging(notes, survivor, `It is ${standingOf(survivor, context)}. This closes the other.`, context),
        title: `Merge them into “${survivor.title}” (${survivor.path})`,
      })),
      noChange("Keep both"),
    ],
  };
}

/** What tells a task from its double. */
function standingOf(task: Note, { brain }: TaskContext): string {
  const children = brain.childrenOf(task.path).length;
  const facts = [
    `${task.status}, from ${dayOrUnknown(brain.created(task))}`,
    task.due && `due on ${task.due}`,
    children > 0 && counted(children, "subtask"),
    `with ${counted(wordsOf(proseOf(task)).length, "word")} in its body`,
  ];
  return facts.filter(Boolean).join(", ");
}

function caseOf(pair: TaskPair, context: TaskContext, mayAsk: () => boolean): Case<Sameness> {
  const { notes } = pair;
  return {
    notes,
    async settle(given): Promise<Admission[]> {
      if (given?.verdict === "different" || (!given && !(pair.likely && mayAsk()))) return [];
      const mayMerge = !mergeMustWait(notes, context) && !areChained(...notes, context);
      const draft =
        given?.verdict === "same" && mayMerge
          ? taskMergeDraft(notes, given.reason, context)
          : questionDraft(pair, context, given?.reason, await bodyDifference(notes));
      return [await context.propose(draft)];
    },
  };
}

const NEIGHBOURS = 4;

interface TaskPair {
  /** In the order of their paths. */
  readonly notes: readonly [Note, Note];
  readonly score: number;
  /** Worth the person's time even with no model's judgement. */
  readonly likely: boolean;
}

/** Possible duplicates, best first: each of `scanned` with its nearest among `tasks`, and the tasks within `groups`. */
async function findPairs(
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
    const isNamed = isWorded(a.title);
    const sameTitle = isNamed && titleKey(a.title) === titleKey(b.title);
    const alike = sameTitle || (isNamed && overlap(termSet(a.title), termSet(b.title)) >= settings.duplicateTitle);
    if (!alike && score < settings.duplicatePossible) return;
    const notes = a.path < b.path ? ([a, b] as const) : ([b, a] as const);
    const key = `${notes[0].path}\n${notes[1].path}`;
    const close = sameTitle || score >= (alike ? settings.duplicatePossible : settings.duplicateLikely);
    const likely = close && !differInFigures(wordsOf(a.title), wordsOf(b.title)) && !differInOneWord(a.title, b.title);
    if (score > (pairs.get(key)?.score ?? 0)) pairs.set(key, { notes, score, likely });
  };

  for (const group of groups) {
    const free = group.filter(({ path }) => byPath.has(path));
    for (const [at, note] of free.entries()) consider(note, free[at + 1], settings.duplicatePossible);
  }
  if (tasks.length < 2) return [];
  const vectors = await vectorsOf(tasks, context);
  // With no model, only a pair that is nearly the same can lead to anything.
  const reach = context.judge ? "related" : "close";
  for (const task of scanned) {
    const similar = context.index("work").similar(documentOf(task), NEIGHBOURS, (path) => byPath.has(path), reach);
    for (const { key, score } of similar) consider(task, byPath.get(key), score);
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
