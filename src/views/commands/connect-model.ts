import * as vscode from "vscode";
import { plain } from "../../server/text";
import { tell } from "../messages";
import {
  ANTHROPIC_KEY,
  anthropicUrl,
  isWebAddress,
  type ModelSettings,
  modelSettings,
  type Provider,
  saveModelSettings,
} from "../models/model-settings";

const TITLE = "Connect a Model";

/** The settings to save and what to say about them. Absent when the person backs out. */
type Connection = { readonly settings?: Partial<ModelSettings>; readonly message: string } | undefined;

interface Option extends vscode.QuickPickItem {
  readonly provider: Provider;
  readonly connect: (secrets: vscode.SecretStorage) => Promise<Connection>;
}

const OPTIONS: readonly Option[] = [
  {
    provider: "anthropic",
    label: "$(key) Anthropic",
    detail: "With your API key, kept in the editor's secret storage",
    connect: anthropic,
  },
  {
    provider: "editor",
    label: "$(sparkle) One of the editor's models",
    detail: "From Copilot or another extension that supplies models",
    connect: editor,
  },
  {
    provider: "local",
    label: "$(server) A local server",
    detail: "Any server that speaks the Anthropic Messages API",
    connect: local,
  },
  {
    provider: "none",
    label: "$(circle-slash) None",
    detail: "No text goes to a model. Forgets a stored key",
    connect: none,
  },
];

/** Lets the person choose where a cycle's text goes. Choosing sends nothing. */
export async function connectModel(secrets: vscode.SecretStorage): Promise<void> {
  const current = modelSettings().provider;
  const option = await vscode.window.showQuickPick(
    OPTIONS.map((each) => ({ ...each, description: each.provider === current ? "in use" : undefined })),
    { title: TITLE, placeHolder: "Where a cycle sends the notes that it reads" },
  );
  const connection = await option?.connect(secrets);
  if (!option || !connection) return;
  await saveModelSettings({ ...connection.settings, provider: option.provider });
  tell("info", connection.message, { "Run Sleep Cycle": ["sleepCycle.run"] });
}

async function anthropic(secrets: vscode.SecretStorage): Promise<Connection> {
  const stored = await secrets.get(ANTHROPIC_KEY);
  const key = await input({
    prompt: stored ? "Anthropic API key, or nothing to keep the stored one" : "Anthropic API key",
    password: true,
    validateInput: (text) =>
      /^[!-~]+$/.test(text.trim()) || (stored && !text.trim()) ? undefined : "Paste the key alone.",
  });
  if (key === undefined) return undefined;
  if (key) await secrets.store(ANTHROPIC_KEY, key);
  return { message: `Cycles will send the notes that they read to ${anthropicUrl(modelSettings())}.` };
}

async function editor(): Promise<Connection> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0) {
    tell("warning", "The editor offers no models. Install an extension that supplies them, and sign in to it.");
    return undefined;
  }
  const pick = await vscode.window.showQuickPick(
    models.map((model) => ({ label: plain(model.name), description: plain(model.vendor), model })),
    { title: TITLE, placeHolder: "The model must be able to call tools" },
  );
  return (
    pick && {
      settings: { editorModel: `${pick.model.vendor}/${pick.model.id}` },
      message: `Cycles will send the notes that they read to ${pick.model.name}.`,
    }
  );
}

async function local(): Promise<Connection> {
  const settings = modelSettings();
  const localUrl = await input({
    prompt: "The server's base URL",
    value: settings.localUrl,
    placeHolder: "http://localhost:11434",
    validateInput: (text) =>
      isWebAddress(text.trim()) ? undefined : "Give an address that starts with http:// or https://.",
  });
  if (localUrl === undefined) return undefined;
  const localModel = await input({
    prompt: "The model's name on that server",
    value: settings.localModel,
    validateInput: (text) => (text.trim() ? undefined : "Give the model's name."),
  });
  if (localModel === undefined) return undefined;
  return { settings: { localUrl, localModel }, message: `Cycles will send the notes that they read to ${localUrl}.` };
}

async function none(secrets: vscode.SecretStorage): Promise<Connection> {
  await secrets.delete(ANTHROPIC_KEY);
  return { message: "Cycles will run with no model." };
}

async function input(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title: TITLE, ignoreFocusOut: true, ...options }))?.trim();
}
