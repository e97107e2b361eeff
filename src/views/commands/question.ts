import * as vscode from "vscode";
import type { QueueItem } from "../../engine/api";
import type { Evidence } from "../../review/proposal";
import { plain } from "../../server/text";
import { citation } from "../item-words";

type Answer = number | "skip" | "reject";

interface Option extends vscode.QuickPickItem {
  readonly answer?: Answer;
}

interface SourceButton extends vscode.QuickInputButton {
  readonly evidence: Evidence;
}

const SOURCES_PER_CHOICE = 3;

/** Shows a question's choices with their evidence, which opens without closing the list. Gives the choice's index. */
export function askQuestion(question: QueueItem): Promise<Answer | undefined> {
  const pick = vscode.window.createQuickPick<Option>();
  pick.title = plain(question.title);
  pick.placeholder = plain(question.reason);
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.buttons = buttonsFor(question.evidence);
  pick.items = [
    ...question.choices.map(({ title, reason, evidence }, answer): Option => {
      const quoted = evidence.map((each) => `“${each.quote}” (${citation(each)})`);
      return {
        label: plain(title),
        detail: plain([reason, ...quoted].join(" ")),
        buttons: buttonsFor(evidence),
        answer,
      };
    }),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "$(arrow-right) Skip", description: "decide later", answer: "skip" },
    { label: "$(close) Reject", description: "none of these; do not ask again", answer: "reject" },
  ];
  const open = (button: vscode.QuickInputButton): void => {
    pick.ignoreFocusOut = true;
    void vscode.commands.executeCommand("sleepCycle.openSource", (button as SourceButton).evidence, {
      keepFocus: true,
    });
  };
  pick.onDidTriggerButton(open);
  pick.onDidTriggerItemButton(({ button }) => open(button));
  return new Promise<Answer | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0].answer));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

function buttonsFor(evidence: readonly Evidence[]): SourceButton[] {
  return evidence
    .filter(({ origin }) => origin !== "external")
    .slice(0, SOURCES_PER_CHOICE)
    .map((each) => ({
      iconPath: new vscode.ThemeIcon("go-to-file"),
      tooltip: plain(`Open ${each.source}`),
      evidence: each,
    }));
}
