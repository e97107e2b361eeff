import * as vscode from "vscode";
import { clipped, counted } from "../../base";
import type { ListedClaim, QueueItem } from "../../engine/types/engine";
import type { PlacedClaim } from "../../engine/types/queries";
import type { Evidence } from "../../review/claims/claim";
import { plain } from "../../server/text";
import type { Session } from "../session";
import { CHECKS, citation, moveOf, partWords, remarksOn } from "../wording";
import { parseProposalUri, SCHEMES } from "./proposal-uri";

const LONGEST_LENS = 70;
const LONGEST_CITATION = 44;
const QUOTATIONS_SHOWN = 2;

/**
 * Puts lenses on the proposed side: the proposal's reason at the top, and each claim's actions and source above it.
 * Comment threads would repeat the quotation that the draft holds, and open the Comments panel.
 */
export function registerDraftLenses(session: Session): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  session.onDidChange(() => changed.fire());
  return vscode.languages.registerCodeLensProvider(
    { scheme: SCHEMES.after },
    {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document) => lensesOf(session, document).catch(() => []),
    },
  );
}

/** The proposal's claims in a draft, where they stand after whatever has been typed. */
export async function claimsIn(session: Session, document: vscode.TextDocument): Promise<PlacedClaim[]> {
  const id = parseProposalUri(document.uri)?.id;
  const engine = await session.engine;
  return id && engine ? engine.api.claimsIn(id, document.getText()) : [];
}

async function lensesOf(session: Session, document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const file = parseProposalUri(document.uri);
  const item = session.queue.find(({ id }) => id === file?.id);
  if (!item) return [];
  const claims = item.claims.length > 0 ? await claimsIn(session, document) : [];
  const at = (offset: number, command: vscode.Command): vscode.CodeLens =>
    new vscode.CodeLens(document.lineAt(document.positionAt(offset)).range, command);
  const isFirst = file?.path === item.files[0];
  // The diff already shows the evidence of claims, merges and reparents.
  const isEvidenceInDiff = item.claims.length > 0 || item.kind === "reparent" || item.kind === "merge";
  const quoted = isFirst && !isEvidenceInDiff ? item.evidence.slice(0, QUOTATIONS_SHOWN) : [];
  const live = item.parts?.filter(({ dropped, outdated }) => !dropped && !outdated) ?? [];
  const parts = live.length > 1 ? live.filter(({ files }) => files[0] === file?.path) : [];
  const secondLine = document.offsetAt(new vscode.Position(1, 0));
  return [
    ...parts.map((part) => {
      const words = parts.length > 1 ? `Drop: ${clipped(partWords(part), LONGEST_LENS)}` : "Drop from Group";
      return at(0, action("trash", words, "dropParts", { proposals: [item.id], part: part.key }));
    }),
    ...(isFirst ? heading(item, session.queue) : []).map((command) => at(0, command)),
    ...(isFirst && item.kind === "reparent"
      ? [at(secondLine, action("type-hierarchy-sub", "Choose Another Parent", "repoint", item.id))]
      : []),
    ...quoted.map((each) => at(secondLine, quoting(`“${clipped(each.quote, LONGEST_LENS)}”`, each))),
    ...claims.flatMap(({ key, evidence, also = [], start }) => [
      ...(item.claims.length > 1
        ? [at(start, action("trash", "Drop Claim", "dropClaim", { proposals: [item.id], claim: key }))]
        : []),
      at(start, action("edit", "Reword", "reword", key)),
      ...item.claims.flatMap((each) => (each.key === key ? at(start, checkLens(each)) : [])),
      ...[evidence, ...also].map((each) => at(start, quoting(clipped(citation(each), LONGEST_CITATION), each))),
    ]),
  ];
}

function heading(item: QueueItem, queue: readonly QueueItem[]): vscode.Command[] {
  const { id, files } = item;
  const [first, ...more] = remarksOn(item, queue);
  const remark = first && `${clipped(first.text, LONGEST_LENS)}${more.length > 0 ? ` (+${more.length})` : ""}`;
  const mayHideFiles = files.length > 1 && (item.claims.length > 0 || item.alongside !== undefined);
  return [
    ...(item.dropped > 0 && !item.parts ? [action("discard", "Restore Dropped Claims", "restoreClaims", id)] : []),
    ...(item.edited ? [{ title: "$(edit)\u00a0Edited by you", command: "" }] : []),
    ...(mayHideFiles ? [action("diff-multiple", `All ${counted(files.length, "file")}`, "openFile", id)] : []),
    ...(first && remark ? [{ ...action(first.icon, remark, "explain", id), tooltip: plain(first.text) }] : []),
    {
      ...action("info", clipped(moveOf(item) ?? item.reason, LONGEST_LENS), "explain", id),
      tooltip: plain(item.reason),
    },
  ];
}

function checkLens({ check }: ListedClaim): vscode.Command {
  return { title: check, command: "", tooltip: CHECKS[check] };
}

function quoting(title: string, evidence: Evidence): vscode.Command {
  const tooltip = plain(`“${evidence.quote}” (${citation(evidence)})`);
  const open = { ...action("quote", title, "openSource", evidence), tooltip };
  return evidence.origin === "external" ? { ...open, command: "" } : open;
}

/** A lens trims an ordinary space after its icon. */
function action(icon: string, title: string, command: string, argument: unknown): vscode.Command {
  return { title: `$(${icon})\u00a0${plain(title)}`, command: `sleepCycle.${command}`, arguments: [argument] };
}
