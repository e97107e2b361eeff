import * as vscode from "vscode";
import type { QueueItem } from "../../engine/types/engine";
import type { Evidence } from "../../review/claims/claim";
import { plain } from "../../server/text";
import { answerTo } from "../messages";
import type { Presses } from "../presses";
import { citation } from "../wording";

type Answer = number | "skip" | "reject";

interface Option extends vscode.QuickPickItem {
  readonly answer?: Answer;
}

interface SourceButton extends vscode.QuickInputButton {
  readonly evidence: Evidence;
}

const SOURCES_PER_CHOICE = 3;
/** As many words as fit a row of the picker, which never wraps. */
const ROW = /\S.{0,79}(?=\s|$)|\S{1,80}/gu;

/** Shows a question's choices with their evidence, which opens without closing the list. Gives the choice's index. */
export function askQuestion(question: QueueItem, presses: Presses): Promise<Answer | undefined> {
  const pick = vscode.window.createQuickPick<Option>();
  pick.title = plain(question.title);
  pick.placeholder = "Pick an answer";
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.buttons = buttonsFor(question.evidence);
  const explanation = question.reason.split("\n").flatMap((line) => plain(line).match(ROW) ?? []);
  const choices = question.choices.flatMap(({ title, reason, evidence, settled, rejected }, answer): Option[] => {
    if (settled || rejected) return [];
    const quoted = evidence.map((each) => `“${each.quote}” (${citation(each)})`);
    const detail = plain([reason, ...quoted].join(" "));
    return [{ label: plain(title), detail, buttons: buttonsFor(evidence), answer }];
  });
  pick.items = [
    ...explanation.map((description) => ({ label: "", description })),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    ...choices,
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "$(arrow-right) Skip", description: "decide later", answer: "skip" },
    { label: "$(close) Reject", description: "none of these; do not ask again", answer: "reject" },
  ];
  pick.activeItems = choices.slice(0, 1);
  const open = (button: vscode.QuickInputButton): void => {
    pick.ignoreFocusOut = true;
    const { evidence } = button as SourceButton;
    void vscode.commands.executeCommand("sleepCycle.openSource", evidence, { keepFocus: true });
  };
  pick.onDidTriggerButton(open);
  pick.onDidTriggerItemButton(({ button }) => open(button));
  return answerTo(pick, () => {
    const answer = pick.selectedItems[0]?.answer;
    return presses.once(() => answer);
  });
}

function buttonsFor(evidence: readonly Evidence[]): SourceButton[] {
  const iconPath = new vscode.ThemeIcon("go-to-file");
  const openable = evidence.filter(({ origin }) => origin !== "external").slice(0, SOURCES_PER_CHOICE);
  return openable.map((each) => ({ iconPath, tooltip: plain(`Open ${each.source}`), evidence: each }));
}
