/**
 * The `misfiled` phase finds notes that are filed as tasks but hold nothing to do, and proposes to archive them or keep
 * them as memories. Its tests of wording know only English, and find nothing in other languages.
 */

import * as z from "zod";
import { daysBetween, folderOf } from "../../base";
import type { Edge } from "../../brain/graph";
import { bodyOf, isOpen, type Note } from "../../brain/notes/note";
import { strayLinksTo } from "../../brain/stray-links";
import { firstText, hasOpenBox, hasOpenItem } from "../../markdown";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { terms } from "../../search";
import { quotationOf, set } from "../shared/changes";
import { roughLastChange } from "../shared/notes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { askAbout, pendingQuestions, type QuestionItem, wasAsked } from "../shared/questions";
import { isWorded, openingOf, ownText, proseOf, wordsOf } from "./bodies";
import { closing } from "./closing";
import { taskContext } from "./context";
import { type Brief, type Case, isJudged, judgeCases } from "./judging";

const ASKED = "not-tasks";

export const misfiled: Phase = {
  name: "misfiled",
  section: "Pruned",
  lightest: "nap",
  focus: /misfil|\btasks? only|graph/,
  needs: "tasks",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    const context = taskContext(cycle);
    const { queue, settings, notebook, graph } = context;
    // What the model could not tell, kept until a question has room for it.
    const unsure = new Set(z.array(z.string()).safeParse(notebook.get(ASKED)).data);
    const items: QuestionItem[] = [];
    const cases: Case<Classification>[] = [];
    // A task that is being asked about as overdue gets no second proposal.
    const overdue = pendingQuestions("verify-stale", context).flatMap(({ evidence }) =>
      evidence.map(({ source }) => source),
    );
    let room = settings.misfiledTasks;
    for (const task of context.openWork) {
      const found = graph.isFree(task) && !graph.isPointedAt(task) && !graph.isMoving(task) && misfiling(task, context);
      if (!found || overdue.includes(task.path) || wasAsked(ASKED, task, context)) continue;
      const draft = (change: Choice): Draft => ({ ...change, targets: [task.path], holds: [task.path] });
      const archive = (reason: string): Choice => closing("archive", task, reason, context);
      const memory = (reason: string): Choice => asMemory(task, found, reason, context);
      const item = {
        note: task,
        detail: openingOf(task),
        choices: (): Choice[] => [
          { ...memory(found.reason), action: "memory" },
          { ...archive(found.reason), action: "archive" },
        ],
      };
      if (queue.isKnown(draft(archive(""))) || queue.isKnown(draft(memory("")))) continue;
      if (isJudged(MISFILED.by, { notes: [task] }, context)) {
        if (unsure.has(task.path)) items.push(item);
        continue;
      }
      if (room === 0 || context.isLate()) {
        context.next("misfiled: more tasks wait to be looked at.");
        break;
      }
      // With no model a doubtful task is only one line in a question, so it does not count against the limit.
      if (context.judge || found.sign !== "factual") room--;
      if (found.sign === "email") {
        await context.propose({ ...draft(archive(found.reason)), obvious: true });
        continue;
      }
      cases.push({
        notes: [task],
        async settle(given): Promise<Admission[]> {
          const verdict =
            given?.verdict ?? (found.sign === "sparse" ? "archive" : found.sign === "declared" ? "memory" : "unsure");
          const reason = given?.reason || found.reason;
          if (verdict === "unsure") items.push(item);
          if (verdict === "unsure" && context.judge) notebook.set(ASKED, [...unsure.add(task.path)]);
          if (verdict === "unsure" || verdict === "task") return [];
          return [await context.propose(draft(verdict === "memory" ? memory(reason) : archive(reason)))];
        },
      });
    }
    const setbacks = await judgeCases(context, MISFILED, cases, context.isLate);
    const title = (count: number): string =>
      count === 1 ? "Is this really a task?" : `Are these ${count} notes really tasks?`;
    const reason = "They are filed as tasks but ask for nothing, so they would stay on your list for ever:";
    const forAll = { memory: "Keep all # as memories", archive: "Archive all # tasks" };
    await askAbout({ by: ASKED, items, title, reason, worth: 0.4, forAll }, context);
    return resultOf(context.proposed(), setbacks);
  },
};

