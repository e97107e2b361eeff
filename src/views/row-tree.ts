import * as vscode from "vscode";
import { plain } from "../server/text";
import { DrawnRow, type Row } from "./rows";
import type { ReadyState, Session } from "./session";
import { TreeLoading } from "./tree-loading";

type RevealOptions = Parameters<vscode.TreeView<DrawnRow>["reveal"]>[1];

export interface RowTree {
  readonly view: vscode.TreeView<DrawnRow>;
  /** The selected rows. The view's own selection is empty while rows are being redrawn, and this one is not. */
  selection(): DrawnRow[];
  redraw(): void;
  /** Shows a row, by default selected and with the focus left where it is. */
  reveal(id: string, how?: RevealOptions): Promise<void>;
}

/**
 * A view whose rows follow the session's state. Until that is ready, the manifest's welcome text shows.
 *
 * While the editor redraws a row, it still shows the rows below it but has forgotten them, so a button on one of them
 * calls its command with `undefined`. So the editor is told only of the rows that differ, and a list that is being
 * worked through should keep its rows and their order.
 */
export function createRowTree(
  id: string,
  session: Session,
  rows: (state: ReadyState) => Row[] | Promise<Row[]>,
  messageFor: (state: ReadyState) => string = () => "",
): RowTree {
  const changed = new vscode.EventEmitter<DrawnRow[] | undefined>();
  const root = new DrawnRow({
    id,
    label: id,
    children: () => (session.state.status === "ready" ? rows(session.state) : []),
  });
  /** By id, the rows that have been folded or unfolded since they were first drawn. */
  const unfolded = new Map<string, boolean>();
  const loading = new TreeLoading<DrawnRow>(({ row }) => !!row.children && (unfolded.get(row.id) ?? !!row.expanded));
  const view = vscode.window.createTreeView<DrawnRow>(id, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: ({ row }) => treeItem(row),
      getParent: ({ parent }) => (parent === root ? undefined : parent),
      getChildren: (drawn = root) => loading.answer(drawn, drawn.children()),
    },
  });
  view.onDidExpandElement(({ element }) => unfolded.set(element.row.id, true));
  view.onDidCollapseElement(({ element }) => unfolded.set(element.row.id, false));
  let selected: readonly DrawnRow[] = [];
  view.onDidChangeSelection(({ selection }) => {
    selected = selection;
  });

  let updates = Promise.resolve();
  const update = async (): Promise<void> => {
    // A hidden view makes no rows until the editor asks for them.
    const isHidden = !view.visible;
    const stale = isHidden ? [root] : await root.update();
    const { state } = session;
    const message = plain(
      state.status === "failed" ? state.message : state.status === "ready" ? messageFor(state) : "",
    );
    if (stale.length === 0 && message === (view.message ?? "")) return;
    await loading.whenAtRest(() => {
      if (isHidden) root.forget();
      changed.fire(stale.includes(root) ? undefined : stale);
      // The editor counts the message as a change too, even where it is the same.
      if (message !== (view.message ?? "")) view.message = message;
    });
  };
  let isDue = false;
  const redraw = (): void => {
    if (isDue) return;
    isDue = true;
    updates = updates.then(() => {
      isDue = false;
      return update();
    });
  };
  session.onDidChange(redraw);

  return {
    view,
    redraw,
    selection: (): DrawnRow[] => [...new Set([...selected, ...view.selection])].filter(({ isGone }) => !isGone),
    async reveal(wanted, how): Promise<void> {
      await updates;
      const drawn = await root.find(wanted);
      // The row may be decided and gone before the editor gets to it.
      if (drawn) await view.reveal(drawn, how).then(undefined, () => undefined);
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
    accessibilityInformation: { label: [row.title ? plain(row.title) : label, description].filter(Boolean).join(", ") },
  };
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const WARNING_COLOUR = "list.warningForeground";

export const VERDICT_ICONS = {
  accepted: icon("check", "testing.iconPassed"),
  rejected: icon("thumbsdown", "disabledForeground"),
} as const;
