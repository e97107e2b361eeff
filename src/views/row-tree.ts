import * as vscode from "vscode";
import { plain } from "../server/text";
import { DrawnRow, type Row } from "./rows";
import type { BrainState, Session } from "./session";

type ReadyState = Extract<BrainState, { status: "ready" }>;

export interface RowTree {
  readonly view: vscode.TreeView<DrawnRow>;
  /** The selected rows. The view's own selection is empty while rows are being redrawn, and this one is not. */
  selection(): DrawnRow[];
  redraw(): void;
  /** Selects and opens a row, given its id after those of the rows above it. Leaves the focus where it is. */
  reveal(...ids: string[]): Promise<void>;
}

/**
 * A view whose rows follow the session's state. Until that is ready, the manifest's welcome text shows.
 *
 * While the editor redraws a row, it still shows the rows below it but has forgotten them, so a button on one of them
 * calls its command with `undefined`. To keep that moment short, new rows are made first, and the editor is told only
 * of those that differ.
 */
export function createRowTree(
  id: string,
  session: Session,
  rows: (state: ReadyState) => Row[] | Promise<Row[]>,
): RowTree {
  const changed = new vscode.EventEmitter<DrawnRow[] | undefined>();
  const root = new DrawnRow({
    id,
    label: id,
    children: () => (session.state.status === "ready" ? rows(session.state) : []),
  });
  const view = vscode.window.createTreeView<DrawnRow>(id, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: ({ row }) => treeItem(row),
      getParent: ({ parent }) => (parent === root ? undefined : parent),
      getChildren: (drawn = root) => drawn.children(),
    },
  });
  let selected: readonly DrawnRow[] = [];
  view.onDidChangeSelection(({ selection }) => {
    selected = selection;
  });

  let updates = Promise.resolve();
  const update = async (): Promise<void> => {
    // A hidden view makes no rows until the editor asks for them.
    if (!view.visible) root.forget();
    const stale = view.visible ? await root.update() : [root];
    if (stale.length > 0) changed.fire(stale.includes(root) ? undefined : stale);
  };
  const redraw = (): void => {
    updates = updates.then(update);
  };
  session.onDidChange((state) => {
    const message = state.status === "failed" ? plain(state.message) : "";
    // Setting the message delays the next redraw, even if it has not changed.
    if (message !== view.message) view.message = message;
    redraw();
  });

  return {
    view,
    redraw,
    selection: (): DrawnRow[] => [...new Set([...selected, ...view.selection])].filter(({ isGone }) => !isGone),
    async reveal(...ids: string[]): Promise<void> {
      await updates;
      let drawn: DrawnRow | undefined = root;
      for (const wanted of ids) drawn = (await drawn?.children())?.find(({ row }): boolean => row.id === wanted);
      // The row may be decided and gone before the editor gets to it.
      if (drawn) await view.reveal(drawn, { expand: true }).then(undefined, () => undefined);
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
