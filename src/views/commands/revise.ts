/** Changing a proposal before deciding it. */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import type { QueueItem } from "../../engine/types/engine";
import type { PlacedClaim, Span } from "../../engine/types/queries";
import { plain } from "../../server/text";
import { claimsIn } from "../diffs/draft-lenses";
import { parseProposalUri } from "../diffs/proposal-uri";
import { mention } from "../messages";
import type { Session } from "../session";
import { partWords } from "../wording";
import { openMade, present } from "./review";
import { runCycle } from "./run-cycle";
import { claimOf, partsOf, proposalOf, type ReviewContext, type Subject } from "./subject";

/** The claim that the cursor is in, on the proposed side. */
export async function claimAtCursor({ session }: ReviewContext): Promise<PlacedClaim> {
  const editor = vscode.window.activeTextEditor;
  const claims = editor ? await claimsIn(session, editor.document) : [];
  const offset = editor?.document.offsetAt(editor.selection.active) ?? -1;
  const claim = claims.find(({ start, end }) => start <= offset && offset <= end);
  if (!claim) throw new Refusal("Put the cursor in one of the proposal's claims first.");
  return claim;
}

export async function dropClaim(review: ReviewContext, subject: Subject): Promise<void> {
  const { engine, session, tabs } = review;
  const id = proposalOf(review, subject);
  const key = claimOf(subject) ?? (await claimAtCursor(review)).key;
  await tabs.keepTyped();
  const place = await placeOf(review, id, key);
  const { item } = await engine.api.dropClaim(id, key);
  mention("Dropped the claim. Its source and the confidence follow.");
  await present(review, await engine.api.show(item.id), place && new vscode.Range(0, 0, 0, 0));
  if (place) await returnTo(review, place);
  await session.refresh();
}

/** Where a claim stands in the active draft: its number among the claims, and its line counted from the top of the screen. */
interface ClaimPlace {
  readonly index: number;
  readonly row: number;
}

async function placeOf({ session }: ReviewContext, id: string, key: string): Promise<ClaimPlace | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || parseProposalUri(editor.document.uri)?.id !== id) return undefined;
  const claims = await claimsInOrder(session, editor.document);
  const claim = claims.find((each) => each.key === key);
  const { start, end } = editor.visibleRanges[0] ?? editor.selection;
  const line = claim && editor.document.positionAt(claim.start).line;
  if (!claim || line === undefined) return undefined;
  return { index: claims.indexOf(claim), row: start.line <= line && line <= end.line ? line - start.line : 0 };
}

/** Puts the claim that has moved up, or else the last, where the dropped one was, with the cursor in it. */
async function returnTo({ session }: ReviewContext, { index, row }: ClaimPlace): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const claims = editor ? await claimsInOrder(session, editor.document) : [];
  const claim = claims[index] ?? claims.at(-1);
  if (!editor || !claim) return;
  const at = editor.document.positionAt(claim.start);
  editor.selection = new vscode.Selection(at, at);
  // Revealing a line at the top would leave a margin above it.
  const value = at.line - row - (editor.visibleRanges[0]?.start.line ?? 0);
  if (value > 0) await vscode.commands.executeCommand("editorScroll", { to: "down", by: "line", value });
}

async function claimsInOrder(session: Session, document: vscode.TextDocument): Promise<PlacedClaim[]> {
  return (await claimsIn(session, document)).sort((a, b) => a.start - b.start);
}

export async function restoreClaims(review: ReviewContext, id: string): Promise<void> {
  await review.tabs.keepTyped();
  const { item } = await review.engine.api.restoreClaims(id);
  mention("Restored the dropped claims.");
  await openMade(review, item);
}

export function dropParts(review: ReviewContext, subject: Subject, selection?: unknown): Promise<void> {
  return dropNamed(review, proposalOf(review, subject), partsOf(subject, selection));
}

/** With no part named, it asks which. */
export async function dropNamed(review: ReviewContext, id: string, named: string[]): Promise<void> {
  const names = named.length > 0 ? named : await pickPart(review, id);
  if (names.length === 0) return;
  await review.tabs.keepTyped();
  const { item } = await review.engine.api.dropParts(id, names);
  mention("Dropped. It is not proposed again until its words change.");
  await reopenAt(review, item, names);
}

