/**
 * Models in the editor. The person picks a provider with Connect a Model, and its values are kept in the settings and
 * in secret storage. This folder reads them back to open a port, and adds the editor's own models to the providers.
 * All of `sleepCycle.model.*` is machine-scoped, so no file in a brain can redirect a request.
 */
import * as vscode from "vscode";
import { Refusal } from "../../base";
import type { ModelPort } from "../../model/port";
import { PROVIDERS } from "../../model/providers";
import { type Input, inputsOf, type Provider, type Values } from "../../model/providers/provider";
import { isWebAddress } from "../settings";
import { editorProvider, unusable } from "./editor-provider";

/** The providers in the order of Connect a Model, where the editor's own models come second. */
export function offeredProviders(unattended?: vscode.LanguageModelAccessInformation): Provider[] {
  return PROVIDERS.toSpliced(1, 0, editorProvider(unattended));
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
  const values: Values = {};
  for (const [name, input] of inputsOf(provider)) {
    const value = name === "key" ? await secrets.get(secretName(input)) : settingOf(input);
    const isValid = value && (name !== "url" || isWebAddress(value));
    if (!isValid && input.ifMissing) throw unusable(input.ifMissing);
    if (!isValid && value) throw new Refusal(`The setting sleepCycle.model.${input.setting} is not a web address.`);
    values[name] = value;
  }
  return provider.open(values);
}

/** The text of a setting under `sleepCycle.model`. It is empty when the setting is not set. */
export function modelSetting(name: string): string {
  return String(vscode.workspace.getConfiguration("sleepCycle.model").get(name) ?? "").trim();
}

export function settingOf({ setting, fallback }: Input): string | undefined {
  return modelSetting(setting) || fallback;
}

export function secretName({ setting }: Input): string {
  return `sleepCycle.${setting}`;
}
