import { isWork, type Note } from "../../brain/notes/note";
import { isTrue } from "../../markdown/fields";
import type { Draft, Operation } from "../../review/proposal";
import { canEdit, parentKey, set, titleEvidence, unchanged } from "../shared/changes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf, tally } from "../shared/phase";
import { ANSWER_RULES, type Brief, type Case, isJudged, judgeCases } from "./judging";
import { namedOption, parentNamer, parentOptions } from "./parents";
import { PendingGraph } from "./pending-graph";
import { type Fit, optionDraft, placeCase, placeQuestion } from "./placing";

export const REFILE: Brief<Fit> = {
  by: "refile",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph. Each case holds a task that they flagged as filed in the wrong place, and numbered options for its new parent.

- "fits": doing the task is part of finishing one option. Give its number as "option". Sharing a subject or a few words is not enough.
- "none": it belongs under none of them.
- "unsure": two fit equally well, or the task says too little.

${ANSWER_RULES}`,
};

export const refile: Phase = {
  name: "refile",
  section: "Integrated",
  lightest: "nap",
  focus: /refil|parent|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue } = context;
    const flagged = [...brain.notes.values()].filter((note) => isWork(note) && isTrue(note.fields.refile));
    if (flagged.length === 0) return { status: "skipped", reason: "No task is flagged `refile: true`." };
    const [did, graph] = [tally(context), new PendingGraph(context)];
    const namedParent = parentNamer(graph);
    const cases: Case<Fit>[] = [];
    for (const note of flagged) {
      if (!canEdit(note)) context.remark(`${note.path} is flagged, but its frontmatter cannot be edited safely.`);
      if (!graph.isFree(note) || graph.getsParent(note) || queue.isKnown(triage(note, "", context))) continue;
      const named = namedParent(note);
      const unflag = unflagging(note);
      const obvious = namedOption(note, named, graph, unflag);
      if (obvious) {
        await graph.propose({ ...optionDraft(note, obvious), obvious: true });
        continue;
      }
      const options = parentOptions(note, named, graph, unflag);
      if (options.some((option) => queue.isKnown(optionDraft(note, option)))) continue;
      const stay = {
        kind: "reparent" as const,
        title: `Keep “${note.title}” where it is`,
        reason: "Only its flag goes.",
        evidence: [],
        operations: unflag,
      };
      const placement = { note, options, question: `Where does “${note.title}” belong?`, otherChoices: [stay] };
      const each = placeCase(placement, graph, async (given): Promise<Admission[]> => {
        const [best] = options;
        if (!given && best?.clear && best.isSafe()) return [await graph.propose(optionDraft(note, best))];
        const reason = given?.reason || "It is flagged for refiling, and no parent stands out.";
        const question = options.length > 0 ? [await graph.propose(placeQuestion(placement, "refile", reason))] : [];
        return [await graph.propose(triage(note, reason, context)), ...question];
      });
      if (options.length === 0 || isJudged(REFILE.by, each, context)) await each.settle(undefined);
      else cases.push(each);
    }
    const setbacks = await judgeCases(context, REFILE, cases);
    return resultOf(did(), setbacks);
  },
};

/** Takes off either flag, so that it applies before or after the swap for triage. */
function unflagging(note: Note): Operation[] {
  const held = note.fields.needs_triage === undefined ? ["true"] : [String(note.fields.needs_triage)];
  return [set(note, "refile", null), { op: "set", path: note.path, key: "needs_triage", value: null, was: held }];
}

function triage(note: Note, reason: string, { brain }: PhaseContext): Draft {
  return {
    kind: "reparent",
    about: "triage",
    title: `Flag “${note.title}” for triage`,
    reason,
    targets: [note.path],
    evidence: titleEvidence(note),
    operations: [set(note, "refile", null), set(note, "needs_triage", true), unchanged(note, parentKey(note, brain))],
  };
}
