/** Signs that a note filed as a task is none. The tests of wording know English only, and pass over other languages. */
import { daysBetween } from "../../base/dates";
import { bodyOf, isOpen, type Note } from "../../brain/notes/note";
import { terms } from "../../search/terms";
import { lastChange } from "../shared/changes";
import type { PhaseContext } from "../shared/phase";
import { ownText, proseOf, wordsOf } from "./bodies";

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
  /\[ \]|\?|\b(should|must|needs?|todo|want\w*|ought|have to|let'?s|please|could|would|will|propos\w*|bugs?|errors?|exceptions?|fail\w*|broken|crash\w*|missing|wrong|cannot|not|issues?|problems?|slow|cve)\b|n['’]t\b/i;
const SAYS_SO =
  /\bno (further )?(action|reply) (is )?(needed|required)|\bnothing to do\b(?! with)|^\W*(fyi|for (future )?reference)\b/im;
const STATES = /\b(is|are|was|were|has|prefers?|likes?)\b/i;
/** Longer prose with no verb of action in it is too rare to be worth the search. */
const LONGEST_FACT = 1500;

export interface Misfiling {
  /** `declared` says itself that there is nothing to do; `factual` merely reads so. */
  readonly sign: "email" | "sparse" | "declared" | "factual";
  readonly reason: string;
  readonly quote: string;
}

export function misfiling(task: Note, context: PhaseContext): Misfiling | undefined {
  const { brain, settings, today } = context;
  if (task.type !== "task" || task.status !== "open" || (task.due ?? "") >= today) return undefined;
  const age = daysBetween(brain.created(task), today);
  const found = ((): Misfiling | undefined => {
    if (/^\s*email:/i.test(task.title) && age > settings.emailTaskDays)
      return {
        sign: "email",
        reason: `An email filed as a task, over ${settings.emailTaskDays} days old, with no children.`,
        quote: task.title,
      };
    const fact = asFact(task);
    if (fact?.sign === "declared") return fact;
    if (
      age > settings.sparseTaskDays &&
      daysBetween(lastChange(task, brain), today) > settings.staleDays &&
      isSparse(task, context)
    )
      return {
        sign: "sparse",
        reason: `Over ${settings.sparseTaskDays} days old, with no children and next to nothing in its body.`,
        quote: task.title,
      };
    return fact;
  })();
  if (!found || brain.childrenOf(task.path).length > 0) return undefined;
  const isAwaited = brain.edgesTo(task.path).some(({ from, reference }) => {
    const other = brain.notes.get(from);
    return reference.role === "dependency" && other !== undefined && isOpen(other);
  });
  return isAwaited ? undefined : found;
}

function isSparse(task: Note, { brain, settings }: PhaseContext): boolean {
  const own = ownText(task, brain);
  const isShort = (length: number): boolean => wordsOf(own.slice(0, length)).length < settings.sparseWords;
  // The first line or two settle it for most.
  return isShort(120) && isShort(1000) && !/\[ \] *\S/.test(own);
}

/** Too little to act on: a title that hedges or names no action, and no body to make up for it. */
export function isVague(task: Note, context: PhaseContext): boolean {
  const hedges = /\b(things?|stuff|something|somehow|misc|etc|tbd|untitled|look into|think about)\b/i.test(task.title);
  const words = wordsOf(task.title);
  const isBare =
    words.length === 1 || (words.length === 2 && /^[ -~]+$/.test(task.title) && !startsWithAction(task.title));
  return (hedges || isBare) && isSparse(task, context);
}

function asFact(task: Note): Misfiling | undefined {
  const body = bodyOf(task);
  if (body.length > LONGEST_FACT || body.includes("[ ]") || startsWithAction(task.title)) return undefined;
  const said = SAYS_SO.exec(task.title)?.[0] ?? SAYS_SO.exec(body)?.[0];
  if (said) return { sign: "declared", reason: "It says itself that there is nothing to do.", quote: said.trim() };
  if (!STATES.test(body) || WISH_OR_FAULT.test(`${task.title} ${body}`)) return undefined;
  const sentences = proseOf(task).split(/[.:;!]\s+|\n|, | to | and /);
  if (sentences.some(startsWithAction)) return undefined;
  return { sign: "factual", reason: "Its body states facts, and asks for nothing.", quote: task.title };
}

function startsWithAction(text: string): boolean {
  const [first = "", second = ""] = text.replace(/^[^:]{0,30}: /, "").match(/[a-z]+/gi) ?? [];
  return !/(ed|[^s]s)$/.test(first) && !/^(is|are|was)$/.test(second) && ACTIONS.has(terms(first)[0] ?? "");
}
