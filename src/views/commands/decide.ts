/** Accepting, rejecting and undoing. */
import * as vscode from "vscode";
import { clipped, counted } from "../../base";
import type { Outcome, QueueItem, UndoTarget } from "../../engine/types/engine";
import { plain } from "../../server/text";
import { answerTo, mention, tell } from "../messages";
import { onwardFrom } from "../review-order";
import { goOn, openProposal, opensNext } from "./review";
import type { ReviewContext } from "./subject";

const VERBS = { accepted: "Accepted", rejected: "Rejected", undone: "Undone" } as const;

const CAN_UNDO = "History can undo each.";
const REFUSALS_SHOWN = 8;
const MISQUOTATIONS_SHOWN = 3;
const LONGEST_QUOTATION = 300;

const REASONS: readonly vscode.QuickPickItem[] = [
  { label: "wrong", description: "It is not true, or not what the source means" },
  { label: "trivial", description: "It is not worth keeping" },
  { label: "duplicate", description: "The brain has it already" },
  { label: "private", description: "It should not be written down" },
];

/** Writes proposals, unless a target has unsaved changes or an open diff is no longer what would be written. */
export async function accept(review: ReviewContext, wanted: readonly string[]): Promise<Outcome[]> {
  const { engine, tabs, session } = review;
  const question = session.queue.find(({ id, kind }) => kind === "question" && wanted.length === 1 && id === wanted[0]);
  if (question) return openProposal(review, question.id).then(() => []);
  const undecidable = session.queue.filter(
    ({ kind, outdated }) => kind === "question" || kind === "forget" || outdated !== undefined,
  );
  const ids = wanted.length === 1 ? wanted : wanted.filter((id) => !undecidable.some((item) => item.id === id));
  if (ids.length === 0)
    tell("info", "Questions and outdated proposals cannot be accepted, and a forgetting only by itself.");
  const failed = session.queue.filter(({ id, qa }) => ids.includes(id) && qa?.passed === false).length;
  const warning = failed > 0 ? `QA failed ${failed} of them. ` : "";
  if (ids.length > 1 && !(await confirm("Accept", ids.length, warning + CAN_UNDO))) return [];
  const forgetting = session.queue.find(({ id, kind }) => kind === "forget" && ids.includes(id));
  if (forgetting && !(await confirmForgetting(forgetting))) return [];
  let revisions: Record<string, string> = {};
  const outcomes = await deciding(review, "accept", ids, async () => {
    revisions = await tabs.revisionsShown(ids);
    if (!(await confirmQuotations(review, ids))) return [];
    return engine.api.accept(ids, { revisions, unsaved: engine.unsavedFiles() });
  });
  const [refused] = outcomes.filter(({ id, status }) => status === "refused" && id in revisions);
  if (refused && ids.length === 1) {
    const now = await engine.api.show(refused.id).catch(() => undefined);
    if (now && now.revision !== revisions[refused.id]) await openProposal(review, refused.id);
  }
  return outcomes;
}

async function confirmForgetting({ title, flags }: QueueItem): Promise<boolean> {
  const options = { modal: true, detail: flags.map(plain).join("\n\n") };
  return (await vscode.window.showWarningMessage(`${plain(title)}?`, options, "Forget")) === "Forget";
}

/** If the person's typing has left a quotation that its source does not hold, asks whether to accept anyway. */
async function confirmQuotations({ engine, session, tabs }: ReviewContext, ids: readonly string[]): Promise<boolean> {
  const required = session.queue.flatMap(({ id, requires }) => (ids.includes(id) ? requires : []));
  const written = session.queue.filter(({ id }) => ids.includes(id) || required.includes(id));
  const wrong: string[] = [];
  // The queue may not know yet of what was typed in an open diff.
  for (const { id } of written.filter((item) => item.edited || tabs.isOpen(item.id))) {
    for (const { source, quote } of await engine.api.misquotations(id))
      wrong.push(plain(`Not found in ${source}: “${clipped(quote, LONGEST_QUOTATION)}”`));
  }
  if (wrong.length === 0) return true;
  const advice = "A quotation stands as the source's own words. Put yours on the claim's first line.";
  const anyway: vscode.MessageItem = { title: "Accept Anyway" };
  const answer = await vscode.window.showWarningMessage(
    `Your typing leaves ${counted(wrong.length, "quotation")} that the source does not hold.`,
    { modal: true, detail: [...wrong.slice(0, MISQUOTATIONS_SHOWN), advice].join("\n\n") },
    anyway,
    { title: "Go Back", isCloseAffordance: true },
  );
  return answer?.title === anyway.title;
}

export async function reject(review: ReviewContext, ids: readonly string[], reason?: string): Promise<Outcome[]> {
  if (ids.length > 1 && reason === undefined && !(await confirm("Reject", ids.length, CAN_UNDO))) return [];
  return deciding(review, "reject", ids, () => review.engine.api.reject(ids, reason));
}

