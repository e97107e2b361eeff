/**
 * The `verify-stale` phase looks for signs that an old open task was done, in later notes, commits, mail and calendar.
 * It proposes to complete those that were, and asks whether the others are still wanted.
 */

import { addDays, counted, DATE_UNKNOWN, dayOrUnknown, daysBetween, isSince } from "../../base";
import { isOpen, type Note } from "../../brain/notes/note";
import { dayMeantBy } from "../../brain/notes/stated-days";
import type { Shared } from "../../brain/shared-view";
import { isCommitName } from "../../brain/sources";
import { comparable, firstText } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { Choice, Draft } from "../../review/proposal";
import { termSet, terms } from "../../search";
import { noChange, quotationOf } from "../shared/changes";
import { lastChange, roughLastChange } from "../shared/notes";
import type { Enquiry, MailItem } from "../shared/outside";
import { type Admission, isNarrowed, type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { element, type PromptText, shown } from "../shared/prompt";
import { askAbout, mayAskAbout, type QuestionItem, wasAsked } from "../shared/questions";
import { openingOf } from "./bodies";
import { closing } from "./closing";
import { plainness } from "./completion-signs";
import { taskContext } from "./context";
import { type Brief, type Case, isJudged, judgeCases, nextPortion } from "./judging";
import { type Lead, leadFinder, proofIn } from "./leads";
import { misfiling } from "./misfiled";
import { isNeglected } from "./neglect";

const QUERY_WORDS = 6;
const BY = "old-tasks";
/** Each task in a question brings three choices. */
const ASKED = 5;

export const verifyStale: Phase = {
  name: "verify-stale",
  section: "Pruned",
  lightest: "nap",
  focus: /stale|old tasks|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    const { brain, settings, today, scope, graph } = context;
    const aged = context.openWork.filter(
      (task) => task.type === "task" && daysBetween(brain.roughDay(task, "created"), today) >= settings.oldTaskDays,
    );
    if (aged.length === 0) return { status: "skipped", reason: `No open task is ${settings.oldTaskDays} days old.` };
    const old = aged
      .filter((task) => graph.isFree(task) && !graph.isPointedAt(task) && !brain.childrenOf(task.path).some(isOpen))
      .sort((a, b) => brain.roughDay(a, "created") - brain.roughDay(b, "created") || a.path.localeCompare(b.path));
    if (old.length === 0)
      return { status: "skipped", reason: "Each old task has open children, awaits a proposal or cannot be edited." };
    if (context.isLate()) return { status: "skipped", reason: "The task phases have used their time." };

    const portion = nextPortion("verify-stale", old, settings.oldTasks, context);
    const { leads, gaps } = await gather(portion.notes, context);
    for (const gap of gaps) context.remark(`${gap.replace(/\.?$/, ".")} Old tasks are only flagged.`);
    const misfiledFollows = scope.only ? scope.only.includes("misfiled") : !isNarrowed(scope.focus);
    const items = new Map<Note, QuestionItem>();
    const flag = (task: Note, lead: Lead | undefined): void => {
      const seemsDone = lead?.sign === "done";
      if (!(seemsDone || isNeglected(task, context)) || wasAsked("placeless", task, context)) return;
      if (seemsDone || !misfiledFollows || !misfiling(task, context)) items.set(task, itemOf(task, lead, context));
    };
    const complete = (task: Note, change: Choice, obvious = false): Promise<Admission> =>
      context.propose({ ...change, targets: [task.path], holds: [task.path], obvious });

    const cases: Case<Progress>[] = [];
    for (const task of portion.notes) {
      const found = leads.get(task) ?? [];
      const proof = proofIn(found.filter(({ sign, evidence }) => sign !== "done" || plainness(evidence, task, brain)));
      const hint = proof ?? found.find((lead) => lead.sign === "done" && repeatsTitle(lead, task));
      const lapse = found.length === 0 && lapsed(task, context);
      const offered = context.shared.onlyFrom(found, ({ evidence }) => [evidence.source]);
      const state = offered.map(({ evidence }) => comparable(evidence.quote)).join("\n");
      if (lapse) {
        // Whoever has refused to close it for this deadline is not asked about that again.
        const isRefused = context.queue.isKnown({ ...lapse, kind: "complete", about: undefined });
        if (!isRefused) await context.propose({ ...lapse, flags: gaps });
      } else if (gaps.length > 0) flag(task, hint);
      else if (proof) await complete(task, completion(task, proof, context), isBeyondDoubt(proof, task, context));
      else if (offered.length === 0 || isJudged(VERIFY_STALE.by, { notes: [task], state }, context)) flag(task, hint);
      else {
        cases.push({
          notes: [task],
          state,
          options: async (): Promise<PromptText[]> => offered.map(optionOf),
          async settle(given): Promise<Admission[]> {
            const lead = given && given.verdict !== "open" ? offered[given.option - 1] : undefined;
            if (lead && given?.verdict === "done")
              return [await complete(task, completion(task, lead, context, given.reason))];
            flag(task, given ? lead : hint);
            return [];
          },
        });
      }
    }
    const setbacks = await judgeCases(context, VERIFY_STALE, cases, context.isLate);
    if (setbacks.length === 0) portion.finish();
    if (!context.judge && cases.length > 0)
      context.remark(`A model would weigh the mentions of ${counted(cases.length, "task")}.`);
    // The oldest are asked about first, though it was an earlier cycle that looked into them.
    if (mayAskAbout(BY, context))
      for (const task of old) if (!leads.has(task) && !lapsed(task, context)) flag(task, undefined);
    const title = (count: number): string =>
      count === 1 ? "Is this old task still wanted?" : `Are these ${count} old tasks still wanted?`;
    const reason = "Long open, and not shown to be done. Dead tasks hide the live ones. The oldest first:";
    const forAll = { archive: "Archive all # tasks", complete: "Mark all # tasks done" };
    const oldestFirst = old.flatMap((task) => items.get(task) ?? []);
    await askAbout(
      { by: BY, items: oldestFirst, most: ASKED, title, reason, worth: 0.5, forAll, flags: gaps },
      context,
    );
    if (portion.waiting > 0) context.next(`verify-stale: ${counted(portion.waiting, "old task")} not yet looked into.`);
    const summary = `Looked into ${portion.notes.length} of ${counted(old.length, "old task")}. ${context.proposed()}`;
    return resultOf(summary, setbacks);
  },
};

