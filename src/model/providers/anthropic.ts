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
      ifMissing: "No Anthropic key is stored for the address in use",
    },
    url: { setting: "anthropicUrl", variable: "ANTHROPIC_BASE_URL", fallback: "https://api.anthropic.com" },
    workspace: { setting: "anthropicWorkspace", variable: "ANTHROPIC_WORKSPACE_ID" },
    model: { setting: "anthropicModel" },
    strongModel: { setting: "anthropicStrongModel" },
  },
  open: async (values) => (await import("./anthropic-port")).anthropicPort(values, DEFAULT_MODELS),
};

const ifMissing = "The local server needs an address and a model's name";

/** Any other server of the Messages API. It has a key of its own, so it never gets the Anthropic key. */
export const local: Provider = {
  name: "local",
  api: "messages",
  inputs: {
    url: { setting: "localUrl", ifMissing },
    key: { setting: "localKey" },
    model: { setting: "localModel", ifMissing },
  },
  open: anthropic.open,
};
