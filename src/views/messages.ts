import * as vscode from "vscode";
import { plain } from "../server/text";

/** A button's label, and the command that it runs with its arguments. */
export type Actions = Readonly<Record<string, readonly [command: string, ...args: unknown[]]>>;

/** Messages are never awaited: a command is over when its work is, not when its message is dismissed. */
export function tell(level: "info" | "warning" | "error", message: string, actions: Actions = {}): void {
  const show: (message: string, ...labels: string[]) => Thenable<string | undefined> = {
    info: vscode.window.showInformationMessage,
    warning: vscode.window.showWarningMessage,
    error: vscode.window.showErrorMessage,
  }[level];
  void show(plain(message), ...Object.keys(actions)).then((label) => {
    const action = label === undefined ? undefined : actions[label];
    if (action) void vscode.commands.executeCommand(...action);
  });
}

/** Confirms something routine without a notification. */
export function mention(message: string): void {
  vscode.window.setStatusBarMessage(plain(message), 5000);
}
