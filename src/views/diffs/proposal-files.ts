import * as vscode from "vscode";
import type { Preview } from "../../engine/api";
import type { Session } from "../session";
import { parseProposalUri, SCHEMES, type Shown } from "./proposal-uri";

const READ_ONLY = "This is a proposal. Accept it, then edit the note.";

/** Serves both sides of a proposal's files. A URI names a revision, so its text never changes. */
export class ProposalFiles implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;
  /** By id, the revision last put before the person. */
  private readonly shown = new Map<string, { revision: string; preview: Promise<Preview | undefined> }>();

  constructor(private readonly session: Session) {}

  register(): vscode.Disposable[] {
    const options = { isCaseSensitive: true, isReadonly: new vscode.MarkdownString(READ_ONLY) };
    return Object.values(SCHEMES).map((scheme) => vscode.workspace.registerFileSystemProvider(scheme, this, options));
  }

  keep(preview: Preview): void {
    this.shown.set(preview.item.id, { revision: preview.revision, preview: Promise.resolve(preview) });
  }

  forget(id: string): void {
    this.shown.delete(id);
  }

  revisionOf(id: string): string | undefined {
    return this.shown.get(id)?.revision;
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await this.readFile(uri)).length };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const file = parseProposalUri(uri);
    if (!file) throw vscode.FileSystemError.FileNotFound(uri);
    const preview = await this.previewOf(file);
    if (preview?.revision !== file.revision) {
      throw vscode.FileSystemError.Unavailable("This proposal has changed or been decided. See the Review Queue.");
    }
    const change = preview.changes.find(({ path }) => path === file.path);
    if (!change) throw vscode.FileSystemError.FileNotFound(uri);
    return Buffer.from(change[file.side] ?? "");
  }

  /** A tab restored after a reload asks for a proposal that nobody has opened in this window. */
  private previewOf({ id, revision }: Shown): Promise<Preview | undefined> | undefined {
    const engine = this.session.engine;
    if (engine && !this.shown.has(id)) {
      const preview = engine.then((client) => client.request("sleepCycle/show", { id })).catch(() => undefined);
      this.shown.set(id, { revision, preview });
    }
    return this.shown.get(id)?.preview;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  readonly writeFile = refuse;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions(READ_ONLY);
}
