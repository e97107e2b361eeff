import * as vscode from "vscode";
import { plain } from "../server/text";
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
  readonly children?: () => Row[] | Promise<Row[]>;
  readonly expanded?: boolean;
  /** The proposals or questions that the row stands for. */
  readonly proposals?: readonly string[];
  /** The claim that it stands for, in the one proposal. */
  readonly claim?: string;
  readonly cycle?: string;
}

type ReadyState = Extract<BrainState, { status: "ready" }>;

export interface RowTree {
  readonly view: vscode.TreeView<Row>;
  redraw(): void;
  /** Selects and opens a row, given its id after those of the rows above it. Leaves the focus where it is. */
  reveal(...ids: string[]): Promise<void>;
}

/** A view whose rows follow the session's state. Until that is ready, the manifest's welcome text shows. */
export function createRowTree(
  id: string,
  session: Session,
  rows: (state: ReadyState) => Row[] | Promise<Row[]>,
): RowTree {
  const changed = new vscode.EventEmitter<undefined>();
  const parents = new WeakMap<Row, Row | undefined>();
  const getChildren = async (row?: Row): Promise<Row[]> => {
    const { state } = session;
    const children = (await (row ? row.children?.() : state.status === "ready" ? rows(state) : [])) ?? [];
    for (const child of children) parents.set(child, row);
    return children;
  };
  const view = vscode.window.createTreeView<Row>(id, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      getParent: (row) => parents.get(row),
      getChildren,
    },
  });
  session.onDidChange((state) => {
    view.message = state.status === "failed" ? plain(state.message) : undefined;
    changed.fire(undefined);
  });
  return {
    view,
    redraw: (): void => changed.fire(undefined),
    async reveal(...ids: string[]): Promise<void> {
      let row: Row | undefined;
      for (const wanted of ids) {
        row = (await getChildren(row)).find((each) => each.id === wanted);
        if (!row) return;
      }
      // The row may be decided and gone before the editor gets to it.
      if (row) await view.reveal(row, { expand: true }).then(undefined, () => undefined);
    },
  };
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
