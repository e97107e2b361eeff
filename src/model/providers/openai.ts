import type { Provider } from "./provider";

const ifMissing = "The server needs an address and a model's name";

/** OpenAI's Chat Completions API, which OpenRouter, Ollama, LM Studio, llama.cpp and vLLM speak too. */
export const openai: Provider = {
  name: "openai",
  api: "chat/completions",
  inputs: {
    url: {
      setting: "openaiUrl",
      variable: "OPENAI_BASE_URL",
      fallback: "https://api.openai.com/v1",
      ifMissing,
    },
    key: { setting: "openaiKey", variable: "OPENAI_API_KEY" },
    model: { setting: "openaiModel", ifMissing },
  },
  open: async (values) => (await import("./openai-port")).openaiPort(values),
};
