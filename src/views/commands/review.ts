import * as vscode from "vscode";
import { Refusal } from "../../brain/refusal";
import type { QueueItem } from "../../engine/api";
import type { DiffTabs } from "../diffs/diff-tabs";
import { parseProposalUri } from "../diffs/proposal-uri";
import type { EngineClient } from "../engine-client";
import { mention, tell } from "../messages";
import { plain } from "../plain-text";
import type { Row } from "../row-tree";
import type { Session } from "../session";

/** What commands on the queue work with. */
export interface Review {
  readonly session: Session;
  readonly engine: EngineClient;
  readonly tabs: DiffTabs;
}

/** What a command is called with: an id, a row, the file of a title bar, or nothing from the palette. */
export type Subject = string | Row | vscode.Uri | undefined;

export function proposalOf(subject: Subject, tabs: DiffTabs): string {
  if (typeof subject === "string") return subject;
  const named = subject instanceof vscode.Uri ? parseProposalUri(subject)?.id : subject?.proposal;
  const id = named ?? tabs.active;
  if (id === undefined) throw new Refusal("Open a proposal from the Review Queue first.");
  return id;
}

/** Opens a proposal's diff, puts a question, or says why either is outdated. */
export async function openProposal(review: Review, id: string): Promise<void> {
  const preview = await review.engine.request("sleepCycle/show", { id });
  const { item } = preview;
  if (item.outdated !== undefined) {
    await review.tabs.close([id]);
    tell("warning", `“${item.title}” is outdated: ${item.outdated}`, { "Run Sleep Cycle": ["sleepCycle.run"] });
  } else if (item.kind === "question") {
    await ask(review, item);
  } else if (preview.changes.length === 0) {
    tell("info", `“${item.title}” would change nothing: the notes already say this.`);
  } else {
    await review.tabs.open(preview);
  }
}

async function ask(review: Review, question: QueueItem): Promise<void> {
  const choices = question.choices.map(({ title, reason, evidence: [first] }, choice) => ({
    label: plain(title),
    detail: plain(first ? `${reason} “${first.quote}” (${first.source})` : reason),
    choice,
  }));
  const pick = await vscode.window.showQuickPick(choices, {
    title: plain(question.title),
    placeHolder: plain(question.reason),
    matchOnDetail: true,
  });
  if (!pick) return;
  const made = await review.engine.request("sleepCycle/choose", { id: question.id, choice: pick.choice });
  await review.session.refresh();
  if (made) await openProposal(review, made.id);
  else mention(`Answered: ${question.title}`);
}
