/** The commands that say where text may be sent, and with which key. */
import * as vscode from "vscode";
import { type Choice, type Input, inputsOf, type Provider, type Values } from "../../model/providers/provider";
import { plain } from "../../server/text";
import { mention, tell } from "../messages";
import { modelSetting, offeredProviders, secretName, settingOf } from "../models/chosen-model";
import { embeddingsKeyName, isWebAddress } from "../settings";

const TITLE = "Connect a Model";
const NONE = { label: "$(circle-slash) None", detail: "No text goes to a model. Forgets a stored key" };

/** Lets the person choose where a cycle's text goes. Choosing sends nothing. */
export async function connectModel(secrets: vscode.SecretStorage): Promise<void> {
  const providers = offeredProviders();
  const rows = [...providers, undefined].map((provider) => {
    const name = provider?.name ?? "none";
    const description = name === modelSetting("provider") ? "in use" : undefined;
    return { ...(provider?.row ?? NONE), description, name, provider };
  });
  const placeHolder = "Where a cycle sends the notes that it reads";
  const row = await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder });
  if (!row) return;
  let message = "Cycles will run with no model.";
  if (row.provider) {
    const destination = await setUp(row.provider, secrets);
    if (destination === undefined) return;
    message = `Cycles will send the notes that they read to ${destination}.`;
  }
  await saveSetting("provider", row.name);
  // Keys go last, so that a locked keyring cannot keep a model connected.
  for (const { inputs } of row.provider ? [] : providers) if (inputs.key) await secrets.delete(secretName(inputs.key));
  tell("info", message, { "Run Sleep Cycle": ["sleepCycle.run"] });
}

/** Asks a provider's questions, saves the answers and says where text will go. Backing out saves nothing. */
async function setUp(provider: Provider, secrets: vscode.SecretStorage): Promise<string | undefined> {
  const answers: [keyof Values, Input, string][] = [];
  let destination = provider.name;
  for (const [name, input] of inputsOf(provider)) {
    if (!input.ask) continue;
    const picked = input.choices && (await pickFrom(input.choices, input.ask));
    const value = input.choices ? picked?.value : await askFor(name, input, secrets);
    if (value === undefined) return undefined;
    answers.push([name, input, value]);
    destination = picked?.name ?? destination;
  }
  for (const [name, input, value] of answers) {
    if (name !== "key") await saveSetting(input.setting, value);
    else if (value) await secrets.store(secretName(input), value);
  }
  return (provider.inputs.url && settingOf(provider.inputs.url)) ?? destination;
}

async function pickFrom(choices: NonNullable<Input["choices"]>, placeHolder: string): Promise<Choice | undefined> {
  const rows = (await choices.list()).map((choice) => ({
    ...choice,
    label: plain(choice.name),
    description: plain(choice.description),
  }));
  if (rows.length > 0) return vscode.window.showQuickPick(rows, { title: TITLE, placeHolder });
  tell("warning", choices.ifNone);
  return undefined;
}

async function askFor(name: keyof Values, input: Input, secrets: vscode.SecretStorage): Promise<string | undefined> {
  const prompt = input.ask ?? "";
  if (name === "key") {
    const stored = await secrets.get(secretName(input));
    const isRequired = !stored && input.ifMissing !== undefined;
    return askForKey(TITLE, stored ? `${prompt}, or nothing to keep the stored one` : prompt, isRequired);
  }
  const validateInput = (text: string): string | undefined => {
    if (name !== "url") return text.trim() ? undefined : "Give the model's name.";
    return isWebAddress(text.trim()) ? undefined : "Give an address that starts with http:// or https://.";
  };
  return askForText({ title: TITLE, prompt, value: settingOf(input), placeHolder: input.example, validateInput });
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

function askForKey(title: string, prompt: string, isRequired = false): Promise<string | undefined> {
  const shape = isRequired ? /^[!-~]+$/ : /^[!-~]*$/;
  const validateInput = (text: string): string | undefined =>
    shape.test(text.trim()) ? undefined : "Paste the key alone.";
  return askForText({ title, prompt, password: true, validateInput });
}

async function askForText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ ignoreFocusOut: true, ...options }))?.trim();
}

async function saveSetting(name: string, value: string): Promise<void> {
  await vscode.workspace.getConfiguration("sleepCycle.model").update(name, value, vscode.ConfigurationTarget.Global);
}
