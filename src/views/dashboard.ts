import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../base";
import type { Dashboard } from "../engine/types/queries";
import { nextRow } from "./orientation-rows";
import type { Session } from "./session";
import { webviewPage } from "./webview-page";

const VIEW_TYPE = "sleepCycle.dashboard";

/** The words of the next step's button, and why it is next. */
interface NextStep {
  readonly label: string;
  readonly why: string;
}

type Drawing =
  | { readonly data: Dashboard; readonly name: string; readonly next: NextStep | undefined }
  | { readonly message: string };

/** This webview gets plain data, draws it with `media/dashboard`, and can only ask for a note, repairs or the next step. */
export class DashboardPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private drawn: Drawing | undefined;
  private readonly serializer: vscode.Disposable;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly session: Session,
  ) {
    this.serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => this.adopt(panel),
    });
    session.onDidChange(() => void this.draw());
  }

  show(): void {
    if (this.panel) this.panel.reveal();
    else this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Brain Health", vscode.ViewColumn.Active));
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const { webview } = panel;
    this.panel = panel;
    panel.onDidDispose(() => {
      if (this.panel === panel) this.panel = undefined;
    });
    webview.onDidReceiveMessage(({ ready, goOn, mend, review, path, start, end }) => {
      if (typeof path === "string") void vscode.commands.executeCommand("sleepCycle.openNote", { path, start, end });
      if (typeof mend === "string") void vscode.commands.executeCommand("sleepCycle.mend", mend);
      if (typeof review === "string") void vscode.commands.executeCommand("sleepCycle.review", review);
      const command = goOn === true && nextRow(this.session.state)?.command;
      if (command) void vscode.commands.executeCommand(...command);
      if (!ready) return;
      // The editor discards a hidden webview. It sends `ready` when it is back, and must be drawn again.
      this.drawn = undefined;
      void this.draw();
    });
    webviewPage(webview, this.extension, "dashboard", "Reading the brain…");
  }

  private async draw(): Promise<void> {
    if (!this.panel?.visible) return;
    const drawing = await this.drawing().catch((error): Drawing => ({ message: messageOf(error) }));
    if (isDeepStrictEqual(drawing, this.drawn)) return;
    this.drawn = drawing;
    await this.panel?.webview.postMessage(drawing);
  }

  private async drawing(): Promise<Drawing> {
    const engine = await this.session.engine;
    const name = this.session.brain?.name ?? "";
    const row = nextRow(this.session.state);
    const next = row && { label: row.label, why: row.tooltip?.join(" ") ?? "" };
    return engine ? { data: await engine.api.dashboard(), name, next } : { message: "No brain is open." };
  }
}
