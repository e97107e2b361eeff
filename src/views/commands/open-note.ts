import * as path from "node:path";
import * as vscode from "vscode";
import { Refusal } from "../../brain/refusal";
import { pathInBrain } from "../brain-files";

/** A note, and perhaps a passage of it as offsets into the engine's text. */
export interface Place {
  readonly path: string;
  readonly start?: number;
  readonly end?: number;
}

export async function openNote(root: string, { path: note, start, end }: Place): Promise<void> {
  const file = path.join(root, note);
  if (pathInBrain(root, file) === undefined) throw new Refusal(`${note} is outside the brain.`);
  const uri = vscode.Uri.file(file);
  let selection: vscode.Range | undefined;
  if (start !== undefined) {
    // The editor's own offsets will not do: it drops a BOM and evens out line ends, and the engine does neither.
    const text = Buffer.from(await vscode.workspace.fs.readFile(uri)).toString();
    selection = new vscode.Range(positionAt(text, start), positionAt(text, end ?? start));
  }
  await vscode.commands.executeCommand("vscode.open", uri, { selection });
}

function positionAt(text: string, offset: number): vscode.Position {
  const lines = text
    .slice(0, offset)
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\r|\n/);
  return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
}
