import { Conflict, type Decoded, orConflict } from "../base";
import type { Snapshot } from "../brain/brain";
import { isWork } from "../brain/notes/note";
import type { SharedView } from "../brain/shared-view";
import { carry } from "./carry-typing";
import type { TrialBrain } from "./check-graph";
import { Erasure } from "./forgetting/erasure";
import { withParts } from "./groups";
import { isUnchanged } from "./identity";
import { isGroupQuestion } from "./members";
import { definitionOf } from "./operations";
import { type ReadFile, WorkingFiles } from "./operations/definition";
import { type Choice, type FileChange, filesOf, type Part, type Proposal } from "./proposal";
import { mixingClaims } from "./sharing";
import { claimsAt } from "./typed-claims";
import { checkQuotation, validate } from "./validate";

/** What a proposal is judged against. */
export interface PlanningContext {
  readonly brain: TrialBrain;
  readonly shared: SharedView;
  readonly read: ReadFile;
  readonly pending: ReadonlyMap<string, Proposal>;
  isAccepted(id: string): boolean;
}

/** A valid way to apply a proposal now. */
export interface Plan {
  /** The pending proposals that it requires, in order, and last itself. */
  readonly steps: readonly Proposal[];
  /** What all the steps change together. */
  readonly changes: readonly FileChange[];
}

/** Renders and validates a proposal. Gives the plan, or why the proposal is outdated. */
export function planFor(proposal: Proposal, context: PlanningContext): Plan | string {
  if (proposal.kind === "question") {
    const open = openChoices(proposal, context, "first");
    return typeof open === "string" ? open : { steps: [], changes: [] };
  }
  const { forgets } = proposal;
  if (forgets) {
    if (proposal.edits.length > 0) return "A forgetting cannot be typed in. Edit the notes afterwards";
    return orConflict(() => ({
      steps: [proposal],
      changes: new Erasure(forgets, context.brain, context.read).changes(),
    }));
  }
  return proposal.parts ? planForGroup(proposal, context) : planForWhole(proposal, context);
}

function planForWhole(proposal: Proposal, context: PlanningContext): Plan | string {
  return orConflict(() => {
    const steps = [...withRequired(proposal, context, new Set(), [])];
    const changes = changesOf(steps, context, new Map());
    if (changes.length === 0) throw new Conflict("The change has been made already");
    if (steps.some((step) => mixingClaims(step, context.brain, context.shared).length > 0))
      throw new Conflict("A source has become private, and private and shared claims never share a note");
    return { steps, changes };
  });
}

/** A group applies for as long as one of its parts does. Its step is the group with the others marked as outdated. */
function planForGroup(group: Proposal, context: PlanningContext): Plan | string {
  const { parts, plan } = siftParts(group, context);
  if (plan) return { steps: [withParts(group, parts)], changes: plan.changes };
  return parts.find(({ outdated }) => outdated)?.outdated ?? "All its parts have been dropped";
}

/** Marks each part of a group that does not apply now, and gives the plan for the others. */
export function siftParts(group: Proposal, context: PlanningContext): { parts: Part[]; plan: Plan | undefined } {
  const texts = new Map<string, Decoded | undefined>();
  const read: ReadFile = (path) => {
    if (!texts.has(path)) texts.set(path, context.read(path));
    return texts.get(path);
  };
  const reading = {
    shared: context.shared,
    brain: context.brain,
    pending: context.pending,
    isAccepted: () => false,
    read,
  };
  const parts = (group.parts ?? []).map((part): Part => ({ ...part, outdated: undefined }));
  const faults = new Map<Part, string>();
  const fitsItsFiles = (part: Part): boolean => {
    const changed = orConflict(() => render({ ...group, ...part, dropped: [], edits: [] }, context.brain, read).length);
    if (typeof changed === "string" || changed === 0) faults.set(part, changed || "It would change nothing by now");
    return !faults.has(part);
  };
  let last: { readonly size: number; readonly plan: Plan } | undefined;
  /** Halves the parts until each set applies: by itself, or together with those `beside` it and those kept so far. */
  const valid = (some: readonly Part[], beside?: readonly Part[]): readonly Part[] => {
    const [first, second] = some;
    if (!first) return [];
    const tried = [...(beside ?? []), ...some];
    const plan = planForWhole(withTypingIn(withParts(group, tried)), reading);
    if (typeof plan !== "string") last = { size: tried.length, plan };
    else if (!second) faults.set(first, plan);
    if (typeof plan !== "string" || !second) return faults.has(first) ? [] : some;
    const kept = valid(some.slice(0, some.length >> 1), beside);
    return [...kept, ...valid(some.slice(some.length >> 1), beside && [...beside, ...kept])];
  };
  // Trying small sets alone finds most faults cheaply. What is left are parts that get in each other's way.
  const alone = valid(parts.filter((part) => !part.dropped && fitsItsFiles(part)));
  const together = last?.size === alone.length ? alone : valid(alone, []);
  return {
    parts: parts.map((part) => (faults.has(part) ? { ...part, outdated: faults.get(part) } : part)),
    plan: together.length > 0 ? last?.plan : undefined,
  };
}

