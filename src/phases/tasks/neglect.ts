/** Which open tasks the owner has passed over for so long that it is worth asking whether they are still wanted. */

import { daysBetween, folderOf, groupBy } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, isOpen, isWork, type Note } from "../../brain/notes/note";
import { epicNamesOf } from "../../brain/notes/stated-work";
import { isWordForLater } from "../../brain/notes/vocabulary";
import { firstText } from "../../markdown";
import { lastActivity, notesWhere, roughLastChange } from "../shared/notes";
import { type PhaseContext, perCycle } from "../shared/phase";

/** So many times `oldTaskDays` must pass in a brain that went on without the task, and in one that lay still. */
const PERIODS = { busy: 3, still: 4 };
const LEAST_IN_A_PLAN = 3;
/** A word that opens a title or a line as its label: in capitals, or before a mark, as in "Parked: no budget". */
const LABEL = /^[^\p{L}\n]{0,8}(?:(\p{Lu}{2,}(?: \p{Lu}{2,})?)\b|(\p{L}+(?: \p{L}+)?)(?=[*_]*(?:[:\])]| [-–—(])))/gmu;

export function isNeglected(task: Note, context: PhaseContext): boolean {
  return hasWaitedLong(task, context) && !isPutOff(task, context.today);
}

/** A brain that lay still has passed over nothing, so its time counts for less. Whoever asks for old tasks gets them all. */
function hasWaitedLong(task: Note, context: PhaseContext): boolean {
  const { brain, today, settings, scope } = context;
  const changed = roughLastChange(task, brain);
  const periods = daysBetween(changed, today) / settings.oldTaskDays;
  if (periods < 1) return false;
  if (scope.only?.includes("verify-stale") || /stale|old tasks/i.test(scope.focus ?? "")) return true;
  if (task.status === "in-progress" || periods < PERIODS.busy || awaitsItsEpic(task, context)) return false;
  return periods >= PERIODS.still || daysBetween(changed, lastActivity(context) ?? changed) >= settings.oldTaskDays;
}

/** The tasks of a plan that has not been begun are that plan's to keep or drop. Nobody has passed over one of them. */
function awaitsItsEpic(task: Note, context: PhaseContext): boolean {
  const plan = planOf(task, context.brain);
  return plan !== undefined && unbegunPlans(context).has(plan);
}

function planOf({ path }: Note, brain: Snapshot): string | undefined {
  const parent = brain.parentOf(path);
  if (parent) return isWork(parent) && isOpen(parent) ? parent.path : undefined;
  return epicNamesOf(folderOf(path)).length > 0 ? folderOf(path) : undefined;
}

const unbegunPlans = perCycle(({ brain }): Set<string | undefined> => {
  const plans = groupBy(notesWhere(brain, isWork), (task) => planOf(task, brain));
  const isUnbegun = (tasks: readonly Note[]): boolean =>
    tasks.length >= LEAST_IN_A_PLAN && tasks.every(({ status }) => status === "open");
  return new Set([...plans].flatMap(([plan, tasks]) => (isUnbegun(tasks) ? [plan] : [])));
});

/** Whether the owner has said that it is for later: by a deadline yet to come, its status, a tag or a label. */
function isPutOff(task: Note, today: string): boolean {
  const labels = [...`${task.title}\n${bodyOf(task)}`.matchAll(LABEL)].map(([, shouted, marked]) => shouted ?? marked);
  return (task.due ?? "") >= today || [firstText(task.fields, "status"), ...task.tags, ...labels].some(isWordForLater);
}