export async function rejectOutdated(review: ReviewContext): Promise<Outcome[]> {
  await review.session.refresh();
  const ids = review.session.queue.flatMap(({ id, outdated }) => (outdated === undefined ? [] : [id]));
  if (ids.length === 0) tell("info", "Nothing is outdated.");
  return reject(review, ids);
}

export async function rejectWithReason(review: ReviewContext, ids: readonly string[]): Promise<Outcome[]> {
  const pick = vscode.window.createQuickPick();
  pick.title = `Reject ${counted(ids.length, "Proposal")}`;
  pick.placeholder = "Pick a reason or type your own. Recent reasons guide later cycles";
  pick.items = REASONS;
  pick.onDidChangeValue((value) => {
    const isOwn = value.trim() !== "" && !REASONS.some(({ label }) => label === value.trim());
    pick.items = isOwn
      ? [...REASONS, { label: plain(value), description: "Your own words", alwaysShow: true }]
      : REASONS;
  });
  const reason = await answerTo(pick, () => {
    const label = pick.selectedItems[0]?.label;
    return REASONS.find((each) => each.label === label)?.label ?? (pick.value.trim() || undefined);
  });
  return reason === undefined ? [] : reject(review, ids, reason);
}

/** Takes decisions back. Their proposals return to the queue. */
export async function undo(review: ReviewContext, target: UndoTarget = "last"): Promise<Outcome[]> {
  const { engine, session } = review;
  const outcomes = await engine.api.undo(target, { unsaved: engine.unsavedFiles() });
  if (outcomes.length === 0) tell("info", "There is nothing to undo.");
  report(review, "undo", outcomes);
  await session.refresh();
  return outcomes;
}

export async function undoCycle(review: ReviewContext, cycle: string): Promise<Outcome[]> {
  const history = await review.engine.api.history();
  const accepted = history.filter((each) => each.cycle === cycle && each.verdict === "accepted");
  const detail = "They return to the queue. Later edits are kept, and a proposal that would undo one stays accepted.";
  return (await confirm("Undo", accepted.length, detail)) ? undo(review, { cycle }) : [];
}

/** Decides, then moves on if the person was looking at what was decided and has opened nothing else since. */
async function deciding(
  review: ReviewContext,
  verb: string,
  ids: readonly string[],
  work: () => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const { round, tabs, session } = review;
  if (ids.length === 0 || ids.some((id) => round.deciding.has(id))) return [];
  const shown = ids.find((id) => tabs.isOpen(id));
  const question = shown === undefined ? undefined : round.questions.get(shown);
  const onward = [...(question === undefined ? [] : [question]), ...onwardFrom(session.queue, shown)];
  const { requests } = round;
  for (const id of ids) round.deciding.add(id);
  try {
    const outcomes = await work();
    const decided = report(review, verb, outcomes);
    if (decided.length > 0) void vscode.commands.executeCommand("setContext", "sleepCycle.hasDecided", true);
    const isStillThere = shown !== undefined && decided.includes(shown) && requests === round.requests;
    if (isStillThere && opensNext()) await goOn(review, onward, decided);
    else await tabs.close(decided);
    await session.refresh();
    return outcomes;
  } finally {
    for (const id of ids) round.deciding.delete(id);
  }
}

/** Tells the person of each outcome, and gives the ids of the proposals that were decided. */
function report({ session, round }: ReviewContext, verb: string, outcomes: readonly Outcome[]): string[] {
  const done: string[] = [];
  const refusals: string[] = [];
  for (const { id, title, status, reason } of outcomes) {
    if (status === "refused" || status === "skipped") refusals.push(`“${title}”: ${reason ?? status}`);
    else {
      done.push(id);
      round.outcomes.set(id, status);
      session.log.info(`${VERBS[status]} ${id}: ${title}`);
      mention(`${VERBS[status]}: ${done.length === 1 ? title : counted(done.length, "proposal")}`);
    }
  }
  for (const refusal of refusals) session.log.warn(`Could not ${verb} ${refusal}`);
  const [first, ...more] = refusals;
  if (first && outcomes.length === 1) tell("warning", `Could not ${verb} ${first}`);
  else if (first) {
    const rest = more.length - (REFUSALS_SHOWN - 1);
    const lines = [...refusals.slice(0, REFUSALS_SHOWN), ...(rest > 0 ? [`The log names ${rest} more.`] : [])];
    const summary = `Could not ${verb} ${refusals.length} of ${counted(outcomes.length, "proposal")}.`;
    void vscode.window.showWarningMessage(summary, { modal: true, detail: lines.map(plain).join("\n\n") });
  }
  return done;
}

async function confirm(verb: string, count: number, detail: string): Promise<boolean> {
  const question = `${verb} ${counted(count, "proposal")}?`;
  return (await vscode.window.showInformationMessage(question, { modal: true, detail }, verb)) === verb;
}
