import * as vscode from "vscode";
import { mention, tell } from "../messages";
import { embeddingsKeyName } from "../user-settings";

/** Stores or forgets the key of the embeddings endpoint that the settings name. */
export async function setEmbeddingsKey(secrets: vscode.SecretStorage): Promise<void> {
  const name = embeddingsKeyName();
  if (name === undefined) {
    return tell("info", "Give the embeddings endpoint's http(s) address first: a key is kept for one server only.", {
      "Open Setting": ["workbench.action.openSettings", "sleepCycle.connections.embeddingsUrl"],
    });
  }
  const typed = await vscode.window.showInputBox({
    title: "Set the Embeddings Key",
    prompt: "The endpoint's API key, or nothing to forget the stored one",
    password: true,
    ignoreFocusOut: true,
    validateInput: (text) => (/^[!-~]*$/.test(text.trim()) ? undefined : "Paste the key alone."),
  });
  if (typed === undefined) return;
  const key = typed.trim();
  await (key ? secrets.store(name, key) : secrets.delete(name));
  mention(key ? "The embeddings key is stored." : "The embeddings key is forgotten.");
}
