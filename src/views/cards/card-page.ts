import * as vscode from "vscode";
import { tabTitle } from "../wording";
import type { Card } from "./card";
import { CardFrame } from "./card-frame";

/** A card as an editor tab. Showing another card reuses the tab. */
export class CardPage {
  private opened: { readonly panel: vscode.WebviewPanel; readonly frame: CardFrame } | undefined;
  /** The id of the card that it shows. */
  id: string | undefined;

  constructor(
    private readonly viewType: string,
    private readonly extension: vscode.Uri,
  ) {}

  show(card: Card, column = vscode.ViewColumn.Active): void {
    this.opened ??= this.create(column);
    this.id = card.id;
    this.redraw(card);
    this.opened.panel.reveal();
  }

  redraw(card: Card): void {
    if (!this.opened || card.id !== this.id) return;
    this.opened.panel.title = tabTitle(card.title);
    this.opened.frame.draw(card);
  }

  press(): void {
    this.opened?.frame.press();
  }

  /** The editor puts a prefix of its own before the view's type. */
  isIn({ input }: vscode.Tab): boolean {
    return input instanceof vscode.TabInputWebview && input.viewType.endsWith(this.viewType);
  }

  close(): void {
    this.opened?.panel.dispose();
  }

  private create(column: vscode.ViewColumn): NonNullable<CardPage["opened"]> {
    const panel = vscode.window.createWebviewPanel(this.viewType, "Sleep Cycle", column);
    const frame = new CardFrame(panel.webview, this.extension);
    panel.onDidChangeViewState(() => panel.visible || frame.markFocus(false));
    panel.onDidDispose(() => {
      frame.dispose();
      this.opened = undefined;
      this.id = undefined;
    });
    return { panel, frame };
  }
}
