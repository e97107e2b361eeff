import * as vscode from "vscode";
import { diffCard, keysCard, pageCard } from "../cards/card";
import { CardFrame } from "../cards/card-frame";
import type { Round } from "../review-order";
import type { Session } from "../session";
import type { DiffTabs } from "./diff-tabs";

export const PROPOSAL_VIEW = "sleepCycle.proposal";

/** The view under the queue that holds the open proposal's whole reason. It also keeps an open page up to date. */
export function registerProposalView(
  extension: vscode.Uri,
  session: Session,
  tabs: DiffTabs,
  round: Round,
): vscode.Disposable {
  let frame: CardFrame | undefined;
  const draw = (): void => {
    const { queue } = session;
    const item = queue.find(({ id }) => id === tabs.shown);
    if (!item) return;
    const isPage = item.id === tabs.page.id;
    if (isPage) tabs.page.redraw(pageCard(item, queue, round.lastChoices.get(item.id)));
    frame?.draw(isPage ? keysCard(item) : diffCard(item, queue, tabs.typing.isOn));
  };
  const provider: vscode.WebviewViewProvider = {
    resolveWebviewView(view) {
      const own = new CardFrame(view.webview, extension);
      frame = own;
      view.onDidChangeVisibility(() => view.visible || own.markFocus(false));
      view.onDidDispose(() => {
        own.dispose();
        if (frame === own) frame = undefined;
      });
      draw();
    },
  };
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(PROPOSAL_VIEW, provider),
    session.onDidChange(draw),
    tabs.onDidChange(draw),
    tabs.typing.onDidChange(draw),
  );
}
