/** Opens the queue's items for review, one after another. */
import * as vscode from "vscode";
import { counted } from "../../base";
import type { Preview, QueueItem } from "../../engine/types/engine";
import { plain } from "../../server/text";
import { mention, tell } from "../messages";
import { onwardFrom } from "../review-order";
import { citation, remarksOn } from "../wording";
import { askQuestion } from "./question";
import type { ReviewContext } from "./subject";

/** Opens a proposal's diff, puts a question, or says why either is outdated. */
export async function openProposal(review: ReviewContext, id: string): Promise<void> {
  await review.tabs.keepTyped();
  await present(review, await review.engine.api.show(id));
}

/** Opens what a command has just queued or changed. */
export async function openMade(review: ReviewContext, { id }: Pick<QueueItem, "id">): Promise<void> {
  await review.session.refresh();
  await openProposal(review, id);
}

/** Opens one of a proposal's files, or with no path all of them. */
export async function openFile({ engine, tabs }: ReviewContext, id: string, path?: string): Promise<void> {
  await tabs.keepTyped();
  const preview = await engine.api.show(id);
  if (preview.changes.length === 0) sayOutdated(preview.item);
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
  mention(left === 0 ? "The queue is empty." : `End of the queue: ${counted(left, "item")} skipped or outdated.`);
}

/** Opens the first of `ids` that can still be decided. Each is fetched afresh, since a decision may have outdated it. */
async function openFirst(
  review: ReviewContext,
  ids: readonly string[],
  finished: readonly string[] = [],
): Promise<boolean> {
  await review.tabs.keepTyped().catch((error) => {
    if (finished.length === 0) throw error;
  });
  for (const id of ids) {
    const preview = await review.engine.api.show(id).catch(() => undefined);
    if (!preview || preview.item.outdated !== undefined) continue;
    if (preview.item.kind !== "question") await present(review, preview);
    else {
      await review.tabs.close(finished);
      // Not awaited: the command that led here is over, however long the person thinks.
      void vscode.commands.executeCommand("sleepCycle.review", id);
    }
    return true;
  }
  return false;
}

async function present(review: ReviewContext, preview: Preview): Promise<void> {
  const { engine, tabs, round } = review;
  const { item, changes } = preview;
  await tabs.sources.close((id) => id !== item.id);
  if (item.outdated !== undefined) {
    await tabs.close([item.id]);
    sayOutdated(item);
  } else if (item.kind === "question") {
    // A diff left open would take the keys that are meant for the question.
    await tabs.closeAll();
    round.visit(item);
    await answer(review, item);
  } else if (item.kind === "forget" && changes.length === 0) {
    // With no note to change there is no diff, so all that is left is to confirm it.
    await vscode.commands.executeCommand("sleepCycle.accept", item.id);
  } else {
    // Sources that only gain a `consolidated` stamp are left out of the diff. A lens opens them.
    const stamps = changes.length > 1 ? await engine.api.stampsOf(item.id) : [];
    const paths = changes.map(({ path }) => path).filter((path) => !stamps.includes(path));
    await tabs.open(preview, paths);
    round.visit(item);
  }
}

async function answer(review: ReviewContext, question: QueueItem): Promise<void> {
  const { id, title } = question;
  const onward = onwardFrom(review.session.queue, id);
  const choice = await askQuestion(question, review.round.presses);
  if (choice === undefined) return;
  if (choice === "skip") return skip(review, id);
  if (choice === "reject") await review.engine.api.reject([id]);
  const made = choice !== "reject" && (await review.engine.api.choose(id, choice));
  if (made) {
    review.round.questions.set(made.id, id);
    return openMade(review, made);
  }
  mention(`${choice === "reject" ? "Rejected" : "Answered"}: ${title}`);
  await review.session.refresh();
  if (opensNext()) await goOn(review, onward, [id]);
}

export function opensNext(): boolean {
  return vscode.workspace.getConfiguration("sleepCycle").get("openNext", true);
}

function sayOutdated({ id, title, outdated }: QueueItem): void {
  tell("warning", `“${title}” is outdated: ${outdated}`, {
    "Make Again": ["sleepCycle.remake", id],
    Reject: ["sleepCycle.reject", id],
  });
}

/** Shows a proposal's whole reason, remarks and evidence, which a lens has no room for. */
export async function explain({ engine, session }: ReviewContext, id: string): Promise<void> {
  const { item } = await engine.api.show(id);
  const quoted = item.claims.length > 0 ? [] : item.evidence.map((each) => `“${each.quote}” (${citation(each)})`);
  const paragraphs = [item.reason, ...remarksOn(item, session.queue).map(({ text }) => text), ...quoted];
  void vscode.window.showInformationMessage(plain(item.title), {
    modal: true,
    detail: paragraphs.map(plain).join("\n\n"),
  });
}
