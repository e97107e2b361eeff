/** The commands that say where text may be sent, and with which key. */
import * as vscode from "vscode";
import { clipped } from "../../base";
import { inputsOf, type Provider } from "../../model/providers/provider";
import { tryModel } from "../../model/trial";
import { signalOf } from "../../server/protocol";
import { plain } from "../../server/text";
import { mention, tell } from "../messages";
import { modelSetting, offeredProviders, settingsOf } from "../models/chosen-model";
import { isAtHand, localServers } from "../models/finding";
import { forgetKey, storeKey } from "../models/keys";
import { embeddingsKeyName } from "../settings";
import { type Answers, askForKey, askProvider, askServer, notConnected, TITLE } from "./model-questions";

const SERVER = {
  label: "$(server) A server",
  detail: "By its address: OpenAI, OpenRouter, Ollama, LM Studio, llama.cpp, vLLM or a gateway",
};
const NONE = { label: "$(circle-slash) None", detail: "No text goes to a model. Forgets the stored keys" };
const RUN = { "Run Sleep Cycle": ["sleepCycle.run"] } as const;
const LONGEST_DETAIL = 100;

interface Row extends vscode.QuickPickItem {
  /** Absent for None. */
  ask?(): Promise<Answers | undefined>;
}

/** Lets the person choose where a cycle's text goes. Nothing is saved until a trial call has been answered. */
export async function connectModel(secrets: vscode.SecretStorage): Promise<void> {
  const placeHolder = "Where a cycle sends the notes that it reads";
  const row = await vscode.window.showQuickPick(rowsFor(secrets), { title: TITLE, placeHolder, matchOnDetail: true });
  if (!row) return;
  if (!row.ask) {
    await saveSetting("provider", "none");
    // Keys go last, so that a locked keyring cannot keep a model connected.
    for (const provider of offeredProviders()) await forgetKey(secrets, provider);
    return tell("info", "Cycles will run with no model.", RUN);
  }
  const answers = await row.ask();
  const destination = answers && (await trial(answers));
  if (!answers || destination === undefined) return;
  await save(answers, secrets);
  tell("info", `Connected. Cycles will send the notes that they read to ${destination}.`, RUN);
}

/** What was found comes first. A program that is not installed has no row. */
async function rowsFor(secrets: vscode.SecretStorage): Promise<Row[]> {
  const providers = offeredProviders();
  const current = providers.find(({ name }) => name === modelSetting("provider"));
  const [servers, atHand] = await Promise.all([localServers(), Promise.all(providers.map(isAtHand))]);
  const mark = (isInUse: boolean): { description?: string } => (isInUse ? { description: "in use" } : {});
  const rowOf = (provider: Provider): Row | [] =>
    provider.row ? { ...provider.row, ...mark(provider === current), ask: () => askProvider(provider, secrets) } : [];
  const serverInUse = current?.api && servers.find(({ endpoint }) => endpoint.base === settingsOf(current).url);
  const found = [
    ...providers.filter((_, at) => atHand[at]).flatMap(rowOf),
    ...servers.map((server) => ({
      label: `$(vm) The server at ${server.endpoint.host}`,
      detail: plain(clipped(server.models.join(", "), LONGEST_DETAIL)) || "It lists no model yet",
      ...mark(server === serverInUse),
      ask: () => askServer(secrets, server.endpoint),
    })),
  ];
  const heading = (label: string): Row[] =>
    found.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }] : [];
  return [
    ...heading("found here"),
    ...found,
    ...heading("others"),
    ...providers.filter(({ isInstalled }, at) => !atHand[at] && !isInstalled).flatMap(rowOf),
    { ...SERVER, ...mark(current?.api !== undefined && !serverInUse), ask: () => askServer(secrets) },
    { ...NONE, ...mark(!current) },
  ];
}

/** Gives where text will go, once that has answered. Nothing if the person cancels. */
async function trial({ provider, values }: Answers): Promise<string | undefined> {
  const port = await provider.open({ ...settingsOf(provider), ...values });
  const title = plain(`Trying ${port.label}, with no text of yours…`);
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (_bar, token) => {
    const failed = await tryModel(port, signalOf(token));
    if (token.isCancellationRequested) return undefined;
    if (failed) throw notConnected(failed.message);
    return port.label;
  });
}

async function save({ provider, values }: Answers, secrets: vscode.SecretStorage): Promise<void> {
  const url = values.url ?? settingsOf(provider).url;
  if (values.key && url) await storeKey(secrets, provider, url, values.key);
  for (const [name, { setting }] of inputsOf(provider)) {
    const value = values[name];
    if (name !== "key" && value !== undefined) await saveSetting(setting, value);
  }
  await saveSetting("provider", provider.name);
}

/** Stores or forgets the key of the embeddings endpoint that the settings name. */
export async function setEmbeddingsKey(secrets: vscode.SecretStorage): Promise<void> {
  const name = embeddingsKeyName();
  if (name === undefined) {
    return tell("info", "Give the embeddings endpoint's http(s) address first: a key is kept for one server only.", {
      "Open Setting": ["workbench.action.openSettings", "sleepCycle.connections.embeddingsUrl"],
    });
  }
  const key = await askForKey("Set the Embeddings Key", "The endpoint's API key, or nothing to forget the stored one");
  if (key === undefined) return;
  await (key ? secrets.store(name, key) : secrets.delete(name));
  mention(key ? "The embeddings key is stored." : "The embeddings key is forgotten.");
}

async function saveSetting(name: string, value: string): Promise<void> {
  await vscode.workspace.getConfiguration("sleepCycle.model").update(name, value, vscode.ConfigurationTarget.Global);
}
