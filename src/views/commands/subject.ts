/** What a command works with, and which proposals it was called on. */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import type { SendPreview } from "../cards/send-preview";
import type { DecidedTabs } from "../diffs/decided-tabs";
import type { DiffTabs } from "../diffs/diff-tabs";
import { parseProposalUri } from "../diffs/proposal-uri";
import type { EngineClient } from "../engine-client";
import type { Pages } from "../pages";
import type { Round } from "../review-order";
import type { RowTree } from "../row-tree";
import { DrawnRow, type Row } from "../rows";
import type { Session } from "../session";

/** The parts of a window that commands work with. */
export interface WindowParts {
  readonly context: vscode.ExtensionContext;
  readonly session: Session;
  readonly tabs: DiffTabs;
  readonly decidedTabs: DecidedTabs;
  readonly round: Round;
  readonly pages: Pages;
  readonly preview: SendPreview;
  readonly queueTree: RowTree;
}

/** The window's parts and the engine, for a command that needs an open brain. */
export interface ReviewContext extends WindowParts {
  readonly engine: EngineClient;
}

/** A lens or a card passes the same fields as a row has. */
type Named = Pick<Row, "proposals" | "claim" | "part">;

/** What a command is called with: an id, a row, a lens, the file of a title bar, a key pressed in the tree, or nothing. */
export type Subject = string | DrawnRow | Named | vscode.Uri | { readonly inTree: true } | undefined;

/** A tree passes the row, and then the selection if the row is one of several. */
export type SubjectArguments = [subject?: Subject, selection?: unknown];

/**
 * A tree passes `undefined` for a row that it is redrawing, where a key or the palette passes nothing at all.
 * Taking the one for the other would decide whichever proposal is open, and not the one that was clicked.
 */
export function refuseLostRows(args: SubjectArguments): void {
  const [subject, selection] = args;
  if (args.length > 0 && [subject, ...(Array.isArray(selection) ? selection : [])].some((row) => !row))
    throw new Refusal("The list changed as you clicked, so nothing was done. Try again.");
}

export function isKeyInTree(subject: Subject): subject is { readonly inTree: true } {
  return typeof subject === "object" && "inTree" in subject;
}

export function proposalsOf(
  { tabs, queueTree }: ReviewContext,
  subject: Subject,
  selection?: unknown,
): readonly string[] {
  const inRows = (rows: readonly DrawnRow[]): string[] => [...new Set(rows.flatMap(({ row }) => row.proposals ?? []))];
  const named = (): readonly string[] => {
    if (typeof subject === "string") return [subject];
    if (subject === undefined) return tabs.active;
    if (subject instanceof vscode.Uri) {
      const id = parseProposalUri(subject)?.id;
      return id === undefined || tabs.active.includes(id) ? tabs.active : [id];
    }
    if (subject instanceof DrawnRow)
      return inRows(Array.isArray(selection) && selection.includes(subject) ? selection : [subject]);
    return isKeyInTree(subject) ? inRows(queueTree.selection()) : (subject.proposals ?? []);
  };
  const ids = named();
  if (ids.length > 0) return ids;
  throw new Refusal(
    subject instanceof DrawnRow ? "Nothing here is left to decide." : "Open a proposal from the Review Queue first.",
  );
}

export function proposalOf(review: ReviewContext, subject: Subject): string {
  const [id, ...others] = proposalsOf(review, subject);
  if (id === undefined || others.length > 0) throw new Refusal("This works on one proposal at a time.");
  return id;
}

/** The parts of a group that rows or a lens stand for, by their keys, or that a file of its diff does, by its path. */
export function partsOf(subject: Subject, selection?: unknown): string[] {
  if (subject instanceof DrawnRow) {
    const rows: DrawnRow[] = Array.isArray(selection) && selection.includes(subject) ? selection : [subject];
    return rows.flatMap(({ row, parent }) => (parent === subject.parent && row.part) || []);
  }
  if (typeof subject === "object" && "part" in subject && subject.part) return [subject.part];
  const uri = subject instanceof vscode.Uri ? subject : vscode.window.activeTextEditor?.document.uri;
  const path = uri && parseProposalUri(uri)?.path;
  return path === undefined ? [] : [path];
}

/** The key of the claim that a row or a lens stands for. */
export function claimOf(subject: Subject): string | undefined {
  if (subject instanceof DrawnRow) return subject.row.claim;
  return typeof subject === "object" && "claim" in subject ? subject.claim : undefined;
}
