/** The order in which the queue is shown and reviewed, and how far the person has got in it. */

import * as vscode from "vscode";
import { groupBy } from "../base";
import type { Outcome, QueueItem } from "../engine/types/engine";
import type { Kind } from "../review/proposal";
import { Presses } from "./presses";

export type Group = Kind | "workflow" | "outdated";

export const GROUPS: Readonly<Record<Group, { readonly label: string; readonly icon: string }>> = {
  forget: { label: "Forgetting", icon: "clear-all" },
  rule: { label: "Rules", icon: "law" },
  recall: { label: "Recall", icon: "search" },
  note: { label: "Knowledge notes", icon: "lightbulb" },
  synthesis: { label: "Syntheses", icon: "combine" },
  map: { label: "Maps of content", icon: "map" },
  merge: { label: "Merges", icon: "git-merge" },
  repair: { label: "Repairs", icon: "wrench" },
  remove: { label: "Removals", icon: "trash" },
  reparent: { label: "Reparents", icon: "type-hierarchy-sub" },
  link: { label: "Links", icon: "link" },
  complete: { label: "Completions", icon: "pass" },
  archive: { label: "Archives", icon: "archive" },
  reclassify: { label: "Reclassifications", icon: "tag" },
  supersede: { label: "Supersessions", icon: "replace" },
  index: { label: "Indexes", icon: "list-ordered" },
  workflow: { label: "GitHub workflow", icon: "github-action" },
  task: { label: "New tasks", icon: "tasklist" },
  question: { label: "Questions", icon: "question" },
  outdated: { label: "No longer apply", icon: "warning" },
};

/** To the engine the workflow is a generated file like any index. To a person it is not. */
export function groupOf({ kind, files, outdated }: QueueItem): Group {
  if (outdated !== undefined) return "outdated";
  return kind === "index" && files[0]?.startsWith(".github/workflows/") ? "workflow" : kind;
}

/** Groups the moves to one parent, at the place of the first of them. Every other item is a group of its own. */
export function families(items: readonly QueueItem[]): [QueueItem, ...QueueItem[]][] {
  const keyOf = ({ id, parent, outdated }: QueueItem): string =>
    parent === undefined || outdated !== undefined ? id : `under ${parent}`;
  return [...groupBy(items, keyOf).values()] as [QueueItem, ...QueueItem[]][];
}

/**
 * The items of `before` in their order, each as it is `now`. One that has left the queue is given as it was. There is
 * no such list once an item is new or has changed its group, nor after a forgetting, whose words it might hold.
 */
export function inPlace(before: readonly QueueItem[], now: readonly QueueItem[]): QueueItem[] | undefined {
  const groups = new Map(before.map((item) => [item.id, groupOf(item)]));
  if (now.length === 0 || now.some((item) => groups.get(item.id) !== groupOf(item))) return undefined;
  const current = new Map(now.map((item) => [item.id, item]));
  if (before.some(({ id, kind }) => kind === "forget" && !current.has(id))) return undefined;
  return before.map((item) => current.get(item.id) ?? item);
}

/** The items of `before`, each as it is `now` if it is still in its group. What is new or has moved is left to wait. */
export function heldInPlace(before: readonly QueueItem[], now: readonly QueueItem[]): QueueItem[] | undefined {
  const groups = new Map(before.map((item) => [item.id, groupOf(item)]));
  return inPlace(
    before,
    now.filter((item) => groups.get(item.id) === groupOf(item)),
  );
}

/** The queue in the order of its tree, which Next follows. A decision, which can change the ranking, moves nothing. */
export function inReviewOrder(before: readonly QueueItem[], ranked: readonly QueueItem[]): QueueItem[] {
  const pending = new Set(ranked);
  const grouped = (): QueueItem[] => [...groupBy(ranked, groupOf).values()].flatMap((items) => families(items).flat());
  return inPlace(before, ranked)?.filter((item) => pending.has(item)) ?? grouped();
}

/** Someone who has clicked a row's button this recently may be about to click the next. */
const CLICKING_MS = 4000;

/** One pass through the queue in this window: where the person is, and what they have put off. */
export class Round {
  private readonly opened = new vscode.EventEmitter<QueueItem>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidOpen = this.opened.event;
  /** Fires when an item is skipped or taken up again, and when a series of clicks ends. */
  readonly onDidChange = this.changed.event;
  private readonly skipped = new Set<string>();
  readonly presses = new Presses();
  private readonly clicks = new WeakMap<object, Presses>();
  private clicking: NodeJS.Timeout | undefined;
  /** The items being decided now, so that a key pressed twice does not decide twice. */
  readonly deciding = new Set<string>();
  /** Maps an answer's id to its question's. After the answer is decided, the round returns to what is left of that. */
  readonly questions = new Map<string, string>();
  /** Maps a question's id to the choice last picked in it, after which the keyboard goes on. */
  readonly lastChoices = new Map<string, number>();
  /** What this window has done with each item. */
  readonly outcomes = new Map<string, Outcome["status"]>();
  /** The item last shown, whose tab may have been closed since. */
  current: string | undefined;
  /** How often an item has been asked for by name. Moving on after a decision gives way to that. */
  requests = 0;

  visit(item: QueueItem): void {
    this.current = item.id;
    if (this.skipped.delete(item.id)) this.changed.fire();
    this.opened.fire(item);
  }

  /** A click on one row is no echo of a click on another. */
  clicksOn(row: object): Presses {
    const presses = this.clicks.get(row) ?? new Presses();
    this.clicks.set(row, presses);
    this.awaitNextClick();
    return presses;
  }

  /** Whether the person is working down the rows with the pointer. */
  get isClicking(): boolean {
    return this.clicking !== undefined;
  }

  private awaitNextClick(): void {
    clearTimeout(this.clicking);
    this.clicking = setTimeout(() => {
      if (this.deciding.size > 0) return this.awaitNextClick();
      this.clicking = undefined;
      this.changed.fire();
    }, CLICKING_MS);
  }

  skip(id: string): void {
    this.skipped.add(id);
    this.changed.fire();
  }

  isSkipped(id: string): boolean {
    return this.skipped.has(id);
  }
}

/** The other items, nearest first, going round from `id` in the given direction. */
export function onwardFrom(queue: readonly QueueItem[], id: string | undefined, step: 1 | -1 = 1): string[] {
  const ordered = step === 1 ? queue : queue.toReversed();
  const at = ordered.findIndex((item) => item.id === id);
  return [...ordered.slice(at + 1), ...ordered.slice(0, Math.max(at, 0))].map((item) => item.id);
}