/** For when no row is picked and the cursor is in none of the files. It cannot be put in one that is removed. */
async function pickPart({ engine }: ReviewContext, id: string): Promise<string[]> {
  const { parts } = (await engine.api.show(id)).item;
  if (!parts) throw new Refusal("Only a group has parts to drop.");
  const rows = parts.flatMap((part) => (part.dropped ? [] : { label: plain(partWords(part)), key: part.key }));
  const pick = await vscode.window.showQuickPick(rows, {
    title: "Drop from Group",
    placeHolder: "Pick what is to stay as it is",
  });
  return pick ? [pick.key] : [];
}

/** Puts back the parts that were picked, or else all. */
export async function restoreParts(review: ReviewContext, subject: Subject, selection?: unknown): Promise<void> {
  const id = proposalOf(review, subject);
  await review.tabs.keepTyped();
  const isPicked = typeof subject === "object" && !(subject instanceof vscode.Uri);
  const names = isPicked ? partsOf(subject, selection) : [];
  const { item } = await review.engine.api.restoreParts(id, names);
  await reopenAt(review, item, names);
}

/** Shows a group again where the named parts stand: at the first of them, or else at what follows or precedes it. */
async function reopenAt(review: ReviewContext, { id, parts = [] }: QueueItem, names: readonly string[]): Promise<void> {
  const { engine, session, tabs, round } = review;
  const editor = vscode.window.activeTextEditor;
  const file = editor && parseProposalUri(editor.document.uri);
  const inSight = editor?.visibleRanges[0];
  await session.refresh();
  const preview = await engine.api.show(id);
  const at = parts.findIndex(({ key, files }) => names.some((name) => name === key || files.includes(name)));
  if (preview.changes.length > 1 && at >= 0) {
    const nearest = [...parts.slice(at), ...parts.slice(0, at).reverse()].filter(({ dropped }) => !dropped);
    await tabs.openAt(
      preview,
      nearest.flatMap(({ files }) => files),
    );
    round.visit(preview.item);
  } else {
    // A diff of one file opens with its selection in the middle.
    const isSameFile = file?.id === id && file.path === preview.changes[0]?.path;
    const line = isSameFile && inSight ? Math.floor((inSight.start.line + inSight.end.line) / 2) : undefined;
    await present(review, preview, line === undefined ? undefined : new vscode.Range(line, 0, line, 0));
  }
}

/** Selects a claim's own sentence, so that typing leaves its quotation alone. With no key, the claim at the cursor. */
export async function reword(review: ReviewContext, key?: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const claims = editor && typeof key === "string" ? await claimsIn(review.session, editor.document) : [];
  const { wording, restatement } = claims.find((claim) => claim.key === key) ?? (await claimAtCursor(review));
  if (!editor) return;
  const { document } = editor;
  const selecting = ({ start, end }: Span): vscode.Selection =>
    new vscode.Selection(document.positionAt(start), document.positionAt(end));
  if (restatement) await editor.edit((edit) => edit.replace(selecting(restatement), restatement.text));
  review.tabs.typing.set(true);
  editor.selection = selecting(wording);
  editor.revealRange(editor.selection);
}

export async function pickParent({ engine }: ReviewContext, path: string): Promise<string | undefined> {
  const parents = await engine.api.parentsFor(path);
  if (parents.length === 0) throw new Refusal(`The brain has no other open epic, project or goal for ${path}.`);
  const pick = await vscode.window.showQuickPick(
    parents.map(({ title, type, alike, path }) => ({
      label: plain(title),
      description: type,
      detail: alike.length > 0 ? plain(`Has similar tasks: ${alike.join("; ")}`) : undefined,
      path,
    })),
    { title: "Choose a Parent", placeHolder: "The likeliest come first", matchOnDescription: true },
  );
  return pick?.path;
}

export async function repoint(review: ReviewContext, id: string): Promise<void> {
  const { item } = await review.engine.api.show(id);
  const [task] = item.files;
  if (item.kind !== "reparent" || task === undefined) throw new Refusal("Only a reparent has a parent to choose.");
  const parent = await pickParent(review, task);
  if (parent !== undefined) await openMade(review, await review.engine.api.repoint(id, parent));
}

export async function remake(review: ReviewContext, id: string): Promise<void> {
  const remade = await review.engine.api.remake(id);
  if ("item" in remade) await openMade(review, remade.item);
  else await runCycle(review, remade.scope);
}
