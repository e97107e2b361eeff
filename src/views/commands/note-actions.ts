/** Commands on the note in the editor. Each ends in a proposal. */
import * as vscode from "vscode";
import { attempt, Refusal } from "../../base";
import { pathInBrain } from "../../server/brain-paths";
import { plain } from "../../server/text";
import { answerTo } from "../messages";
import { transcriptIn } from "../pages";
import { pickTranscript } from "./choose-scope";
import { openNote } from "./open-note";
import { openMade, openProposal } from "./review";
import { pickParent } from "./revise";
import { runCycle } from "./run-cycle";
import type { ReviewContext } from "./subject";

/** The note that a command is for: a path from a lens, a file from a menu, or nothing for the active editor. */
export type NoteSubject = { readonly path: string } | vscode.Uri | undefined;

interface Topic extends vscode.QuickPickItem {
  readonly path?: string;
}

function pathOf({ engine }: ReviewContext, subject: NoteSubject): string {
  const named = subject ?? vscode.window.activeTextEditor?.document.uri;
  const inBrain = (uri: vscode.Uri): string | undefined =>
    uri.scheme === "file" ? pathInBrain(engine.root, uri.fsPath) : undefined;
  const path = named instanceof vscode.Uri ? inBrain(named) : named?.path;
  if (path === undefined) throw new Refusal("Open one of the brain's notes first.");
  return path;
}

/** Refuses a note with unsaved changes, since the engine reads what is on disk. */
function savedPathOf(review: ReviewContext, subject: NoteSubject): string {
  const path = pathOf(review, subject);
  if (review.engine.unsavedFiles().includes(path)) throw new Refusal(`${path} has unsaved changes. Save it first.`);
  return path;
}

export async function consolidateNote(review: ReviewContext, subject: NoteSubject): Promise<unknown> {
  const path = savedPathOf(review, subject);
  const found = await review.engine.api.yieldOf(path);
  if (!found?.isEpisode) throw new Refusal(`${path} is no episode: not a daily note, a meeting note or a task.`);
  return runCycle(review, { notes: [path] });
}

export async function refile(review: ReviewContext, subject: NoteSubject): Promise<void> {
  const path = savedPathOf(review, subject);
  const found = await review.engine.api.yieldOf(path);
  if (!found?.canRefile) throw new Refusal(`${path} is not an open task with readable frontmatter.`);
  const parent = await pickParent(review, path);
  if (parent === undefined) return;
  await openMade(review, await review.engine.api.fix({ action: "reparent", path, parent }));
}

/** From a note's menu it is for that note. From the palette it offers the open note and the transcripts. */
export async function forget(review: ReviewContext, subject: NoteSubject | string): Promise<void> {
  const given =
    typeof subject === "string"
      ? subject
      : subject && ((subject instanceof vscode.Uri && transcriptIn(subject)) || savedPathOf(review, subject));
  const source = given ?? (await pickSource(review));
  if (source === undefined) return;
  const progress = { location: vscode.ProgressLocation.Notification, title: plain(`Finding what came of ${source}`) };
  await vscode.window.withProgress(progress, async () => openMade(review, await review.engine.api.forget(source)));
}

async function pickSource(review: ReviewContext): Promise<string | undefined> {
  const path = attempt(() => pathOf(review, undefined));
  const shown = vscode.window.activeTextEditor?.document.uri;
  const session = shown && transcriptIn(shown);
  const picked = await pickTranscript(review.engine, "Forget a Source", [
    ...(session ? [{ label: "$(comment-discussion) This Session", description: plain(session), id: session }] : []),
    ...(path === undefined ? [] : [{ label: "$(file) This Note", description: plain(path), id: path }]),
    { label: "$(edit) Another Source…", description: "Also one that is deleted or has expired", id: "" },
  ]);
  if (picked !== "") return picked;
  return (
    (await vscode.window.showInputBox({ title: "Forget", prompt: "A note's path, or a transcript's id" })) || undefined
  );
}

export async function promote(review: ReviewContext): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) throw new Refusal("Select a passage of an episode first.");
  const { uri } = editor.document;
  const quoted = {
    source: transcriptIn(uri) ?? savedPathOf(review, uri),
    quote: editor.document.getText(editor.selection),
  };
  const topic = await pickTopic(review, quoted.quote);
  if (topic !== undefined) await openMade(review, await review.engine.api.promote(quoted, topic));
}

async function pickTopic({ engine }: ReviewContext, text: string): Promise<string | undefined> {
  const title = "Promote to Knowledge";
  const topics = await engine.api.topicsFor(text);
  const known = topics.map(({ title, path }) => ({ label: plain(title), description: plain(path), path }));
  const topic = known.length === 0 ? "" : await pickOrType(title, known);
  if (topic !== "") return topic;
  const validateInput = (typed: string): string | undefined => (typed.trim() ? undefined : "Give the note a title.");
  return vscode.window.showInputBox({ title, prompt: "The new note's title", validateInput });
}

/** Gives a note's path, or for a new note the title typed so far. */
function pickOrType(title: string, known: readonly Topic[]): Promise<string | undefined> {
  const pick = vscode.window.createQuickPick<Topic>();
  pick.title = title;
  pick.placeholder = "The knowledge note to add it to, or a new note's title";
  const offer = (typed: string): void => {
    // The typed title goes in the description, which is not searched, so that a known note of that name comes first.
    const description = typed.trim() && `“${plain(typed)}”`;
    pick.items = [{ label: "$(new-file) A New Note…", description, alwaysShow: true }, ...known];
  };
  offer("");
  pick.onDidChangeValue(offer);
  return answerTo(pick, () => pick.selectedItems[0]?.path ?? pick.value.trim());
}

/** Lists the claims and proposals that came of an episode. */
export async function showYield(review: ReviewContext, subject: NoteSubject): Promise<void> {
  const { engine } = review;
  const found = await engine.api.yieldOf(pathOf(review, subject));
  const pick = await vscode.window.showQuickPick(
    [
      ...(found?.claims ?? []).map((claim) => ({
        label: `$(lightbulb) ${plain(claim.title)}`,
        detail: plain(claim.text),
        open: () => openNote(engine, claim),
      })),
      ...(found?.pending ?? []).map(({ id, title }) => ({
        label: `$(diff) ${plain(title)}`,
        description: "pending",
        open: () => openProposal(review, id),
      })),
    ],
    { title: "What Came of This Note", matchOnDetail: true },
  );
  await pick?.open();
}
