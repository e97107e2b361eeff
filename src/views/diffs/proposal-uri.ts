import * as vscode from "vscode";

/** A file as it is, and as a proposal would leave it. */
export const SCHEMES = { before: "sleep-cycle-base", after: "sleep-cycle-draft" } as const;
export type Side = keyof typeof SCHEMES;

/** One rendering of a proposal. */
export interface Shown {
  readonly id: string;
  readonly revision: string;
}

/** Both sides share a path, or the multi-file diff would label the file as renamed. */
export function proposalUri({ id, revision }: Shown, path: string, side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEMES[side], path: `/${path}`, query: `${id}.${revision}` });
}

export function parseProposalUri(uri: vscode.Uri): (Shown & { path: string; side: Side }) | undefined {
  const side = uri.scheme === SCHEMES.before ? "before" : uri.scheme === SCHEMES.after ? "after" : undefined;
  const [, id, revision] = /^([^.]+)\.(.*)$/.exec(uri.query) ?? [];
  if (side === undefined || id === undefined || revision === undefined) return undefined;
  return { id, revision, side, path: uri.path.slice(1) };
}
