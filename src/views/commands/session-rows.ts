/** Lists sessions so that a person can tell them apart. */
import * as vscode from "vscode";
import { DATE_UNKNOWN } from "../../base";
import type { TranscriptName } from "../../engine/types/queries";
import { plain } from "../../server/text";
import type { EngineClient } from "../engine-client";

/** Newest first, with how the latest of them begin. */
export function listSessions({ api }: EngineClient, withExcluded = false): Thenable<TranscriptName[]> {
  const progress = { location: vscode.ProgressLocation.Window, title: "Listing sessions" };
  return vscode.window.withProgress(progress, () => api.transcripts({ withExcluded, withOpenings: true }));
}

export function sessionRow(session: TranscriptName): vscode.QuickPickItem & { readonly id: string } {
  const { id, date = DATE_UNKNOWN, opening, project, format } = session;
  const [about, ...others] = [opening, project].filter(Boolean);
  return {
    id,
    label: plain(about ? `${date} · ${about}` : date),
    description: plain([...others, `${format} ${id}`].join(" · ")),
  };
}
