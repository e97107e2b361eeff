/** The person's changes to what is pending. Callers hold the write lock. */
import { Refusal } from "../brain/refusal";
import { counted } from "../brain/wording";
import { claimKey, toProposal, withCurrentBasis } from "../review/identity";
import { type Choice, type Claim, claimsOf, filesOf, type Operation, type Proposal } from "../review/proposal";
import { decide } from "../review/store/decide";
import type { Preview, QueueItem } from "./api";
import { Desk } from "./desk";
import type { OpenBrain } from "./open-brain";
import { recounted } from "./restoring";

export function choose(open: OpenBrain, id: string, index: number): QueueItem | undefined {
  const desk = new Desk(open);
  const question = desk.find(id);
  const choice = question.choices[index];
  if (question.kind !== "question") throw new Refusal(`${question.id} is not a question.`);
  if (!choice) throw new Refusal(`${question.id} has ${counted(question.choices.length, "choice")}.`);
  if (choice.operations.length === 0) {
    decide(open.state, {
      proposal: withCurrentBasis(question, open.brain),
      verdict: "accepted",
      at: open.now().toISOString(),
      reason: "answered",
      changes: [],
    });
    return undefined;
  }
  // An answer that was rejected, or has been discarded as outdated, frees its note again.
  const isSettled = ({ settled }: Choice): boolean =>
    settled !== undefined && (desk.pending.has(settled.by) || desk.isAccepted(settled.by));
  if (isSettled(choice))
    throw new Refusal(`Choice ${index + 1} is about a note that ${choice.settled?.by} has answered for already.`);
  const { partial, subject, settled, ...change } = choice.partial
    ? choice
    : forTheRest(choice, question.choices.filter(isSettled));
  const isRival = (each: Choice): boolean => each.partial === true && subjectOf(each) === subjectOf(choice);
  const answered = new Set([choice, ...question.choices.filter(isSettled)].flatMap(filesOf));
  const staysOpen =
    partial &&
    question.choices.some(
      (each) => !isRival(each) && !isSettled(each) && each.operations.some(({ path }) => !answered.has(path)),
    );
  const targets = [...new Set(change.operations.map(({ path }) => path))];
  const draft = { ...change, targets, about: JSON.stringify([question.id, change.operations]) };
  open.reload(targets);
  const { phase, cycle } = question;
  const answer = { ...toProposal(draft, open.brain, { phase, cycle }), answers: staysOpen ? undefined : question.id };
  const { item } = saved(desk, answer);
  const marked = (each: Choice): Choice => {
    if (isRival(each)) return { ...each, settled: { by: answer.id, chosen: each === choice } };
    return isSettled(each) ? each : { ...each, settled: undefined };
  };
  if (staysOpen) desk.save({ ...question, choices: question.choices.map(marked) });
  return item;
}

function subjectOf({ subject, operations }: Choice): string | undefined {
  return subject ?? operations[0]?.path;
}

/** A choice for a whole group, less the notes that have an answer of their own. */
function forTheRest(choice: Choice, settled: readonly Choice[]): Choice {
  const answered = new Set(settled.map(subjectOf));
  const operations = choice.operations.filter(({ path }) => !answered.has(path));
  if (operations.length === choice.operations.length) return choice;
  if (operations.length === 0) throw new Refusal("Every note of that choice has an answer already.");
  const title = choice.title.replace(/\d+ tasks/, counted(filesOf({ operations }).length, "task"));
  return { ...choice, title, operations };
}

export function dropClaim(open: OpenBrain, id: string, key: string): Preview {
  const desk = new Desk(open);
  const proposal = desk.find(id);
  const claims = claimsOf(proposal);
  const claim = claims.find((each) => claimKey(each) === key);
  if (!claim) throw new Refusal(`${proposal.id} has no claim ${key}.`);
  if (claims.length === 1) throw new Refusal("That is its only claim. Reject the proposal instead.");
  const revised = { ...withoutClaims(proposal, [claim]), dropped: [...proposal.dropped, claim] };
  desk.refresh([proposal]);
  const preview = desk.preview(revised);
  // An outdated proposal may need more than one claim dropped before it applies again.
  if (preview.item.outdated && typeof desk.plan(proposal) !== "string") throw new Refusal(`${preview.item.outdated}.`);
  desk.save(revised);
  return preview;
}

/** The proposal less some claims. Its stamps, and the counts in its title and reason, follow. */
export function withoutClaims(proposal: Proposal, gone: readonly Claim[]): Proposal {
  if (gone.length === 0) return proposal;
  const kept = claimsOf(proposal).filter((each) => !gone.includes(each));
  const quoted = new Set(kept.map((each) => each.evidence.source));
  const operations = proposal.operations.flatMap((operation): Operation[] => {
    if (operation.op === "stamp") return quoted.has(operation.path) ? [operation] : [];
    if (operation.op !== "claims") return [operation];
    const rest = operation.claims.filter((each) => !gone.includes(each));
    return rest.length > 0 ? [{ ...operation, claims: rest }] : [];
  });
  return recounted({ ...proposal, operations });
}

export function edit(open: OpenBrain, id: string, path: string, text: string): Preview {
  const desk = new Desk(open);
  const proposal = desk.find(id);
  desk.refresh([proposal]);
  const untyped = { ...proposal, edits: proposal.edits.filter((each) => each.path !== path) };
  const plan = desk.plan(untyped);
  if (typeof plan === "string") throw new Refusal(`It is outdated. ${plan}.`);
  const base = plan.changes.find((change) => change.path === path)?.after;
  if (base === undefined) throw new Refusal(`${proposal.id} does not write ${path}.`);
  return saved(desk, text === base ? untyped : { ...untyped, edits: [...untyped.edits, { path, base, text }] });
}

/** Only what is valid enters the queue. */
function saved(desk: Desk, proposal: Proposal): Preview {
  const preview = desk.preview(proposal);
  if (preview.item.outdated) throw new Refusal(`${preview.item.outdated}.`);
  desk.save(proposal);
  return preview;
}
