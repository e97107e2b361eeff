/** Opens the queue's items for review, one after another. */
import * as vscode from "vscode";
import { counted } from "../../base";
import type { Preview, QueueItem } from "../../engine/types/engine";
import { positionAt } from "../../server/text";
import { pageCard } from "../cards/card";
import { PROPOSAL_VIEW } from "../diffs/proposal-view";
import { mention, tell } from "../messages";
import { NEXT_ROW } from "../orientation-rows";
import { onwardFrom } from "../review-order";
import { buttonsFor } from "../wording";
import type { ReviewContext } from "./subject";

/** Opens a proposal's diff, or the page of an item that has none. */
export async function openProposal(review: ReviewContext, id: string): Promise<void> {
  review.round.requests++;
  // What is being decided may have left the queue already, which would refuse its typing.
  await review.tabs.keepTyped(review.round.deciding);
  await present(review, await review.engine.api.show(id));
}

/** Opens what a command has just queued or changed. */
export async function openMade(review: ReviewContext, { id }: Pick<QueueItem, "id">): Promise<void> {
  await review.session.refresh();
  await openProposal(review, id);
}

/** Opens one of a proposal's files, or with no path all of them. */
export async function openFile(review: ReviewContext, id: string, path?: string): Promise<void> {
  const { engine, tabs } = review;
  await tabs.keepTyped();
  const preview = await engine.api.show(id);
  if (preview.changes.length === 0) await present(review, preview);
  else await tabs.open(preview, path === undefined ? undefined : [path]);
}

export async function reviewAll({ engine, session, tabs }: ReviewContext, ids?: readonly string[]): Promise<void> {
  await tabs.keepTyped();
  const previews: Preview[] = [];
  for (const { id, kind, outdated } of session.queue) {
    if (kind !== "question" && outdated === undefined && (!ids || ids.includes(id)))
      previews.push(await engine.api.show(id));
  }
  if (previews.length === 0) tell("info", "There is no diff to review.");
  else await tabs.openAll(previews);
}

/** Gives the keyboard to the first row of the queue, where Enter opens it. */
export async function focusQueue({ session, queueTree }: ReviewContext): Promise<void> {
  await vscode.commands.executeCommand("sleepCycle.queue.focus");
  const [first] = session.queue;
  if (first) await queueTree.reveal(first.id, { select: false, focus: true });
}

/** Opens the next or the previous item, wrapping round at the end. */
export async function step(review: ReviewContext, direction: 1 | -1): Promise<void> {
  const { tabs, round, session } = review;
  const here = tabs.active.length === 1 ? tabs.active[0] : round.current;
  const onward = onwardFrom(session.queue, here, direction);
  if (!(await openFirst(review, here === undefined ? onward : [...onward, here]))) mention("Nothing to review.");
}

/** Puts an item off: the round goes on without it, and it stays in the queue. */
export async function skip(review: ReviewContext, id: string): Promise<void> {
  review.round.skip(id);
  await review.tabs.keepTyped();
  await goOn(review, onwardFrom(review.session.queue, id), [id]);
}

/** Opens the first of `onward` that was not skipped, and closes the diffs of `finished`. */
export async function goOn(
  review: ReviewContext,
  onward: readonly string[],
  finished: readonly string[],
): Promise<void> {
  const { round, tabs, session } = review;
  const waiting = onward.filter((id) => !round.isSkipped(id) && !finished.includes(id));
  if (await openFirst(review, waiting, finished)) return;
  await tabs.close(finished);
  round.current = undefined;
  await session.refresh();
  const left = session.queue.length;
  if (left > 0) mention(`End of the queue: ${counted(left, "item")} skipped.`);
  else await leadOn(review);
}

/** Says what is left to gain once the queue is empty, and gives the keyboard to the next step. */
async function leadOn({ session: { state }, queueTree }: ReviewContext): Promise<void> {
  if (state.status !== "ready" || !state.next) return;
  const steps = [state.next, ...(state.causes ?? [])];
  tell("info", `The queue is empty. ${state.next.why}`, buttonsFor(steps));
  if (queueTree.view.visible) await queueTree.reveal(NEXT_ROW, { select: false, focus: true });
}

