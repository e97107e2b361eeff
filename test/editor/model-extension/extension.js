// Supplies the editor with one model, whose replies come from the test's loopback server.
const vscode = require("vscode");

function block(part) {
  if (part instanceof vscode.LanguageModelToolResultPart) {
    return { type: "tool_result", tool_use_id: part.callId, content: part.content.map(block) };
  }
  if (part instanceof vscode.LanguageModelToolCallPart) return { type: "tool_use", id: part.callId, name: part.name };
  return { type: "text", text: part.value };
}

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("loopback", {
    provideLanguageModelChatInformation: () => [
      {
        id: "scripted",
        name: "Scripted Model",
        family: "scripted",
        version: "1",
        maxInputTokens: 100_000,
        maxOutputTokens: 10_000,
        capabilities: { toolCalling: true },
      },
    ],
    provideTokenCount: async (_model, text) => Math.ceil(String(text).length / 4),
    async provideLanguageModelChatResponse(model, messages, { tools, toolMode }, progress) {
      const response = await fetch(`${process.env.TEST_MODEL_URL}/v1/messages`, {
        method: "POST",
        body: JSON.stringify({
          model: model.id,
          max_tokens: model.maxOutputTokens,
          system: messages[0].content.map(block),
          messages: messages.slice(1).map(({ role, content }) => ({
            role: role === vscode.LanguageModelChatMessageRole.User ? "user" : "assistant",
            content: content.map(block),
          })),
          tools,
          required: toolMode === vscode.LanguageModelChatToolMode.Required,
        }),
      });
      const { content, error } = await response.json();
      if (error) throw new Error(error.message);
      for (const { type, text, id, name, input } of content) {
        progress.report(
          type === "text"
            ? new vscode.LanguageModelTextPart(text)
            : new vscode.LanguageModelToolCallPart(id, name, input),
        );
      }
    },
  });
};
