/** The two providers that speak Anthropic's Messages API. */
import type { Provider } from "./provider";

const DEFAULT_MODELS = { cheap: "claude-haiku-5-5", routine: "claude-sonnet-5-6", strong: "claude-opus-5-6" };

export const anthropic: Provider = {
  name: "anthropic",
  row: { label: "$(key) Anthropic", detail: "With your API key, kept in the editor's secret storage" },
  chosenBy: "ANTHROPIC_API_KEY",
  inputs: {
    key: {
      setting: "anthropicKey",
      variable: "ANTHROPIC_API_KEY",
      ask: "Anthropic API key",
      ifMissing: "No Anthropic key is stored",
    },
    url: { setting: "anthropicUrl", variable: "ANTHROPIC_BASE_URL", fallback: "https://api.anthropic.com" },
    workspace: { setting: "anthropicWorkspace", variable: "ANTHROPIC_WORKSPACE_ID" },
    model: { setting: "anthropicModel" },
    strongModel: { setting: "anthropicStrongModel" },
  },
  open: async (values) => (await import("./anthropic-port")).anthropicPort(values, DEFAULT_MODELS),
};

const ifMissing = "The local server needs an address and a model's name";

/** It has no key among its inputs, so a local server never gets the Anthropic key. */
export const local: Provider = {
  name: "local",
  row: { label: "$(server) A local server", detail: "Any server that speaks the Anthropic Messages API" },
  inputs: {
    url: { setting: "localUrl", ask: "The server's base URL", example: "http://localhost:11434", ifMissing },
    model: { setting: "localModel", ask: "The model's name on that server", ifMissing },
  },
  open: anthropic.open,
};
