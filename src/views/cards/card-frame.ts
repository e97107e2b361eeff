import * as vscode from "vscode";
import { webviewPage } from "../webview-page";
import { buttonsOf, type Card, KEYS } from "./card";

/** The frames that have the keyboard. The editor has no context key for that. */
const focused = new Set<CardFrame>();

/** Draws cards in a webview, which can only ask to press one of the buttons that it was given. */
export class CardFrame implements vscode.Disposable {
  private card: Card | undefined;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly webview: vscode.Webview,
    extension: vscode.Uri,
  ) {
    this.listener = webview.onDidReceiveMessage(({ ready, hasFocus, pressed }) => {
      if (ready) this.post();
      if (typeof hasFocus === "boolean") this.markFocus(hasFocus);
      const button = this.card && buttonsOf(this.card).find(({ command }) => JSON.stringify(command) === pressed);
      if (button) void vscode.commands.executeCommand(`sleepCycle.${button.command[0]}`, ...button.command.slice(1));
    });
    webviewPage(webview, extension, "card");
  }

  draw(card: Card): void {
    if (JSON.stringify(card) === JSON.stringify(this.card)) return;
    this.card = card;
    this.post();
  }

  /** Presses the button that has the keyboard. */
  press(): void {
    void this.webview.postMessage({ press: true });
  }

  /** A webview that is hidden or closed sends no word that it has lost the keyboard. */
  markFocus(hasFocus: boolean): void {
    if (hasFocus) focused.add(this);
    else focused.delete(this);
    void vscode.commands.executeCommand("setContext", "sleepCycle.cardFocus", focused.size > 0);
  }

  dispose(): void {
    this.markFocus(false);
    this.listener.dispose();
  }

  private post(): void {
    if (this.card) void this.webview.postMessage({ card: this.card, keyNames: KEYS });
  }
}
