/** Asks a question of the brain, lists the passages that answer it, and opens one. */
import * as vscode from "vscode";
import { clipped } from "../../base";
import type { Recalled, RecalledKind } from "../../engine/types/recall";
import { plain } from "../../server/text";
import { tell } from "../messages";
import { openSource } from "./open-note";
import type { ReviewContext } from "./subject";

const ICONS: Readonly<Record<RecalledKind, string>> = {
  claim: "quote",
  knowledge: "book",
  episode: "calendar",
  note: "note",
  transcript: "comment-discussion",
};
const LONGEST_SELECTION = 200;
/** About what a row shows. The rest of a passage goes on in the row's second line. */
const ROW = 75;

/** The selected text is offered as the question. */
export async function recall(review: ReviewContext, given?: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const value = clipped(plain(editor?.document.getText(editor.selection) ?? ""), LONGEST_SELECTION);
  const prompt = "Ask a question of your notes and sessions. Private notes are left out.";
  const query =
    typeof given === "string" ? given : await vscode.window.showInputBox({ title: "Recall", prompt, value });
  if (!query?.trim()) return;
  const progress = { location: vscode.ProgressLocation.Window, title: "Recalling" };
  const found = await vscode.window.withProgress(progress, () => review.engine.api.recall(query));
  if (found.length === 0) return tell("info", `Nothing was found for “${query}”.`);
  const picked = await vscode.window.showQuickPick(found.map(rowOf), {
    title: plain(query),
    placeHolder: "Pick a passage to open it",
    matchOnDetail: true,
  });
  if (!picked) return;
  const { source, text: quote, line, turn } = picked.passage;
  await openSource(review, { source, quote, line, turn }, { loosely: true });
}

function rowOf(passage: Recalled): vscode.QuickPickItem & { readonly passage: Recalled } {
  const { kind, source, title, date, speaker } = passage;
  const text = plain(passage.text);
  const cut = text.length > ROW ? text.lastIndexOf(" ", ROW) + 1 || ROW : text.length;
  // A daily note's title is its date.
  const facts = new Set([kind === "transcript" ? "session" : title || source, speaker, date]);
  return {
    label: text.slice(0, cut).trimEnd(),
    iconPath: new vscode.ThemeIcon(ICONS[kind]),
    detail: plain([[...facts].filter(Boolean).join(", "), text.slice(cut)].filter(Boolean).join(" · …")),
    passage,
  };
}
