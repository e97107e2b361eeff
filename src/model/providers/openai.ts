import type { Provider } from "./provider";

const ifMissing = "The server needs an address and a model's name";

/** OpenAI's Chat Completions API, which OpenRouter, Ollama, LM Studio, llama.cpp and vLLM speak too. */
export const openai: Provider = {
  name: "openai",
  row: {
    label: "$(server) An OpenAI-style server",
    detail: "OpenAI, OpenRouter, Ollama, LM Studio, llama.cpp or vLLM",
  },
  inputs: {
    url: {
      setting: "openaiUrl",
      variable: "OPENAI_BASE_URL",
      fallback: "https://api.openai.com/v1",
      ask: "The server's base URL",
      ifMissing,
    },
    key: { setting: "openaiKey", variable: "OPENAI_API_KEY", ask: "The server's API key, if it needs one" },
    model: { setting: "openaiModel", ask: "The model's name on that server", ifMissing },
  },
  open: async (values) => (await import("./openai-port")).openaiPort(values),
};
