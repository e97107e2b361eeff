import { Conflict, type Decoded, orConflict } from "../base";
import type { Snapshot } from "../brain/brain";
import { isWork } from "../brain/notes/note";
import { carry } from "./carry-typing";
import type { TrialBrain } from "./check-graph";
import { isUnchanged } from "./identity";
import { definitionOf } from "./operations";
import { type ReadFile, WorkingFiles } from "./operations/definition";
import type { Choice, FileChange, Proposal } from "./proposal";
import { claimsAt } from "./typed-claims";
import { checkQuotation, validate } from "./validate";

/** What a proposal is judged against. */
export interface PlanningContext {
  readonly brain: TrialBrain;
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
  return orConflict(() => {
    const steps = [...withRequired(proposal, context, new Set(), [])];
    const changes = changesOf(steps, context, new Map());
    if (changes.length === 0) throw new Conflict("The change has been made already");
    return { steps, changes };
  });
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
    const obstacle = before && files.obstacleIn(before);
    if (obstacle) throw new Conflict(`${path} cannot be edited safely: ${obstacle}`);
    return [{ path, before: before?.text, after }];
  });
}

function checkQuestion(question: Proposal, context: PlanningContext): undefined {
  for (const evidence of question.evidence) checkQuotation(evidence, context.brain);
  const gone = question.targets.find((path) => question.basis[path] && !context.brain.notes.has(path));
  if (gone) throw new Conflict(`${gone} is gone`);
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
  validate(step, changes, context.brain);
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
