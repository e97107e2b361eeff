import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** A file as it is, and as a proposal would leave it. */
export const SCHEMES = { before: "sleep-cycle-base", after: "sleep-cycle-draft" } as const;
export type Side = keyof typeof SCHEMES;

/** One opening of a proposal. Each has URIs of its own, so that the editor never shows a text it has cached. */
export interface OpeningId {
  readonly id: string;
  readonly opening: string;
}

export function openingOf(id: string): OpeningId {
  return { id, opening: randomBytes(4).toString("hex") };
}

/** Both sides share a path, or the multi-file diff would label the file as renamed. */
export function proposalUri({ id, opening }: OpeningId, path: string, side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEMES[side], path: `/${path}`, query: `${id}.${opening}` });
}

export function parseProposalUri(uri: vscode.Uri): (OpeningId & { path: string; side: Side }) | undefined {
  const side = uri.scheme === SCHEMES.before ? "before" : uri.scheme === SCHEMES.after ? "after" : undefined;
  const [, id, opening] = /^([^.]+)\.(.*)$/.exec(uri.query) ?? [];
  if (side === undefined || id === undefined || opening === undefined) return undefined;
  return { id, opening, side, path: uri.path.slice(1) };
}
