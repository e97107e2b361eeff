import * as vscode from "vscode";
import { parseTranscriptName } from "../brain/sources";
import type { Session } from "./session";

const SCHEME = "sleep-cycle-page";
/** The manifest gives this ending a language that wraps lines, marks the speakers, and renders nothing. */
const ENDING = ".conversation";
const TRANSCRIPT = "transcript";

/** A transcript as a read-only conversation. */
export class Pages implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly texts = new Map<string, string>();

  constructor(private readonly session: Session) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  /** The page for a transcript, by its name as a source. */
  transcript(source: string, text: string): vscode.Uri {
    const name = parseTranscriptName(source);
    const title = name?.date ?? TRANSCRIPT;
    const query = `${TRANSCRIPT}=${source}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replaceAll("/", " ")}${ENDING}`, query });
    const known = this.texts.get(uri.toString());
    this.texts.set(uri.toString(), text);
    if (known !== undefined && known !== text) this.changed.fire(uri);
    return uri;
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const text = this.texts.get(uri.toString());
    if (text !== undefined) return text;
    // The text is unknown if the tab was restored after a reload. A transcript can be fetched again.
    const source = transcriptIn(uri);
    const engine = await this.session.engine;
    if (source === undefined || !engine) return "This page was not kept. Run its command again.";
    return (await engine.api.conversation(source)).text;
  }
}

/** The name of the transcript that a page shows. */
export function transcriptIn({ scheme, query }: vscode.Uri): string | undefined {
  return scheme === SCHEME && query.startsWith(`${TRANSCRIPT}=`) ? query.slice(TRANSCRIPT.length + 1) : undefined;
}
