import * as vscode from "vscode";
import { Refusal } from "../../base";
import type { ModelPort } from "../../model/port";
import type { Choice, Provider } from "../../model/providers/provider";
import { editorPort } from "./editor-port";

/** The editor's own models. A first request asks for the person's consent, so an unattended cycle must not make it. */
export function editorProvider(unattended?: vscode.LanguageModelAccessInformation): Provider {
  const ifNone = "The editor offers no models. Install an extension that supplies them, and sign in to it.";
  return {
    name: "editor",
    row: {
      label: "$(sparkle) One of the editor's models",
      detail: "From Copilot or another extension that supplies models",
    },
    inputs: {
      model: {
        setting: "editorModel",
        ask: "Which of the editor's models",
        choices: { list: listModels, ifNone },
      },
    },
    async open({ model: chosen = "" }): Promise<ModelPort> {
      const model = (await vscode.lm.selectChatModels()).find(({ vendor, id }) => `${vendor}/${id}` === chosen);
      if (!model) throw unusable(`The editor does not offer the model “${chosen}”`);
      if (unattended && unattended.canSendRequest(model) !== true)
        throw new Refusal(`The editor has not let Sleep Cycle use ${model.name}. Run one cycle yourself to allow it.`);
      return editorPort(model);
    },
  };
}

export function unusable(cause: string): Refusal {
  return new Refusal(`${cause}. Run “Connect a Model” to choose again.`, "no-model");
}

async function listModels(): Promise<Choice[]> {
  const models = await vscode.lm.selectChatModels();
  return models.map(({ vendor, id, name }) => ({ value: `${vendor}/${id}`, name, description: vendor }));
}
