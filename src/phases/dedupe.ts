import { compareDays } from "../brain/dates";
import { firstText } from "../brain/fields";
import { isOpen, isWork, type Note } from "../brain/note";
import { ancestorsOf } from "../brain/tree";
import { counted } from "../brain/wording";
import type { Draft } from "../review/proposal";
import { DEDUPE, type Sameness } from "./dedupe-prompt";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf } from "./phase";
import { titleKey } from "./tasks/bodies";
import { bodyDifference } from "./tasks/differences";
import { type Case, described, isJudged, judgeCases, sharedDeadline } from "./tasks/judging";
import { areChained, mergeDraft, merging, mustWait, repointing, survivorOf } from "./tasks/merge";
import { leave, named, openWork, titleEvidence } from "./tasks/operations";
import { Outlook } from "./tasks/outlook";
import { findPairs, type Pair } from "./tasks/pairs";
import { pendingQuestions } from "./tasks/questions";
import { BODIES_DIFFER, doubtAbout, obviousSets, titleGroups } from "./tasks/same-title";
import { tally } from "./tasks/tally";
import { takeTurn } from "./tasks/turns";

export const dedupe: Phase = {
  name: "dedupe",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings, judge } = context;
    const [did, isLate, outlook] = [tally(context), sharedDeadline(context), new Outlook(context)];
    const free = (): Note[] => openWork(brain).filter((note) => outlook.isFree(note));
    const groups = titleGroups(free());
    const { room, undecided } = await mergeObvious(groups, outlook);
    await repointStragglers(outlook);
    if (room === 0) {
      context.next("dedupe: more duplicates may remain.");
      return resultOf(did());
    }

    const asked = pendingQuestions("dedupe", context);
    let questions = settings.taskQuestions - asked.length;
    const taken = new Set([...undecided, ...asked.flatMap(({ targets }) => targets)]);
    const tasks = free().sort((a, b) => compareDays(b.created, a.created));
    const turn = takeTurn("dedupe", judge || questions > 0 ? tasks : [], settings.duplicateScan, context);
    const cases: Case<Sameness>[] = [];
    let [left, unjudged] = [0, 0];
    for (const pair of await findPairs(turn.notes, turn.notes.length > 0 ? tasks : [], groups, context)) {
      const { notes } = pair;
      // One pair for each note at a time: likeness does not chain.
      if (notes.some(({ path }) => taken.has(path)) || areChained(...notes, outlook) || mustWait(notes, outlook))
        continue;
      if (!judge && !pair.likely) unjudged++;
      else if (cases.length >= (judge ? room : questions)) left++;
      else if (!isJudged(DEDUPE.by, { notes }, context) && !isKnown(pair, outlook)) {
        for (const { path } of notes) taken.add(path);
        cases.push(caseOf(pair, outlook, () => questions-- > 0));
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
  outlook: Outlook,
): Promise<{ room: number; undecided: string[] }> {
  const { brain, settings } = outlook.context;
  const undecided: string[] = [];
  let room = settings.merges;
  // Parents first: the children of two duplicates then count as having one parent.
  const ordered = groups
    .map((group) => ({ group, depth: Math.max(...group.map(({ path }) => ancestorsOf(brain, path).length)) }))
    .sort((a, b) => a.depth - b.depth);
  for (const { group } of ordered) {
    for (const notes of room > 0 ? obviousSets(group, outlook) : []) {
      const difference = await bodyDifference(notes);
      const draft = mergeDraft(
        notes,
        difference
          ? `The titles are the same. Of the bodies, ${difference}.`
          : "The titles are the same, and the bodies do not differ in any word.",
        outlook.context,
        outlook.successorOf,
      );
      const mayGo = room > 0 && !mustWait(notes, outlook);
      if (mayGo && (await outlook.propose({ ...draft, obvious: true })).status === "queued") room--;
      else undecided.push(...draft.targets);
    }
  }
  return { room, undecided };
}

/** References to a closed duplicate, such as those written after its merge was proposed. */
async function repointStragglers(outlook: Outlook): Promise<void> {
  const { brain } = outlook.context;
  for (const note of brain.notes.values()) {
    const successor = isWork(note) && !isOpen(note) && firstText(note.fields, "superseded_by");
    const survivor = successor && named(successor, note, brain);
    if (!survivor || !outlook.staysOpen(survivor)) continue;
    const mayChange = (referrer: Note): boolean =>
      isWork(referrer) &&
      isOpen(referrer) &&
      outlook.isFree(referrer) &&
      !outlook.getsParent(referrer) &&
      !outlook.isWithin(survivor, referrer) &&
      !outlook.waitsFor(survivor, referrer);
    const operations = repointing([note], survivor, brain, mayChange);
    if (operations.length === 0) continue;
    await outlook.propose({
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

function isKnown(pair: Pair, outlook: Outlook): boolean {
  const { queue } = outlook.context;
  return (
    queue.isKnown(questionDraft(pair, undefined, outlook)) ||
    queue.isKnown(mergeDraft(pair.notes, "", outlook.context, outlook.successorOf))
  );
}

function questionDraft({ notes, score }: Pair, said: string | undefined, outlook: Outlook, difference?: string): Draft {
  const [a, b] = notes;
  const sameTitle = titleKey(a.title) === titleKey(b.title);
  const doubt = doubtAbout(a, b, outlook);
  const likeness = sameTitle ? "The titles are the same" : `They are ${Math.round(score * 100)}% alike`;
  const best = survivorOf(notes, outlook.context.brain);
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
        ...merging(notes, survivor, "Choose this if they are the same task.", outlook.context, outlook.successorOf),
        title: `Merge them into “${survivor.title}” (${survivor.path})`,
      })),
      leave("Keep both"),
    ],
  };
}

function caseOf(pair: Pair, outlook: Outlook, mayAsk: () => boolean): Case<Sameness> {
  const { notes } = pair;
  return {
    notes,
    text: async (): Promise<string> =>
      (await Promise.all(notes.map((note) => described(note, outlook.context)))).join("\n"),
    async settle(given): Promise<Admission[]> {
      if (given?.verdict === "different" || (!given && !(pair.likely && mayAsk()))) return [];
      const mayMerge = !mustWait(notes, outlook) && !areChained(...notes, outlook);
      const draft =
        given?.verdict === "same" && mayMerge
          ? mergeDraft(notes, given.reason, outlook.context, outlook.successorOf)
          : questionDraft(pair, given?.reason, outlook, await bodyDifference(notes));
      return [await outlook.propose(draft)];
    },
  };
}