/** Opens the first of `ids` that still applies, or else the first that is outdated, which a decision may have just made it. */
async function openFirst(
  review: ReviewContext,
  ids: readonly string[],
  finished: readonly string[] = [],
): Promise<boolean> {
  const { requests } = review.round;
  await review.tabs.keepTyped().catch((error) => {
    if (finished.length === 0) throw error;
  });
  let next: Preview | undefined;
  for (const id of ids) {
    const preview = await review.engine.api.show(id).catch(() => undefined);
    const applies = preview !== undefined && preview.item.outdated === undefined;
    if (applies || !next) next = preview;
    if (applies) break;
  }
  if (next && requests === review.round.requests) await present(review, next);
  return next !== undefined;
}

export async function present(review: ReviewContext, preview: Preview, selection?: vscode.Range): Promise<void> {
  const { engine, session, tabs, round } = review;
  const { item, changes } = preview;
  await tabs.sources.close((id) => id !== item.id);
  if (changes.length === 0) await tabs.openPage(pageCard(item, session.queue, round.lastChoices.get(item.id)));
  else {
    // Sources that only gain a `consolidated` stamp are left out of the diff, and a remark gives what is alongside a
    // new note. A lens opens them all.
    const stamps = changes.length > 1 ? await engine.api.stampsOf(item.id) : [];
    const shown = item.alongside ? changes.slice(0, 1) : changes.filter(({ path }) => !stamps.includes(path));
    const paths = shown.map(({ path }) => path);
    await tabs.open(preview, paths, selection ?? (await firstClaimIn(review, item, shown[0]?.after)));
  }
  round.visit(item);
}

/** A diff would open at its first change, which is in the frontmatter. */
async function firstClaimIn({ engine }: ReviewContext, item: QueueItem, text = ""): Promise<vscode.Range | undefined> {
  const claims = item.claims.length > 0 ? await engine.api.claimsIn(item.id, text) : [];
  if (claims.length === 0) return undefined;
  const { line } = positionAt(text, Math.min(...claims.map(({ start }) => start)));
  return new vscode.Range(line, 0, line, 0);
}

/** Answers a question. The choice opens as a proposal of its own, unless it changes nothing. */
export async function choose(review: ReviewContext, id: string, choice: number): Promise<void> {
  const { engine, session, round } = review;
  const onward = onwardFrom(session.queue, id);
  const made = await engine.api.choose(id, choice);
  round.lastChoices.set(id, choice);
  if (made) {
    round.questions.set(made.id, id);
    // It opens before the queue is read again, which would close the question and leave the keyboard nowhere.
    await openProposal(review, made.id);
  } else if ((await engine.api.queue()).some((item) => item.id === id)) mention("Kept as it is.");
  else {
    round.outcomes.set(id, "accepted");
    mention("Answered. Nothing needs to change.");
    if (opensNext()) await goOn(review, onward, [id]);
  }
  await session.refresh();
}

/** The key that accepts, on a page. Pressed out of habit, it must not give an answer that the person has not read. */
export function pressOnPage({ session, tabs }: ReviewContext): void {
  const item = session.queue.find(({ id }) => id === tabs.page.id);
  if (item?.kind === "question" && item.outdated === undefined)
    mention("This is a question. Move to an answer with the arrow keys, and press Enter.");
  else tabs.page.press();
}

export function opensNext(): boolean {
  return vscode.workspace.getConfiguration("sleepCycle").get("openNext", true);
}

/** Shows a proposal's whole reason, remarks and evidence, which a lens has no room for. */
export async function explain(review: ReviewContext, id: string): Promise<void> {
  if (review.tabs.shown !== id) await openProposal(review, id);
  await vscode.commands.executeCommand(`${PROPOSAL_VIEW}.focus`, { preserveFocus: true });
}
