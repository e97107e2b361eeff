import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Connection } from "vscode-languageserver/node";
import type { Engine } from "../engine";
import { pathInBrain } from "./brain-paths";
import type { BrainSetup } from "./protocol";

/** The engine, with the setup that it was opened with. */
export interface HostedBrain {
  readonly engine: Engine;
  readonly setup: BrainSetup;
}

/** The brain's notes as the editor names them, and the text of those that it has open. */
export class EditorNotes {
  private readonly texts = new Map<string, string>();

  constructor(
    connection: Connection,
    readonly hosted: () => HostedBrain,
    onOpen: () => void,
  ) {
    const keep = (uri: string, text: string | undefined): void => {
      const path = this.pathOf(uri);
      if (path === undefined) return;
      if (text === undefined) this.texts.delete(path);
      else this.texts.set(path, text);
    };
    connection.onDidOpenTextDocument(({ textDocument: { uri, text } }) => {
      keep(uri, text);
      onOpen();
    });
    connection.onDidChangeTextDocument((change) => keep(change.textDocument.uri, change.contentChanges.at(-1)?.text));
    connection.onDidCloseTextDocument(({ textDocument }) => keep(textDocument.uri, undefined));
  }

  pathOf(uri: string): string | undefined {
    return uri.startsWith("file:") ? pathInBrain(this.hosted().setup.root, fileURLToPath(uri)) : undefined;
  }

  fileOf(path: string): string {
    return join(this.hosted().setup.root, path);
  }

  uriOf(path: string): string {
    return pathToFileURL(this.fileOf(path)).href;
  }

  /** An open note's text, with its unsaved changes. Gives nothing for a note that is not open. */
  textOf(path: string): string | undefined {
    return this.texts.get(path);
  }
}
