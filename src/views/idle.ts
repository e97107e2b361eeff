import * as vscode from "vscode";

/** How long the person has left this window alone. */
export class Idle implements vscode.Disposable {
  private lastSeen = Date.now();
  private readonly subscription: vscode.Disposable;

  constructor() {
    const seen = (): void => {
      this.lastSeen = Date.now();
    };
    this.subscription = vscode.Disposable.from(
      vscode.window.onDidChangeWindowState(seen),
      // Without a kind, it was an edit on disk or the log that moved the selection.
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && seen()),
    );
  }

  /** The window's own `active` also covers terminals and webviews, whose input no extension sees. */
  get minutes(): number {
    return vscode.window.state.active ? 0 : (Date.now() - this.lastSeen) / 60_000;
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
