import * as vscode from "vscode";
import type { QueueItem } from "../engine/types/engine";

/** One pass through the queue in this window: where the person is, and what they have put off. */
export class Round {
  private readonly opened = new vscode.EventEmitter<QueueItem>();
  private readonly skipping = new vscode.EventEmitter<void>();
  readonly onDidOpen = this.opened.event;
  readonly onDidSkip = this.skipping.event;
  private readonly skipped = new Set<string>();
  /** Being decided now. A key pressed twice must not decide twice. */
  readonly deciding = new Set<string>();
  /** By an answer's id, its question, which the round goes back to while a part of it is open. */
  readonly questions = new Map<string, string>();
  /** The item last put before the person, which for a question has no tab. */
  current: string | undefined;

  visit(item: QueueItem): void {
    this.current = item.id;
    if (this.skipped.delete(item.id)) this.skipping.fire();
    this.opened.fire(item);
  }

  skip(id: string): void {
    this.skipped.add(id);
    this.skipping.fire();
  }

  isSkipped(id: string): boolean {
    return this.skipped.has(id);
  }
}

/** The other items that can be decided, nearest first, going round from `id` in the given direction. */
export function onwardFrom(queue: readonly QueueItem[], id: string | undefined, step: 1 | -1 = 1): string[] {
  const ordered = step === 1 ? queue : queue.toReversed();
  const at = ordered.findIndex((item) => item.id === id);
  return [...ordered.slice(at + 1), ...ordered.slice(0, Math.max(at, 0))]
    .filter(({ outdated }) => outdated === undefined)
    .map((item) => item.id);
}
