/** The questions of Connect a Model. They give what the person has answered, or nothing if they back out, and save nothing. */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import { PROVIDERS } from "../../model/providers";
import { type Endpoint, endpointOf } from "../../model/providers/endpoint";
import { openai } from "../../model/providers/openai";
import { type Input, inputsOf, type Provider, type Values } from "../../model/providers/provider";
import { greet, modelsAt } from "../../model/providers/server-facts";
import { plain } from "../../server/text";
import { tell } from "../messages";
import { modelSetting, settingsOf } from "../models/chosen-model";
import { storedKey } from "../models/keys";

export const TITLE = "Connect a Model";
const SERVERS = PROVIDERS.filter(({ api }) => api);
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

export interface Answers {
  readonly provider: Provider;
  readonly values: Values;
}

export function notConnected(why: string): Refusal {
  return new Refusal(`${why} Nothing was saved.`, "no-model");
}

/** Asks for the inputs that a provider has questions for. */
export async function askProvider(provider: Provider, secrets: vscode.SecretStorage): Promise<Answers | undefined> {
  const values: Values = {};
  for (const [name, { ask, choices }] of inputsOf(provider)) {
    if (!ask) continue;
    if (name === "key")
      values.key = await askOrKeep(ask, await storedKey(secrets, provider, settingsOf(provider).url), true);
    else values[name] = choices ? await pickFrom(choices, ask) : await askForName(ask);
    if (values[name] === undefined) return undefined;
  }
  return { provider, values };
}

/** Asks for a server's address, unless it was found, then for any key and the model. The server says which API it speaks. */
export async function askServer(secrets: vscode.SecretStorage, found?: Endpoint): Promise<Answers | undefined> {
  const bare = found ?? (await askForAddress());
  if (!bare) return undefined;
  const url = bare.base;
  const look = <Facts>(at: (signal: AbortSignal) => Promise<Facts>): Thenable<Facts> =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: plain(`Asking ${bare.host}…`) },
      () => at(new AbortController().signal),
    );

  const first = await look((signal) => greet(bare, signal));
  const stored = (await Promise.all(SERVERS.map((each) => storedKey(secrets, each, url)))).find(Boolean);
  // A server elsewhere may check the request before the key, and so not show that it wants one.
  const mayWantKey = first.wantsKey || (first.api && (stored || !LOOPBACK.test(bare.host)));
  const prompt = `The API key for ${bare.host}${first.wantsKey ? "" : ", if it needs one"}`;
  const key = mayWantKey ? await askOrKeep(plain(prompt), stored, false) : "";
  if (key === undefined) return undefined;

  const endpoint = { ...bare, key };
  const [{ api }, models = []] = await look((signal) =>
    Promise.all([key ? greet(endpoint, signal) : first, modelsAt(endpoint, signal)]),
  );
  if (!api && models.length === 0) {
    const advice = "Check the address, and that the server is running.";
    throw notConnected(`No server of OpenAI's or Anthropic's API answers at ${bare.host}. ${advice}`);
  }
  const provider = SERVERS.find((each) => each.api === api) ?? openai;
  const model = await askForModel(models, settingsOf(provider).model);
  return model === undefined ? undefined : { provider, values: { url, key, model } };
}

async function askForAddress(): Promise<Endpoint | undefined> {
  const inUse = SERVERS.find(({ name }) => name === modelSetting("provider"));
  const earlier = endpointOf(inUse ? settingsOf(inUse) : {});
  const url = await askForText({
    title: TITLE,
    prompt: "The server's base URL",
    // An address that holds a password is no endpoint, and so is never shown.
    value: "base" in earlier ? earlier.base : undefined,
    placeHolder: "https://api.openai.com/v1, https://openrouter.ai/api/v1, http://localhost:11434",
    validateInput(text: string): string | undefined {
      const endpoint = endpointOf({ url: text });
      return "message" in endpoint ? endpoint.message : undefined;
    },
  });
  const endpoint = endpointOf({ url });
  return "base" in endpoint ? endpoint : undefined;
}

async function askForModel(models: readonly string[], earlier: string | undefined): Promise<string | undefined> {
  const rows = models.map((model) => ({
    label: plain(model),
    model,
    description: model === earlier ? "last used" : "",
  }));
  const other = { label: "$(edit) Another model…", model: undefined, alwaysShow: true };
  const options = { title: TITLE, placeHolder: "Which of the server's models", ignoreFocusOut: true };
  const row = rows.length > 0 ? await vscode.window.showQuickPick([...rows, other], options) : other;
  return row && (row.model ?? askForName("The model's name on that server", earlier));
}

async function pickFrom(choices: NonNullable<Input["choices"]>, placeHolder: string): Promise<string | undefined> {
  const rows = (await choices.list()).map(({ name, description, value }) => ({
    value,
    label: plain(name),
    description: plain(description),
  }));
  if (rows.length > 0) return (await vscode.window.showQuickPick(rows, { title: TITLE, placeHolder }))?.value;
  tell("warning", choices.ifNone);
  return undefined;
}

function askForName(prompt: string, value?: string): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => (text.trim() ? undefined : "Give the model's name.");
  return askForText({ title: TITLE, prompt, value, validateInput });
}

async function askOrKeep(prompt: string, stored: string | undefined, isRequired: boolean): Promise<string | undefined> {
  const key = await askForKey(
    TITLE,
    stored ? `${prompt}, or nothing to keep the stored one` : prompt,
    isRequired && !stored,
  );
  return key === "" ? (stored ?? "") : key;
}

export function askForKey(title: string, prompt: string, isRequired = false): Promise<string | undefined> {
  const shape = isRequired ? /^[!-~]+$/ : /^[!-~]*$/;
  const validateInput = (text: string): string | undefined =>
    shape.test(text.trim()) ? undefined : "Paste the key alone.";
  return askForText({ title, prompt, password: true, validateInput });
}

async function askForText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ ignoreFocusOut: true, ...options }))?.trim();
}
