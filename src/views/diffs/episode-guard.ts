import * as vscode from "vscode";
import { tell } from "../messages";
import type { Session } from "../session";
import { parseProposalUri } from "./proposal-uri";

const REASON = "Only the frontmatter can be changed here: a proposal never edits the body of a task or other episode.";

/** Takes back typing in an episode's body as it happens, since it could be neither saved nor accepted. */
export class EpisodeGuard {
  /** For each draft's URI, its last text in which the body was untouched. */
  private readonly allowed = new Map<string, string>();
  private checks: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly proposed: (uri: vscode.Uri) => Promise<Uint8Array>,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || parseProposalUri(document.uri)?.side !== "after") return;
        const { version } = document;
        // A failure, such as a proposal that is gone, is reported when the draft is saved.
        this.checks = this.checks.then(() => this.check(document, version)).catch(() => undefined);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.allowed.delete(uri.toString())),
    );
  }

  /** Resolves once everything typed so far has been looked at. */
  settled(): Promise<void> {
    return this.checks;
  }

  private async check(document: vscode.TextDocument, version: number): Promise<void> {
    const { uri } = document;
    const file = parseProposalUri(uri);
    const engine = await this.session.engine;
    if (!file || !engine || document.version !== version) return;
    const text = document.getText();
    const from = this.allowed.get(uri.toString()) ?? new TextDecoder().decode(await this.proposed(uri));
    if (!(await engine.api.editsEpisode(file.id, file.path, { from, text }))) {
      this.allowed.set(uri.toString(), text);
      return;
    }
    if (document.version !== version) return;
    const edit = new vscode.WorkspaceEdit();
    edit.replace(uri, ...difference(document, from));
    if (await vscode.workspace.applyEdit(edit)) tell("info", REASON);
  }
}

/** The one smallest edit that gives the document this text, so that the cursor stays where it is. */
function difference(document: vscode.TextDocument, text: string): [vscode.Range, string] {
  const now = document.getText();
  const wanted = text.replace(/\r\n?|\n/g, document.eol === vscode.EndOfLine.CRLF ? "\r\n" : "\n");
  const shorter = Math.min(now.length, wanted.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && now[head] === wanted[head]) head++;
  while (head + tail < shorter && now.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  const range = new vscode.Range(document.positionAt(head), document.positionAt(now.length - tail));
  return [range, wanted.slice(head, wanted.length - tail)];
}
