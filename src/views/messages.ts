/** Small ways to tell the person something, and to ask them. */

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

/**
 * Shows a list until it is answered or dismissed, and then disposes of it.
 * `answer` is asked on Enter or a click. Where it gives nothing, the list stays open.
 */
export function answerTo<Answer>(
  pick: vscode.QuickPick<vscode.QuickPickItem>,
  answer: () => Answer | undefined | Promise<Answer | undefined>,
): Promise<Answer | undefined> {
  return new Promise<Answer | undefined>((resolve) => {
    pick.onDidAccept(async () => {
      const given = await answer();
      if (given !== undefined) resolve(given);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}