/** What was typed in a file waits while no part writes that file. */
function withTypingIn(group: Proposal): Proposal {
  const files = new Set(filesOf(group));
  return { ...group, edits: group.edits.filter(({ path }) => files.has(path)) };
}

/**
 * The choices that can still be taken. Once none of its changes can be made, it gives why the question is outdated.
 * With `first`, it stops at the first choice whose change can be made.
 */
export function openChoices(question: Proposal, context: PlanningContext, wanted: "first" | "all"): Choice[] | string {
  const outdated = orConflict(() => checkQuestion(question, context));
  if (outdated) return outdated;
  const open: Choice[] = [];
  let conflict: string | undefined;
  for (const choice of question.choices) {
    const plan = choice.operations.length > 0 && planFor({ ...question, ...choice, choices: [] }, context);
    if (typeof plan === "string") conflict ??= plan;
    else open.push(choice);
    if (typeof plan === "object" && wanted === "first") break;
  }
  return conflict && open.every(({ operations }) => operations.length === 0) ? conflict : open;
}

/** Works out the bytes that a proposal would write on today's text. Throws a `Conflict` where it no longer fits. */
export function render(proposal: Proposal, brain: Snapshot, read: ReadFile): FileChange[] {
  const { operations, edits, dropped } = proposal;
  const files = new WorkingFiles(brain, read);
  for (const operation of operations) {
    // Opened first, so that the changes come in the order of their operations.
    files.open(operation.path);
    definitionOf(operation).render(operation, files);
  }
  for (const { path, base, text } of edits) {
    const now = { text: files.textOf(path), claims: claimsAt(proposal, path), gone: dropped };
    const merged =
      now.text === base ? text : carry({ base, text }, { ...now, form: brain.layout.observations }, "edit")?.text;
    if (merged === undefined) throw new Conflict(`${path} has changed in the lines that you edited`);
    files.open(path).after = merged;
  }
  return [...files.opened].flatMap(([path, { before, after }]) => {
    if (before?.text === after) return [];
    const obstacle = before && files.obstacleIn(before, path);
    if (obstacle) throw new Conflict(`${path} cannot be edited safely: ${obstacle}`);
    return [{ path, before: before?.text, after }];
  });
}

function checkQuestion(question: Proposal, context: PlanningContext): undefined {
  for (const evidence of question.evidence) checkQuotation(evidence, context.brain);
  const gone = question.targets.filter((path) => question.basis[path] && !context.brain.notes.has(path));
  // A group goes on with the members that are left.
  if (gone.length >= (isGroupQuestion(question) ? Math.max(question.targets.length, 1) : 1))
    throw new Conflict(`${gone[0]} is gone`);
  // With one side of a disagreement rejected, there is nothing left to ask.
  for (const { requires = [] } of question.choices) withRequired({ ...question, requires }, context, new Set(), []);
}

function withRequired(
  proposal: Proposal,
  context: PlanningContext,
  steps: Set<Proposal>,
  trail: readonly string[],
): Set<Proposal> {
  if (trail.includes(proposal.id)) throw new Conflict(`${proposal.id} requires itself`);
  for (const id of proposal.requires) {
    const required = context.pending.get(id);
    if (required) withRequired(required, context, steps, [...trail, proposal.id]);
    else if (!context.isAccepted(id)) throw new Conflict(`It requires ${id}, which was not accepted`);
  }
  return steps.add(proposal);
}

/** Each step is judged on the brain as the steps before it leave it. */
function changesOf(
  [step, ...later]: readonly Proposal[],
  context: PlanningContext,
  made: Map<string, FileChange>,
): FileChange[] {
  if (!step) return [...made.values()];
  const changes = render(step, context.brain, overlaid(made, context.read));
  checkDuplicates(step, context.brain);
  validate(step, changes, context.brain, context.shared);
  combine(made, changes);
  if (later.length === 0) return [...made.values()];
  return context.brain.trial(new Map(changes.map(({ path, after }) => [path, after])), () =>
    changesOf(later, context, made),
  );
}

/** A task is closed as a duplicate for what it said. Anything written in it since would be buried with it. */
function checkDuplicates({ kind, operations, basis }: Proposal, brain: TrialBrain): void {
  for (const each of kind === "merge" ? operations : []) {
    if (each.op !== "set" || each.key !== "superseded_by" || typeof each.value !== "string") continue;
    const loser = brain.notes.get(each.path);
    const hash = basis[each.path];
    if (loser && isWork(loser) && hash && !isUnchanged(brain, each.path, hash))
      throw new Conflict(`The title or body of ${each.path} has changed since its merge was proposed`);
  }
}

/** Reads files as `made` leaves them. */
export function overlaid(made: ReadonlyMap<string, FileChange>, read: ReadFile): ReadFile {
  return (path: string): Decoded | undefined => {
    const change = made.get(path);
    if (!change) return read(path);
    return change.after === undefined ? undefined : { text: change.after, editable: true };
  };
}

/** Adds later changes to earlier ones, keeping each file's first text. */
export function combine(made: Map<string, FileChange>, changes: readonly FileChange[]): void {
  for (const change of changes) made.set(change.path, { ...(made.get(change.path) ?? change), after: change.after });
}
