import { type CodeLens, type CodeLensParams, Range } from "vscode-languageserver/node";
import { counted } from "../base/wording";
import type { Notes } from "./notes";

/** Above an episode, what came of it; above an open task, Refile. */
export async function lenses(notes: Notes, { textDocument }: CodeLensParams): Promise<CodeLens[]> {
  const { engine, setup } = notes.hosted();
  const path = notes.pathOf(textDocument.uri);
  const found = path !== undefined && setup.trusted && setup.codeLens ? await engine.yieldOf(path) : undefined;
  if (!found?.isEpisode) return [];
  const lens = (title: string, command: string): CodeLens => ({
    range: Range.create(0, 0, 0, 0),
    command: { title, command: `sleepCycle.${command}`, arguments: [{ path }] },
  });
  const { claims, pending, canRefile } = found;
  const citing = new Set(claims.map((claim) => claim.path)).size;
  const came = [
    ...(claims.length > 0 ? [`${counted(claims.length, "claim")} in ${counted(citing, "knowledge note")}`] : []),
    ...(pending.length > 0 ? [`${counted(pending.length, "proposal")} pending`] : []),
  ];
  return [
    ...(came.length > 0 ? [lens(came.join(", "), "showYield")] : []),
    canRefile ? lens("Refile", "refile") : lens("Consolidate This Note", "consolidateNote"),
  ];
}
