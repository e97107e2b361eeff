import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base";
import type { Preview } from "../../engine/types/engine";
import { tell } from "../messages";
import type { Session } from "../session";
import { EpisodeGuard } from "./episode-guard";
import { type OpeningId, openingOf, parseProposalUri, SCHEMES } from "./proposal-uri";

const READ_ONLY = "This is the note as it stands. Type on the proposed side.";
const GONE = "This proposal has been decided or is outdated. See the Review Queue.";

interface Opening extends OpeningId {
  /** What the tab shows. */
  preview: Promise<Preview | undefined>;
  saves: number;
  /** Its tab is closing. A save now keeps nothing, and only stops the editor from asking about unsaved text. */
  closing?: boolean;
}

/** Serves both sides of a proposal's files. Saving the proposed side changes the queue, never the brain. */
export class ProposalFiles implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  /** Oldest first. */
  private openings = new Map<string, Opening>();
  private readonly guard: EpisodeGuard;

  constructor(private readonly session: Session) {
    this.guard = new EpisodeGuard(session, (uri) => this.readFile(uri));
  }

  register(): vscode.Disposable[] {
    const isReadonly = new vscode.MarkdownString(READ_ONLY);
    return [
      this.guard.register(),
      vscode.workspace.registerFileSystemProvider(SCHEMES.before, this, { isCaseSensitive: true, isReadonly }),
      vscode.workspace.registerFileSystemProvider(SCHEMES.after, this, { isCaseSensitive: true }),
    ];
  }

  open(preview: Preview): OpeningId {
    const shown = openingOf(preview.item.id);
    this.openings.set(shown.opening, { ...shown, preview: Promise.resolve(preview), saves: 0 });
    return shown;
  }

  /** The revision last shown. A tab that was restored and never loaded shows none. */
  async revisionOf(id: string): Promise<string | undefined> {
    return (await [...this.openings.values()].findLast((each) => each.id === id)?.preview)?.revision;
  }

  /** Passes unsaved typing to the queue. It avoids a real save, which would let formatters change the text first. */
  async keepUnsaved(isWanted: (shown: OpeningId) => boolean): Promise<void> {
    await this.guard.settled();
    for (const document of drafts(isWanted)) if (document.isDirty) await this.keep(document.uri, document.getText());
  }

  /** Runs `close` with no prompt for unsaved text, and then forgets the openings. */
  async release(isDone: (shown: OpeningId) => boolean, close: () => Promise<void>): Promise<void> {
    const done = [...this.openings.values()].filter(isDone);
    for (const opening of done) opening.closing = true;
    for (const document of drafts(isDone)) if (document.isDirty) await document.save();
    await close();
    for (const { opening } of done) this.openings.delete(opening);
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    if (!uri.path.includes(".")) return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    const { length } = await this.readFile(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: this.openingOf(uri).saves, size: length };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const file = parseProposalUri(uri);
    const preview = await this.openingOf(uri).preview;
    if (!file || !preview?.changes.length) throw vscode.FileSystemError.Unavailable(GONE);
    const change = preview.changes.find(({ path }) => path === file.path);
    if (!change) throw vscode.FileSystemError.FileNotFound(uri);
    return Buffer.from(change[file.side] ?? "");
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    if (uri.scheme !== SCHEMES.after) refuse();
    const opening = this.openingOf(uri);
    if (opening.closing) return;
    const text = Buffer.from(content).toString();
    await this.keep(uri, text).catch((error) => {
      // The save must fail, so that the editor guards the text. Its own message buries the cause behind a URI.
      tell("warning", messageOf(error));
      throw new vscode.FileSystemError("The review queue cannot take this text.");
    });
    opening.saves++;
  }

  /** Passes one text to the queue. Calls take turns, since each starts from the text that the last one left. */
  private async keep(uri: vscode.Uri, text: string): Promise<void> {
    const opening = this.openingOf(uri);
    const before = opening.preview;
    const after = before.then((shown) => this.typedInto(shown, uri.path.slice(1), text));
    opening.preview = after.catch(() => before);
    await after.catch((error) => {
      throw new Refusal(`${messageOf(error)} Your typing is not saved until you change or undo that.`);
    });
    void this.session.refresh();
  }

  private async typedInto(shown: Preview | undefined, path: string, text: string): Promise<Preview> {
    const engine = await this.session.engine;
    const from = shown?.changes.find((change) => change.path === path)?.after;
    if (!engine || !shown || from === undefined) throw new Error(GONE);
    const now = await engine.api.keepTyped(shown.item.id, path, { from, text });
    const changes = shown.changes.map((change) => (change.path === path ? { ...change, after: text } : change));
    // Where more has changed than was typed, the old revision stays, so that accepting shows the diff again first.
    return isDeepStrictEqual(asDisplayed(changes), asDisplayed(now.changes)) ? now : { ...shown, changes };
  }

  /** A tab restored after a reload asks for a proposal that nobody has opened in this window. */
  private openingOf(uri: vscode.Uri): Opening {
    const file = parseProposalUri(uri);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    const { id, opening } = file;
    const known = this.openings.get(opening);
    if (known) return known;
    const preview = Promise.resolve(this.session.engine)
      .then((engine) => engine?.api.show(id))
      .catch(() => undefined);
    const restored = { id, opening, preview, saves: 0 };
    // It goes first, as the oldest, so that `revisionOf` never takes it over a tab that was opened since.
    this.openings = new Map([[opening, restored], ...this.openings]);
    return restored;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): void {}

  readonly delete = refuse;
  readonly rename = refuse;
}

function drafts(isWanted: (shown: OpeningId) => boolean): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => {
    const file = parseProposalUri(uri);
    return file !== undefined && isWanted(file);
  });
}

function asDisplayed(changes: Preview["changes"]): unknown {
  const even = (text: string | undefined): string | undefined => text?.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  return new Map(changes.map(({ path, before, after }) => [path, [even(before), even(after)]]));
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions(READ_ONLY);
}