type Classification = "unsure" | "task" | "memory" | "archive";

const MISFILED: Brief<Classification> = {
  by: "misfiled",
  verdicts: ["unsure", "task", "memory", "archive"],
  system: `You look after a person's task list. Each case holds a note that is filed as an open task but may not be one. Decide what it is.

- "task": someone could act on it. A clear title is enough, a reported fault asks to be fixed, and age alone is no reason to drop it.
- "memory": there is nothing to do, but it holds a fact, a contact or a preference that is worth keeping.
- "archive": there is nothing to do and nothing to keep, such as a notice whose date has passed, or a fragment that no longer says what was meant.
- "unsure": only the person can tell.`,
};

/** Makes a task a memory, and moves it to a folder `memories` unless that would break a link or its privacy. */
function asMemory(task: Note, { quote }: Misfiling, reason: string, context: PhaseContext): Choice {
  const { brain } = context;
  const to = task.path.replace(/(^|\/)(tasks|todos?|drafts)\//i, "$1memories/");
  const isPinned =
    !context.shared.mayCarry(task, { ...task, path: to }) ||
    [...brain.edgesTo(task.path), ...strayLinksTo(task.path, brain)].some(
      ({ reference }) => reference.isPath || reference.target.includes("/"),
    ) ||
    brain.edgesFrom(task.path).some(({ reference }) => reference.target.startsWith("./"));
  const moves = folderOf(to) !== folderOf(task.path) && !isPinned && !brain.notes.has(to);
  const move: Operation[] = moves ? [{ op: "move", path: task.path, to }] : [];
  const filed = moves ? { ...task, path: to } : task;
  return {
    kind: "reclassify",
    title: `Keep “${task.title}” as a memory`,
    reason,
    evidence: quotationOf(task, quote),
    operations: [...move, set(filed, "type", "memory")],
  };
}

const ACTIONS = new Set(
  terms(`add adjust allow analyse analyze answer apply archive arrange ask audit avoid back backport book bring build bump buy
  call cancel change check choose clean clear close collect compare complete configure confirm connect contact convert copy
  correct create cut debug decide define delete deploy deposit deprecate design disable discuss document download draft draw
  drop edit email enable ensure evaluate expose explore export extend extract file fill find finish fix follow handle hire
  implement import improve include install integrate introduce investigate invite learn list look make mark measure meet merge
  migrate move optimise optimize order organise organize paint pay pick plan prepare prevent print provide publish put read
  record reduce refactor register release remove rename renew repair replace reply report request research resolve restore
  return review revise rewrite run schedule sell send set share ship show sign simplify sort split start stop submit support
  switch take talk test tidy track translate try update upgrade upload use validate verify visit watch write`),
);
const WISH_OR_FAULT =
  /\?|\b(should|must|needs?|todo|want\w*|ought|have to|let'?s|please|could|would|will|propos\w*|bugs?|errors?|exceptions?|fail\w*|broken|crash\w*|missing|wrong|cannot|not|issues?|problems?|slow|cve)\b|n['’]t\b/i;
const SAYS_SO =
  /\bno (further )?(action|reply) (is )?(needed|required)|\bnothing to do\b(?! with)|^\W*(fyi|for (future )?reference)\b/im;
const WAITS = /\b(?:a?wait(?:s|ing)?|blocked|pending|on[ _-]hold|until|yet|for now)\b/i;
const STATES = /\b(is|are|was|were|has|prefers?|likes?)\b/i;
/** A longer body is not searched, since it nearly always asks for something. */
const LONGEST_FACT = 1500;
/** The most words in the title of a jotting, and characters in its body. */
const JOTTING_TITLE = 4;
const JOTTING_BODY = 200;

const HEDGE = /\b(?:things?|stuff|something|somehow|misc|etc|tbd|untitled|look into|think about)\b/gi;
const VAGUE_TERMS = 3;

interface Misfiling {
  /** `declared` says itself that there is nothing to do; `factual` merely reads so. */
  readonly sign: "email" | "sparse" | "declared" | "factual";
  readonly reason: string;
  readonly quote: string;
}

/** Why an open task may be no task at all. One that has children, or that another waits for, is a real one. */
export function misfiling(task: Note, context: PhaseContext): Misfiling | undefined {
  const { brain, settings, today } = context;
  if (task.type !== "task" || task.status !== "open" || (task.due ?? "") >= today) return undefined;
  const isOpenDependency = ({ from, reference }: Edge): boolean => {
    const other = reference.role === "dependency" ? brain.notes.get(from) : undefined;
    return other !== undefined && isOpen(other);
  };
  if (brain.childrenOf(task.path).length > 0 || brain.edgesTo(task.path).some(isOpenDependency)) return undefined;

  const age = daysBetween(brain.roughDay(task, "created"), today);
  if (/^\s*email:/i.test(task.title) && age > settings.emailTaskDays) {
    const reason = `An email filed as a task, over ${settings.emailTaskDays} days old, with no children.`;
    return { sign: "email", reason, quote: task.title };
  }
  // A report of a fault also states facts. With no model to tell the two apart, only a jotting counts.
  const fact = asFact(task, () => context.judge !== undefined || isJotting(task));
  const isForgotten =
    age > settings.sparseTaskDays && daysBetween(roughLastChange(task, brain), today) > settings.staleDays;
  if (fact?.sign === "declared" || !isForgotten) return fact;

  // A clear title is enough to act on, and only a model can tell whether an old one still means something.
  if (!(context.judge ? isSparse : isVague)(task, context)) return fact;
  const reason = `Over ${settings.sparseTaskDays} days old, with no children and next to nothing in its body.`;
  return { sign: "sparse", reason, quote: task.title };
}

function isSparse(task: Note, context: PhaseContext): boolean {
  const own = ownText(task, context);
  const isShort = (length: number): boolean => wordsOf(own.slice(0, length)).length < context.settings.sparseWords;
  // Most bodies have enough words in their first lines, which saves reading the rest.
  return isShort(120) && isShort(1000) && !hasOpenItem(own);
}

/** Whether a task says too little to act on: its title hedges or names no action, and its body is sparse. */
export function isVague(task: Note, context: PhaseContext): boolean {
  const rest = task.title.replace(HEDGE, " ");
  // A title that says enough beside its hedge is clear all the same.
  const hedges = rest !== task.title && terms(rest).length <= VAGUE_TERMS;
  const words = wordsOf(task.title);
  const isBare =
    isWorded(task.title) &&
    (words.length === 1 || (words.length === 2 && /^[ -~]+$/.test(task.title) && !startsWithAction(task.title)));
  // A word or two is enough while the task is fresh, or where a deadline or a parent says what is meant.
  const { brain, today, settings } = context;
  const hasLostItsSense = (): boolean =>
    !task.due && !brain.parentOf(task.path) && daysBetween(roughLastChange(task, brain), today) > settings.staleDays;
  return (hedges || (isBare && hasLostItsSense())) && isSparse(task, context);
}

function isJotting(task: Note): boolean {
  return wordsOf(task.title).length <= JOTTING_TITLE && proseOf(task).length <= JOTTING_BODY;
}

function asFact(task: Note, mayBeFactual: () => boolean): Misfiling | undefined {
  const body = bodyOf(task);
  if (body.length > LONGEST_FACT || hasOpenBox(body) || startsWithAction(task.title)) return undefined;
  const said = SAYS_SO.exec(task.title)?.[0] ?? SAYS_SO.exec(body)?.[0];
  // There is nothing to do for a task that waits, either, and it is a task all the same.
  if (said && WAITS.test(`${firstText(task.fields, "status")} ${task.title} ${body}`)) return undefined;
  if (said) return { sign: "declared", reason: "It says itself that there is nothing to do.", quote: said.trim() };
  if (!mayBeFactual()) return undefined;
  if (!STATES.test(body) || hasOpenBox(task.title) || WISH_OR_FAULT.test(`${task.title} ${body}`)) return undefined;
  const sentences = proseOf(task).split(/[.:;!]\s+|\n|, | to | and /);
  if (sentences.some(startsWithAction)) return undefined;
  return { sign: "factual", reason: "Its body states facts, and asks for nothing.", quote: task.title };
}

function startsWithAction(text: string): boolean {
  const [first = "", second = ""] = text.replace(/^[^:]{0,30}: /, "").match(/[a-z]+/gi) ?? [];
  return !/(ed|[^s]s)$/.test(first) && !/^(is|are|was)$/.test(second) && ACTIONS.has(terms(first)[0] ?? "");
}