type Progress = "unsure" | "done" | "open";

const VERIFY_STALE: Brief<Progress> = {
  by: "verify-stale",
  verdicts: ["unsure", "done", "open"],
  system: `You look after a person's task list. Each case holds an old open task, and numbered options: passages from later notes, commits, mail or calendar that share its words. Decide whether one of them shows that the task was done.

- "done": a passage shows that this very task was carried out, all of it. Give that passage's number as "option". A plan, a reminder, a commit that only files or edits the task, work on part of it, and work on something similar show no such thing. Neither does age.
- "open": the passages show that it is still to be done, or they are about something else.
- "unsure": a passage suggests that it was done, but does not settle it. Give its number.`,
};

/** Each task's leads. `gaps` says what could not be searched, in which case no task is completed. */
async function gather(
  tasks: readonly Note[],
  context: PhaseContext,
): Promise<{ leads: Map<Note, Lead[]>; gaps: string[] }> {
  const { brain, outside, today, scope } = context;
  const shared = scope.dryRun ? [] : context.shared.only(tasks);
  const enquiries: Enquiry[] = [];
  for (const task of shared)
    enquiries.push({
      task,
      words: keywords(await redact(task.title)),
      from: addDays(today, daysBetween(today, brain.roughDay(task, "created"))),
      to: today,
    });
  const { items, unreachable } = await outside.correspondence(enquiries);
  const repositories = outside.repositories();
  const logs = repositories.flatMap(({ name, commits }) => (commits ? [{ name, commits }] : []));
  const find = leadFinder([{ commits: outside.commits() ?? [] }, ...logs], context);
  const mail = new Map<Note, readonly MailItem[]>(shared.map((task, at) => [task, items[at] ?? []]));
  const leads = new Map<Note, Lead[]>();
  for (const task of tasks) {
    const kept: Lead[] = [];
    for (const lead of find(task, mail.get(task) ?? [])) {
      const quote = await redact(lead.evidence.quote);
      // A note's quotation must stand in it word for word, so one with a secret cannot be used.
      if (quote === lead.evidence.quote || lead.evidence.origin !== "note")
        kept.push({ ...lead, evidence: { ...lead.evidence, quote } });
    }
    leads.set(task, kept);
  }
  const unread = repositories.flatMap(({ name, commits }) => (commits ? [] : `The repository ${name} cannot be read.`));
  return { leads, gaps: [...(outside.ci ? ["This cycle runs on CI."] : []), ...unread, ...unreachable] };
}

