/**
 * Models in the editor. The person picks a provider with Connect a Model, and its values are kept in the settings and
 * in secret storage. This folder reads them back to open a port, and adds the editor's own models to the providers.
 * All of `sleepCycle.model.*` is machine-scoped, so no file in a brain can redirect a request.
 */
import * as vscode from "vscode";
import type { ModelPort } from "../../model/port";
import { PROVIDERS } from "../../model/providers";
import { endpointOf } from "../../model/providers/endpoint";
import { inputsOf, type Provider, type Values } from "../../model/providers/provider";
import { editorProvider, unusable } from "./editor-provider";
import { storedKey } from "./keys";

/** The providers, with the editor's own models among them. */
export function offeredProviders(unattended?: vscode.LanguageModelAccessInformation): Provider[] {
  return [...PROVIDERS, editorProvider(unattended)];
}

/**
 * The model that the person connected, if any. Keys in the environment are never used.
 * With `unattended`, one of the editor's models is refused unless using it would ask nothing.
 */
export async function chosenModel(
  secrets: vscode.SecretStorage,
  unattended?: vscode.LanguageModelAccessInformation,
): Promise<ModelPort | undefined> {
  const provider = offeredProviders(unattended).find(({ name }) => name === modelSetting("provider"));
  if (!provider) return undefined;
  const values = settingsOf(provider);
  const { url } = provider.inputs;
  if (url && values.url && "outcome" in endpointOf(values))
    throw unusable(`The setting sleepCycle.model.${url.setting} must be a web address with no user name or password`);
  values.key = await storedKey(secrets, provider, values.url);
  const missing = inputsOf(provider).find(([name, { ifMissing }]) => ifMissing && !values[name])?.[1].ifMissing;
  if (missing) throw unusable(missing);
  return provider.open(values);
}

/** What the settings give a provider. Its key is not among them. */
export function settingsOf(provider: Provider): Values {
  const inputs = inputsOf(provider).filter(([name]) => name !== "key");
  return Object.fromEntries(inputs.map(([name, { setting, fallback }]) => [name, modelSetting(setting) || fallback]));
}

/** The text of a setting under `sleepCycle.model`. It is empty when the setting is not set. */
export function modelSetting(name: string): string {
  return String(vscode.workspace.getConfiguration("sleepCycle.model").get(name) ?? "").trim();
}

/** The connected model in a few words, from the settings alone, so that no key is read to name it. */
export function modelName(): string | undefined {
  const provider = offeredProviders().find(({ name }) => name === modelSetting("provider"));
  if (!provider) return undefined;
  const values = settingsOf(provider);
  const endpoint = endpointOf(values);
  const place = "host" in endpoint ? endpoint.host : provider.name;
  return values.model ? `${values.model} at ${place}` : place;
}
