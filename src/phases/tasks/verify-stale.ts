import { compareDays, daysBetween } from "../../base/dates";
import { counted } from "../../base/wording";
import { isOpen, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { isCommitName } from "../../brain/sources";
import { comparable } from "../../markdown/quotation";
import { redact } from "../../model/secrets/redact";
import type { Choice } from "../../review/proposal";
import { terms } from "../../search/terms";
import { closing, openWork, quotationOf } from "../shared/changes";
import { lastChange } from "../shared/notes";
import {
  type Admission,
  isNarrowed,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOf,
  tally,
} from "../shared/phase";
import { element, type PromptText, shown } from "../shared/prompt";
import { askAbout, type Member, wasAsked } from "../shared/questions";
import { plainness } from "./completion-signs";
import { ANSWER_RULES, type Brief, type Case, isJudged, judgeCases, nextPortion, sharedDeadline } from "./judging";
import { type Lead, leadFinder, proofIn } from "./leads";
import { misfiling } from "./misfiled";
import { PendingGraph } from "./pending-graph";

export type Progress = "unsure" | "done" | "open";

export const VERIFY_STALE: Brief<Progress> = {
  by: "verify-stale",
  verdicts: ["unsure", "done", "open"],
  system: `You look after a person's task list. Each case holds an old open task, and numbered options: passages from later notes, commits, mail or calendar that share its words. Decide whether one of them shows that the task was done.

- "done": a passage shows that this very task was carried out, all of it. Give that passage's number as "option". A plan, a reminder, a commit that only files or edits the task, work on part of it, and work on something similar show no such thing. Neither does age.
- "open": the passages show that it is still to be done, or they are about something else.
- "unsure": a passage suggests that it was done, but does not settle it. Give its number.

${ANSWER_RULES}`,
};

const QUERY_WORDS = 6;

export const verifyStale: Phase = {
  name: "verify-stale",
  section: "Pruned",
  lightest: "nap",
  focus: /stale|old tasks|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, settings, today, scope } = context;
    const [did, isLate, graph] = [tally(context), sharedDeadline(context), new PendingGraph(context)];
    const aged = openWork(brain).filter(
      (task) => task.type === "task" && daysBetween(brain.created(task), today) >= settings.oldTaskDays,
    );
    if (aged.length === 0) return { status: "skipped", reason: `No open task is ${settings.oldTaskDays} days old.` };
    const old = aged
      .filter((task) => graph.isFree(task) && !graph.isPointedAt(task) && !brain.childrenOf(task.path).some(isOpen))
      .sort((a, b) => compareDays(brain.created(a), brain.created(b)) || a.path.localeCompare(b.path));
    if (old.length === 0)
      return { status: "skipped", reason: "Each old task has open children, awaits a proposal or cannot be edited." };
    if (isLate()) return { status: "skipped", reason: "The task phases have used their time." };

    const turn = nextPortion("verify-stale", old, settings.oldTasks, context);
    const { leads, gaps } = await gather(turn.notes, context);
    for (const gap of gaps) context.remark(`${gap.replace(/\.?$/, ".")} Old tasks are only flagged.`);
    const misfiledFollows = scope.only ? scope.only.includes("misfiled") : !isNarrowed(scope.focus);
    const members: Member[] = [];
    const flag = (task: Note, lead: Lead | undefined): void => {
      if (wasAsked("placeless", task, context)) return;
      if (lead?.sign === "done" || !misfiledFollows || !misfiling(task, context))
        members.push(memberOf(task, lead, context));
    };
    const complete = (task: Note, change: Choice, obvious = false): Promise<Admission> =>
      graph.propose({ ...change, targets: [task.path], holds: [task.path], obvious });

    const cases: Case<Progress>[] = [];
    for (const task of turn.notes) {
      const found = leads.get(task) ?? [];
      const proof = proofIn(found.filter(({ sign, evidence }) => sign !== "done" || plainness(evidence, task, brain)));
      const lapse = found.length === 0 && lapsed(task, context);
      const offered = context.shared.onlyFrom(found, ({ evidence }) => [evidence.source]);
      const state = offered.map(({ evidence }) => comparable(evidence.quote)).join("\n");
      if (gaps.length > 0) flag(task, proof ?? found[0]);
      else if (proof) await complete(task, completion(task, proof, context), isBeyondDoubt(proof, task, context));
      else if (lapse) await complete(task, lapse);
      else if (offered.length === 0 || isJudged(VERIFY_STALE.by, { notes: [task], state }, context))
        flag(task, found[0]);
      else {
        cases.push({
          notes: [task],
          state,
          options: async (): Promise<PromptText[]> => offered.map(optionOf),
          async settle(given): Promise<Admission[]> {
            const lead = given && given.verdict !== "open" ? offered[given.option - 1] : undefined;
            if (lead && given?.verdict === "done")
              return [await complete(task, completion(task, lead, context, given.reason))];
            flag(task, given ? lead : found[0]);
            return [];
          },
        });
      }
    }
    const setbacks = await judgeCases(context, VERIFY_STALE, cases, isLate);
    if (setbacks.length === 0) turn.finish();
    if (!context.judge && cases.length > 0)
      context.remark(`A model would weigh the mentions of ${counted(cases.length, "task")}.`);
    await askAbout(
      {
        by: "old-tasks",
        members,
        title: (count) =>
          count === 1 ? "Is this old task still wanted?" : `Are these ${count} old tasks still wanted?`,
        reason: `Open for ${settings.oldTaskDays} days or more, and not shown to be done:`,
        flags: gaps,
      },
      context,
    );
    if (turn.waiting > 0) context.next(`verify-stale: ${counted(turn.waiting, "old task")} not yet looked into.`);
    return resultOf(`Looked into ${turn.notes.length} of ${counted(old.length, "old task")}. ${did()}`, setbacks);
  },
};

