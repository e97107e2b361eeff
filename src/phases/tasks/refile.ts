/** The `refile` phase finds a new parent for each task that is flagged `refile: true`, or else flags it for triage. */

import { isWork, type Note } from "../../brain/notes/note";
import { isTrue } from "../../markdown";
import type { Draft } from "../../review/proposal";
import { canEdit, choice, parentKey, set, titleEvidence, unchanged } from "../shared/changes";
import { notesWhere } from "../shared/notes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { taskContext } from "./context";
import { type Brief, type Case, isJudged, judgeCases } from "./judging";
import { namedOption, parentNamer, parentOptions, unflagging } from "./parents";
import { type Fit, optionDraft, placeCase, placeQuestion } from "./placing";

/** A weaker guess is a lead for a model, and nothing to put to the person. */
const FAINTEST = 0.05;

export const refile: Phase = {
  name: "refile",
  section: "Integrated",
  lightest: "nap",
  focus: /refil|parent|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext({ ...cycle, propose: (draft) => cycle.propose({ ...draft, isExempt: true }) });
    const { brain, queue, graph } = context;
    const flagged = notesWhere(brain, (note) => isWork(note) && isTrue(note.fields.refile));
    if (flagged.length === 0) return { status: "skipped", reason: "No task is flagged `refile: true`." };
    const namedParent = parentNamer(context);
    const cases: Case<Fit>[] = [];
    for (const note of flagged) {
      if (!canEdit(note)) context.remark(`${note.path} is flagged, but its frontmatter cannot be edited safely.`);
      if (!graph.isFree(note) || graph.getsParent(note) || queue.isKnown(triage(note, "", context))) continue;
      const named = namedParent(note);
      const obvious = namedOption(note, named, context);
      if (obvious) {
        await context.propose({ ...optionDraft(note, obvious), obvious: true });
        continue;
      }
      const options = parentOptions(note, named, context).filter(
        ({ strength }) => context.judge ?? strength >= FAINTEST,
      );
      if (options.some((option) => queue.isKnown(optionDraft(note, option)))) continue;
      const stay = choice("reparent", `Keep “${note.title}” where it is`, "Only its flag goes.", unflagging(note));
      const placement = { note, options, question: `Where does “${note.title}” belong?`, otherChoices: [stay] };
      const each = placeCase(placement, context, async (given): Promise<Admission[]> => {
        const [best] = options;
        if (!given && best?.clear && best.isSafe()) return [await context.propose(optionDraft(note, best))];
        const reason = given?.reason || "It is flagged for refiling, and no parent stands out.";
        const question = options.length > 0 ? [await context.propose(placeQuestion(placement, "refile", reason))] : [];
        return [await context.propose(triage(note, reason, context)), ...question];
      });
      if (options.length === 0 || isJudged(REFILE.by, each, context)) await each.settle(undefined);
      else cases.push(each);
    }
    const setbacks = await judgeCases(context, REFILE, cases);
    return resultOf(context.proposed(), setbacks);
  },
};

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

const REFILE: Brief<Fit> = {
  by: "refile",
  verdicts: ["unsure", "fits", "none"],
  system: `You look after a person's task graph. Each case holds a task that they flagged as filed in the wrong place, and numbered options for its new parent.

- "fits": doing the task is part of finishing one option. Give its number as "option". Sharing a subject or a few words is not enough.
- "none": it belongs under none of them.
- "unsure": two fit equally well, or the task says too little.`,
};
