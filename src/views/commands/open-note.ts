/** Opens notes, transcripts and journals, at a passage where one is given. */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import type { Quoted, Span } from "../../engine/types/queries";
import { fileAt, type Roots } from "../../server/brain-paths";
import { positionAt } from "../../server/text";
import { tell } from "../messages";
import type { ReviewContext } from "./subject";

/** A note, and perhaps a passage of it as offsets into the engine's text. */
export interface Place extends Partial<Span> {
  readonly path: string;
}

export interface SourceOptions {
  /** The words may be a paraphrase, so the person is not warned if they are not found. */
  readonly loosely?: boolean;
  readonly keepFocus?: boolean;
}

function noteUri(roots: Roots, note: string): vscode.Uri {
  const file = fileAt(roots, note);
  if (file === undefined) throw new Refusal(`${note} is outside the brain and any global store that you have granted.`);
  return vscode.Uri.file(file);
}

export async function openNote(
  roots: Roots,
  place: Place,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const uri = noteUri(roots, place.path);
  const { start, end } = place;
  let selection: vscode.Range | undefined;
  if (typeof start === "number") {
    // The editor's own offsets will not do: it drops a BOM and evens out line ends, and the engine does neither.
    const text = Buffer.from(await vscode.workspace.fs.readFile(uri)).toString();
    selection = rangeIn(text, { start, end: end ?? start });
  }
  await vscode.commands.executeCommand("vscode.open", uri, { ...options, selection });
}

/** Opens a quotation's source with the passage selected. If a diff is active, it opens beside it and leaves the focus. */
export async function openSource(review: ReviewContext, quoted: Quoted, how: SourceOptions = {}): Promise<void> {
  const { engine, pages, round, tabs } = review;
  const place = await engine.api.locate(quoted);
  const isBeside = tabs.active.length > 0;
  const viewColumn = isBeside ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  const options = { viewColumn, preview: true, preserveFocus: isBeside || how.keepFocus };
  const uri = place.origin === "note" ? noteUri(engine, place.path) : pages.transcript(place.source, place.text);
  if (isBeside) tabs.sources.opening(uri, tabs.active);
  else if (how.keepFocus && round.current !== undefined) tabs.sources.opening(uri, [round.current]);
  if (place.origin === "note") await openNote(engine, { path: place.path, ...place.span }, options);
  else {
    const selection = place.span && rangeIn(place.text, place.span);
    await vscode.window.showTextDocument(uri, { ...options, selection });
  }
  if (!place.span && !how.loosely) tell("warning", `${quoted.source} no longer holds this quotation.`);
}

export async function openTranscript({ engine, pages }: ReviewContext, source: string): Promise<void> {
  const page = await engine.api.conversation(source);
  await vscode.window.showTextDocument(pages.transcript(page.source, page.text));
}

/** Opens a cycle's journal, by default the last one's. */
export async function openJournal({ engine }: ReviewContext, journal?: string): Promise<void> {
  const page = journal ?? (await engine.api.cycles()).find((cycle) => cycle.journal)?.journal;
  if (page === undefined) throw new Refusal("No cycle has run on this machine yet.");
  await vscode.commands.executeCommand("markdown.showPreview", noteUri(engine, page));
}

function rangeIn(text: string, span: Span): vscode.Range {
  const [start, end] = [positionAt(text, span.start), positionAt(text, span.end)];
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