/** A title's meaningful words, with nothing that a mail server would take for an operator. */
function keywords(title: string): string {
  const words = title.replaceAll("[REDACTED]", "").match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}.]*/gu) ?? [];
  const meaningful = words.filter((word) => terms(word).length > 0);
  return meaningful.slice(0, QUERY_WORDS).join(" ");
}

/** Mail and calendar leave doubt: an event may not have taken place, and a message may be about other work. */
function isBeyondDoubt({ evidence }: Lead, task: Note, { brain }: PhaseContext): boolean {
  const isOwnRecord = evidence.origin === "note" || isCommitName(evidence.source);
  return isOwnRecord && plainness(evidence, task, brain) === "bare";
}

/** Ids are given twice and mistyped, so a passage that has only a task's id is no reminder of it. */
function repeatsTitle({ evidence }: Lead, task: Note): boolean {
  const [said, title] = [termSet(evidence.quote), [...termSet(task.title)]];
  return title.filter((term) => said.has(term)).length * 2 >= title.length;
}

function optionOf(lead: Shared<Lead>, at: number): PromptText {
  const { source, date, quote } = lead.evidence;
  return element("option", { number: String(at + 1), source, date: dayOrUnknown(date) }, shown(lead, quote));
}

function completion(task: Note, { evidence }: Lead, context: PhaseContext, said?: string): Choice {
  const change = closing("complete", task, `Shown to be done by ${evidence.source}.`, context, [evidence]);
  return said ? { ...change, reason: said } : change;
}

/** The question about a task whose deadline is long past, and which nobody has touched since. */
function lapsed(task: Note, context: PhaseContext): Draft | undefined {
  const { brain, today, settings } = context;
  const { due } = task;
  if (!due || daysBetween(due, today) <= settings.overdueDays || !isSince(due, roughLastChange(task, brain)))
    return undefined;
  const line = task.text.match(/^[^:\n]+:.*\S/gm)?.find((each) => dayMeantBy(each.split(":")[0] ?? "") === "due");
  const evidence = quotationOf(task, line ?? "");
  const lapse = `Its deadline, ${due}, is over ${settings.overdueDays} days past, with no activity.`;
  return {
    kind: "question",
    about: "overdue",
    topic: "overdue",
    worth: 0.55,
    title: `Drop the overdue task “${task.title}”?`,
    reason: `${lapse} Nothing shows that it was done.`,
    targets: [task.path],
    evidence,
    choices: [closing("archive", task, lapse, context, evidence), byHand(task, context), noChange("Keep it open")],
  };
}

function byHand(task: Note, context: PhaseContext): Choice {
  return closing("complete", task, "The owner confirmed that it is done.", context, []);
}

function itemOf(task: Note, lead: Lead | undefined, context: PhaseContext): QuestionItem {
  const created = context.brain.created(task);
  const changed = lastChange(task, context.brain);
  const since = changed && changed !== created ? `, last changed on ${changed}` : "";
  const said = lead ? `${lead.evidence.source} says “${comparable(lead.evidence.quote).normalize()}”` : openingOf(task);
  const status = task.outside?.status ?? firstText(task.fields, "status");
  const facts = [task.id, status, created ? `from ${created}${since}` : DATE_UNKNOWN].filter(Boolean);
  return {
    note: task,
    detail: `${facts.join(", ")}${said ? `; ${said}` : ""}`,
    // A mention is no proof, so it stands in the question's text and is not offered as evidence.
    choices(): Choice[] {
      const archiving = closing("archive", task, "Old, and no longer wanted.", context, []);
      const choices = [byHand(task, context), archiving].map((each) => ({ ...each, action: each.kind }));
      return task.due && task.due < context.today ? choices.reverse() : choices;
    },
  };
}
