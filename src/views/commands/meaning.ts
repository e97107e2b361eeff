/** Turns the local model on and off. It is downloaded here, since the extension host's `fetch` knows the editor's proxy. */
import * as vscode from "vscode";
import { installedModel, meaningPlaces } from "../../model/meaning/local-model";
import { downloadOffer, type ModelFiles } from "../../model/meaning/usual-model";
import { signalOf } from "../../server/protocol";
import { plain } from "../../server/text";
import { mention, tell } from "../messages";
import type { WindowParts } from "./subject";

/** Picking a row is the person's consent. No setting stands for it. */
export async function matchByMeaning({ context, session }: WindowParts): Promise<void> {
  const places = meaningPlaces(context.asAbsolutePath("dist/server.js"));
  const model = installedModel(places);
  const rows = [
    { act: "download", label: "$(cloud-download) Download the model", detail: plain(downloadOffer()) },
    { act: "copy", label: "$(folder) Copy a model from a folder…", detail: "A sentence-transformers model in ONNX" },
    ...(model ? [{ act: "off", label: "$(trash) Turn off", detail: plain(`Deletes ${model.folder}`) }] : []),
  ];
  const picked = await vscode.window.showQuickPick(rows, {
    title: plain(`Match by Meaning: ${model ? `on, with ${model.origin}` : "off"}`),
    placeHolder: "A small model finds answers and contradictions in other words. No text leaves this machine.",
  });
  if (!picked) return;
  const { installModel, modelInFolder, removeModel } = await import("../../model/meaning/install");
  if (picked.act === "off") {
    await removeModel(places);
    return mention("Meaning is off, and its model is deleted.");
  }
  const folder = picked.act === "copy" ? await pickFolder() : undefined;
  if (picked.act === "copy" && !folder) return;
  const options = { location: vscode.ProgressLocation.Notification, title: "Setting up the model", cancellable: true };
  const isOn = await vscode.window.withProgress(options, async (bar, token) => {
    const files = await (folder ? modelInFolder(folder) : download(bar, signalOf(token)));
    return files && !token.isCancellationRequested && installModel(files, places);
  });
  if (!isOn) return;
  tell(
    "info",
    "Meaning is on for all your brains. Their notes are read in the background, and words serve until then.",
  );
  await (await session.engine)?.api.updateMeaning();
}

async function pickFolder(): Promise<string | undefined> {
  const options = { canSelectFolders: true, canSelectFiles: false, title: "The folder that has tokenizer.json" };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}

/** Nothing if the person cancels. */
async function download(
  bar: vscode.Progress<{ increment: number }>,
  signal: AbortSignal,
): Promise<ModelFiles | undefined> {
  const { downloadModel } = await import("../../model/meaning/hub");
  let shown = 0;
  const onProgress = (share: number): void => {
    const percent = Math.floor(100 * share);
    if (percent > shown) bar.report({ increment: percent - shown });
    shown = percent;
  };
  return downloadModel({ signal, onProgress }).catch((error: unknown) =>
    signal.aborted ? undefined : Promise.reject(error),
  );
}
