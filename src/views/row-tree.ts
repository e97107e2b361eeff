import * as vscode from "vscode";
import { plain } from "./plain-text";
import type { BrainState, Session } from "./session";

/** One line of a tree. Its texts may come from notes; the tree makes them plain. */
export interface Row {
  /** Stable across refreshes, so that selection and expansion are kept. */
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  /** Paragraphs. */
  readonly tooltip?: readonly string[];
  readonly icon?: vscode.ThemeIcon;
  /** What the manifest's menus know as `viewItem`. */
  readonly context?: string;
  readonly command?: readonly [command: string, ...args: unknown[]];
  readonly children?: () => Row[];
  readonly expanded?: boolean;
  /** The proposal or question that the row stands for. */
  readonly proposal?: string;
}

type ReadyState = Extract<BrainState, { status: "ready" }>;

/** A view whose rows follow the session's state. Until that is ready, the manifest's welcome text shows. */
export function createRowTree(id: string, session: Session, rows: (state: ReadyState) => Row[]): vscode.TreeView<Row> {
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      getChildren: (row) => (row ? row.children?.() : session.state.status === "ready" ? rows(session.state) : []),
    },
  });
  session.onDidChange((state) => {
    view.message = state.status === "failed" ? plain(state.message) : undefined;
    changed.fire(undefined);
  });
  return view;
}

function treeItem(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const label = plain(row.label);
  const description = row.description === undefined ? undefined : plain(row.description);
  return {
    id: row.id,
    label,
    description,
    tooltip: (row.tooltip ?? [label]).map(plain).join("\n\n"),
    iconPath: row.icon,
    contextValue: row.context,
    collapsibleState: row.children ? (row.expanded ? Expanded : Collapsed) : None,
    command: row.command && { title: "Open", command: row.command[0], arguments: row.command.slice(1) },
    accessibilityInformation: { label: description ? `${label}, ${description}` : label },
  };
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const WARNING_COLOUR = "list.warningForeground";
