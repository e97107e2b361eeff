import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "../base";
import type { Dashboard } from "../engine/types/queries";
import type { Session } from "./session";

const VIEW_TYPE = "sleepCycle.dashboard";

type Drawing = { readonly data: Dashboard } | { readonly message: string };

/** The one webview. It gets plain data, draws it with `media/dashboard`, and can only ask to open a note or to propose repairs. */
export class DashboardPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private drawn: Drawing | undefined;
  private readonly media: vscode.Uri;
  private readonly serializer: vscode.Disposable;

  constructor(
    extension: vscode.Uri,
    private readonly session: Session,
  ) {
    this.media = vscode.Uri.joinPath(extension, "media", "dashboard");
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
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.media] };
    webview.onDidReceiveMessage(({ ready, mend, path, start, end }) => {
      if (typeof path === "string") void vscode.commands.executeCommand("sleepCycle.openNote", { path, start, end });
      if (typeof mend === "string") void vscode.commands.executeCommand("sleepCycle.mend", mend);
      if (!ready) return;
      // The editor discards a hidden webview. It sends `ready` when it is back, and must be drawn again.
      this.drawn = undefined;
      void this.draw();
    });
    const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(this.media, name));
    webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Brain Health</title>
<link rel="stylesheet" href="${asset("dashboard.css")}">
</head>
<body><main>Reading the brain…</main><script type="module" src="${asset("dashboard.js")}"></script></body>
</html>`;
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
    return engine ? { data: await engine.api.dashboard() } : { message: "No brain is open." };
  }
}
