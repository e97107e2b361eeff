import type * as vscode from "vscode";

/**
 * Shows a list until it is answered or dismissed, and then disposes of it.
 * `answer` is asked on Enter or a click. Where it gives nothing, the list stays open.
 */
export function answerTo<Answer>(
  pick: vscode.QuickPick<vscode.QuickPickItem>,
  answer: () => Answer | undefined,
): Promise<Answer | undefined> {
  return new Promise<Answer | undefined>((resolve) => {
    pick.onDidAccept(() => {
      const given = answer();
      if (given !== undefined) resolve(given);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}