/** Each task's leads, and the reasons, if any, why the search was not whole. */
async function gather(
  tasks: readonly Note[],
  context: PhaseContext,
): Promise<{ leads: Map<Note, Lead[]>; gaps: string[] }> {
  const { brain, outside, today, scope } = context;
  const shared = scope.dryRun ? [] : context.shared.only(tasks);
  const enquiries = await Promise.all(
    shared.map(async (task) => ({
      task,
      words: keywords(await redact(task.title)),
      from: brain.created(task),
      to: today,
    })),
  );
  const { items, unreachable } = await outside.correspondence(enquiries);
  const repositories = outside.repositories();
  const logs = repositories.flatMap(({ name, commits }) => (commits ? [{ name, commits }] : []));
  const find = leadFinder([{ commits: outside.commits() ?? [] }, ...logs], context);
  const leads = new Map<Note, Lead[]>();
  for (const task of tasks) {
    const kept: Lead[] = [];
    for (const lead of find(task, items[shared.findIndex((each) => each === task)] ?? [])) {
      const quote = await redact(lead.evidence.quote);
      // A note's quotation must stand in it word for word, so one with a secret cannot be used.
      if (quote === lead.evidence.quote || lead.evidence.origin !== "note")
        kept.push({ ...lead, evidence: { ...lead.evidence, quote } });
    }
    leads.set(task, kept);
  }
  const unread = repositories
    .filter(({ commits }) => !commits)
    .map(({ name }) => `The repository ${name} cannot be read.`);
  return { leads, gaps: [...(outside.ci ? ["This cycle runs on CI."] : []), ...unread, ...unreachable] };
}

/** A title's telling words, with nothing that a mail server would take for an operator. */
function keywords(title: string): string {
  const words = title.replaceAll("[REDACTED]", "").match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}.]*/gu) ?? [];
  return words
    .filter((word) => terms(word).length > 0)
    .slice(0, QUERY_WORDS)
    .join(" ");
}

/** An event in a calendar may not have taken place, and a message may be about its sender's own work. */
function isBeyondDoubt({ evidence }: Lead, task: Note, { brain }: PhaseContext): boolean {
  const isOwnRecord = evidence.origin === "note" || isCommitName(evidence.source);
  return isOwnRecord && plainness(evidence, task, brain) === "bare";
}

function optionOf(lead: Shared<Lead>, at: number): PromptText {
  const { source, date, quote } = lead.evidence;
  return element("option", { number: String(at + 1), source, date }, shown(lead, quote));
}

function completion(task: Note, { evidence }: Lead, context: PhaseContext, said?: string): Choice {
  const change = closing("complete", task, `Shown to be done by ${evidence.source}.`, context, [evidence]);
  return said ? { ...change, reason: said } : change;
}

/** The change for a task whose deadline is long past, and which nobody has touched since. */
function lapsed(task: Note, context: PhaseContext): Choice | undefined {
  const { brain, today, settings } = context;
  const { due } = task;
  if (!due || daysBetween(due, today) <= settings.overdueDays || lastChange(task, brain) > due) return undefined;
  const line = /^(due|due_date|deadline):.*\S/im.exec(task.text)?.[0] ?? "";
  const reason = `Its deadline, ${due}, is over ${settings.overdueDays} days past, with no activity. Nothing shows that it was done.`;
  return closing("complete", task, reason, context, quotationOf(task, line));
}

function memberOf(task: Note, lead: Lead | undefined, context: PhaseContext): Member {
  const mention = lead ? `; ${lead.evidence.source} says “${comparable(lead.evidence.quote).normalize()}”` : "";
  return {
    note: task,
    detail: `from ${context.brain.created(task)}${mention}`,
    choices: (): Choice[] => [
      // A mention is no proof, so it stands in the question's text and is not offered as evidence.
      closing("complete", task, "Closed by hand, with no proof found.", context),
      closing("archive", task, "Old, and no longer wanted.", context),
    ],
  };
}
