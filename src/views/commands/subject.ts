import * as vscode from "vscode";
import { Refusal } from "../../brain/refusal";
import type { DiffTabs } from "../diffs/diff-tabs";
import { parseProposalUri } from "../diffs/proposal-uri";
import type { EngineClient } from "../engine-client";
import type { Pages } from "../pages";
import type { Round } from "../round";
import type { Row } from "../row-tree";
import type { Session } from "../session";

/** The parts of a window that commands work with. */
export interface Surfaces {
  readonly context: vscode.ExtensionContext;
  readonly session: Session;
  readonly tabs: DiffTabs;
  readonly round: Round;
  readonly pages: Pages;
  readonly queueView: vscode.TreeView<Row>;
}

/** The same, once a brain is open. */
export interface Review extends Surfaces {
  readonly engine: EngineClient;
}

/** What a command is called with: an id, a row, the file of a title bar, a key pressed in the tree, or nothing. */
export type Subject = string | Pick<Row, "proposals" | "claim"> | vscode.Uri | { readonly inTree: true } | undefined;

/** `selection` is what the tree passes when the row is one of several. */
export function proposalsOf({ tabs, queueView }: Review, subject: Subject, selection?: unknown): readonly string[] {
  const inRows = (rows: readonly Pick<Row, "proposals">[]): string[] => [
    ...new Set(rows.flatMap((row) => row.proposals ?? [])),
  ];
  const named = (): readonly string[] => {
    if (typeof subject === "string") return [subject];
    if (subject === undefined) return tabs.active;
    if (subject instanceof vscode.Uri) {
      const id = parseProposalUri(subject)?.id;
      return id === undefined || tabs.active.includes(id) ? tabs.active : [id];
    }
    if ("inTree" in subject) return inRows(queueView.selection);
    return inRows(Array.isArray(selection) && selection.includes(subject) ? selection : [subject]);
  };
  const ids = named();
  if (ids.length === 0) throw new Refusal("Open a proposal from the Review Queue first.");
  return ids;
}

export function proposalOf(review: Review, subject: Subject): string {
  const [id, ...others] = proposalsOf(review, subject);
  if (id === undefined || others.length > 0) throw new Refusal("This works on one proposal at a time.");
  return id;
}
