import * as vscode from "vscode";
import type { Decided } from "../../engine/types/queries";
import { decidedCard } from "../cards/card";
import { CardPage } from "../cards/card-page";
import type { Session } from "../session";
import { tabTitle } from "../wording";
import { allTabs, closeTabs, isMultiFile, showChanges } from "./editor-tabs";
import { type OpeningId, openingOf, type Side } from "./proposal-uri";

const SCHEME = "sleep-cycle-decided";

/** Shows what was decided, read-only. Opening one decision closes the last. */
export class DecidedTabs implements vscode.TextDocumentContentProvider {
  private readonly page: CardPage;
  private last: { readonly opening: string; readonly title: string; readonly decided: Decided } | undefined;

  constructor(
    extension: vscode.Uri,
    private readonly session: Session,
  ) {
    this.page = new CardPage("sleepCycle.decided", extension);
  }

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  }

  async open(decided: Decided): Promise<void> {
    const { item, verdict, changes } = decided;
    const earlier = this.last?.title;
    await closeTabs(allTabs().filter((tab) => earlier && isMultiFile(tab) && tab.label.startsWith(earlier)));
    const title = tabTitle(`${verdict === "accepted" ? "Accepted" : "Rejected"}: ${item.title}`);
    if (changes.length === 0) return this.page.show({ ...decidedCard(decided), title });
    this.page.close();
    const shown = openingOf(item.id);
    this.last = { opening: shown.opening, title, decided };
    await showChanges(
      title,
      changes.map((change) => ({ change, uriOf: (side) => uriOf(shown, change.path, side) })),
    );
  }

  /** A tab that was restored after a reload has to fetch its decision again. */
  async provideTextDocumentContent({ path, query }: vscode.Uri): Promise<string> {
    const [id = "", opening, side] = query.split(".");
    const decided =
      this.last && this.last.opening === opening
        ? this.last.decided
        : await (await this.session.engine)?.api.decided(id);
    const change = decided?.changes.find((each) => `/${each.path}` === path);
    return (side === "before" ? change?.before : change?.after)?.replace(/^\uFEFF/, "") ?? "";
  }
}

function uriOf({ id, opening }: OpeningId, path: string, side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: `${id}.${opening}.${side}` });
}
