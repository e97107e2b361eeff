import * as vscode from "vscode";
import { allTabs, closeTabs } from "./editor-tabs";

interface OpenedSource {
  /** The items that were under review. */
  readonly ids: readonly string[];
  /** Where the person had the source open already. */
  readonly own: readonly vscode.ViewColumn[];
}

/** The sources that were opened to check an item. They close with the item, unless the person has changed them. */
export class SourceTabs {
  private readonly opened = new Map<string, OpenedSource>();

  register(): vscode.Disposable {
    return vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.isDirty) this.opened.delete(document.uri.toString());
    });
  }

  /** Call before the source opens. */
  opening(source: vscode.Uri, ids: readonly string[]): void {
    const uri = source.toString();
    const own = this.opened.get(uri)?.own ?? tabsOf(uri).map(({ group }) => group.viewColumn);
    this.opened.set(uri, { ids, own });
  }

  async close(isOver: (id: string) => boolean): Promise<void> {
    const over = [...this.opened].filter(([, { ids }]) => ids.some(isOver));
    for (const [uri] of over) this.opened.delete(uri);
    const tabs = over.flatMap(([uri, { own }]) =>
      tabsOf(uri).filter(({ isDirty, isPinned, group }) => !isDirty && !isPinned && !own.includes(group.viewColumn)),
    );
    await closeTabs(tabs);
  }
}

function tabsOf(uri: string): vscode.Tab[] {
  return allTabs().filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri);
}
