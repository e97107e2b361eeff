import * as vscode from "vscode";
import { SCHEMES } from "./proposal-uri";

/**
 * Whether the person is typing in a proposal. Until they save, press Esc or open another, the keys that decide keep
 * their usual meaning in a text: Ctrl+Enter makes a new line.
 */
export class Typing implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable[];
  private readonly hint = vscode.window.createStatusBarItem("typing", vscode.StatusBarAlignment.Left);
  isOn = false;

  constructor() {
    this.hint.name = "Sleep Cycle: Typing";
    this.hint.text = "$(edit) Typing in the proposal. Press Esc before you decide by key";
    this.hint.command = "sleepCycle.stopTyping";
    this.subscriptions = [
      this.hint,
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.uri.scheme === SCHEMES.after && contentChanges.length > 0) this.set(true);
      }),
      vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
        if (document.uri.scheme === SCHEMES.after && reason === vscode.TextDocumentSaveReason.Manual) this.set(false);
      }),
    ];
  }

  set(isOn: boolean): void {
    if (isOn === this.isOn) return;
    this.isOn = isOn;
    void vscode.commands.executeCommand("setContext", "sleepCycle.typing", isOn);
    if (isOn) this.hint.show();
    else this.hint.hide();
    this.changed.fire();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
