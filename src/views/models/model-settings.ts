import * as vscode from "vscode";

/** The key's name in secret storage. */
export const ANTHROPIC_KEY = "sleepCycle.anthropicKey";

export type Provider = "none" | "anthropic" | "editor" | "local";

/** `sleepCycle.model.*`. All are machine-scoped, so no file in a brain can redirect a request. Empty means unset. */
export interface ModelSettings {
  readonly provider: Provider;
  readonly anthropicUrl: string;
  readonly anthropicModel: string;
  readonly anthropicStrongModel: string;
  /** `vendor/id`. */
  readonly editorModel: string;
  readonly localUrl: string;
  readonly localModel: string;
}

export function modelSettings(): ModelSettings {
  const configuration = vscode.workspace.getConfiguration("sleepCycle.model");
  const text = (key: keyof ModelSettings): string => String(configuration.get(key) ?? "").trim();
  return {
    provider: configuration.get<Provider>("provider", "none"),
    anthropicUrl: text("anthropicUrl"),
    anthropicModel: text("anthropicModel"),
    anthropicStrongModel: text("anthropicStrongModel"),
    editorModel: text("editorModel"),
    localUrl: text("localUrl"),
    localModel: text("localModel"),
  };
}

export async function saveModelSettings(settings: Partial<ModelSettings>): Promise<void> {
  const configuration = vscode.workspace.getConfiguration("sleepCycle.model");
  for (const [key, value] of Object.entries(settings)) {
    await configuration.update(key, value, vscode.ConfigurationTarget.Global);
  }
}

/** Always explicit, so that the SDK's own environment variable cannot send the key somewhere unannounced. */
export function anthropicUrl(settings: ModelSettings): string {
  return settings.anthropicUrl || "https://api.anthropic.com";
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}
