import * as vscode from "vscode";
import { Refusal } from "../../base/refusal";
import type { ModelPort } from "../../model/port";
import { editorPort } from "./editor-port";
import { ANTHROPIC_KEY, anthropicUrl, isWebAddress, type ModelSettings, modelSettings } from "./model-settings";

/**
 * The model that the person connected, if any. Keys in the environment are never used.
 * With `unattended`, one of the editor's models is refused unless using it would ask nothing.
 */
export async function chosenModel(
  secrets: vscode.SecretStorage,
  unattended?: vscode.LanguageModelAccessInformation,
): Promise<ModelPort | undefined> {
  const settings = modelSettings();
  switch (settings.provider) {
    case "anthropic":
      return anthropic(settings, await secrets.get(ANTHROPIC_KEY));
    case "local":
      return local(settings);
    case "editor":
      return editor(settings, unattended);
    default:
      return undefined;
  }
}

async function anthropic(settings: ModelSettings, apiKey: string | undefined): Promise<ModelPort> {
  const baseUrl = anthropicUrl(settings);
  if (!apiKey) throw unusable("No Anthropic key is stored");
  if (!isWebAddress(baseUrl)) throw new Refusal("The setting sleepCycle.model.anthropicUrl is not a web address.");
  const { anthropicPort } = await import("../../model/providers/anthropic");
  const model = settings.anthropicModel || undefined;
  return anthropicPort({ apiKey, baseUrl, model, strongModel: settings.anthropicStrongModel || undefined });
}

async function local({ localUrl, localModel }: ModelSettings): Promise<ModelPort> {
  if (!isWebAddress(localUrl) || !localModel) throw unusable("The local server needs an address and a model's name");
  const { anthropicPort } = await import("../../model/providers/anthropic");
  // A local server never gets the Anthropic key.
  return anthropicPort({ apiKey: "", baseUrl: localUrl, model: localModel });
}

async function editor(
  { editorModel }: ModelSettings,
  unattended?: vscode.LanguageModelAccessInformation,
): Promise<ModelPort> {
  const model = (await vscode.lm.selectChatModels()).find(({ vendor, id }) => `${vendor}/${id}` === editorModel);
  if (!model) throw unusable(`The editor does not offer the model “${editorModel}”`);
  if (unattended && unattended.canSendRequest(model) !== true)
    throw new Refusal(`The editor has not let Sleep Cycle use ${model.name}. Run one cycle yourself to allow it.`);
  return editorPort(model);
}

function unusable(cause: string): Refusal {
  return new Refusal(`${cause}. Run “Connect a Model” to choose again.`);
}
