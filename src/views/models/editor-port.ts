/**
 * The port to one of the editor's own models. The editor's API has no system role and no schema for the answer, and
 * some models reject a forced tool call. So the form of the answer is spelled out, and the judge checks what comes back.
 */
import * as vscode from "vscode";
import { clipped, messageOf, oneLine } from "../../base";
import { CANCELLED_CALL, type Failure, failure, failureFromWords, tooLong } from "../../model/failures";
import { withClosedSchemas } from "../../model/json-schema";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest, ToolCall } from "../../model/port";
import { withAnswerForm } from "../../model/providers/endpoint";
import { windowAround } from "../../model/spend";

const JUSTIFICATION = "Sleep Cycle sends the notes that it consolidates.";
const LONGEST_DETAIL = 300;

export function editorPort(model: vscode.LanguageModelChat): ModelPort {
  return {
    label: `${model.name} (${model.vendor})`,
    contextTokens: async () => (model.maxInputTokens > 0 ? windowAround(model.maxInputTokens) : undefined),

    async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const source = new vscode.CancellationTokenSource();
      const cancel = (): void => source.cancel();
      if (signal.aborted) cancel();
      signal.addEventListener("abort", cancel);
      try {
        return await exchange(model, withClosedSchemas(request), source.token);
      } catch (error) {
        return signal.aborted ? CANCELLED_CALL : explain(error, model.name);
      } finally {
        signal.removeEventListener("abort", cancel);
        source.dispose();
      }
    },
  };
}

async function exchange(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  token: vscode.CancellationToken,
): Promise<ModelReply> {
  const instructions = withAnswerForm(request);
  // The tools stay listed when the model must answer, because earlier messages refer to them.
  const tools = request.tools.map(({ name, description, input }) => ({ name, description, inputSchema: input }));
  const texts = request.messages.map((each) => (each.role === "user" ? each.text : JSON.stringify(each)));
  const inputTokens = await model.countTokens([instructions, ...texts, JSON.stringify(tools)].join("\n"), token);
  // Some suppliers would leave messages out to make it fit.
  if (model.maxInputTokens > 0 && inputTokens > model.maxInputTokens)
    return tooLong(
      `A request of ${inputTokens} tokens is more than the ${model.maxInputTokens} that ${model.name} takes`,
    );

  const messages = [vscode.LanguageModelChatMessage.User(instructions), ...request.messages.map(chatMessage)];
  const options = { justification: JUSTIFICATION, ...(tools.length > 0 && { tools }) };
  const response = await model.sendRequest(messages, options, token);
  let text = "";
  const toolCalls: ToolCall[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart) text += part.value;
    if (part instanceof vscode.LanguageModelToolCallPart)
      toolCalls.push({ id: part.callId, name: part.name, input: part.input });
  }
  const outputTokens = await model.countTokens(text + JSON.stringify(toolCalls), token);
  return { outcome: "replied", text, toolCalls, tokens: { inputTokens, outputTokens, cachedTokens: 0 } };
}

function chatMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  const { LanguageModelTextPart: Text, LanguageModelToolCallPart: Call, LanguageModelToolResultPart: Result } = vscode;
  if (message.role === "user") return User(message.text);
  if (message.role === "tool") return User(message.results.map(({ id, text }) => new Result(id, [new Text(text)])));
  const calls = message.toolCalls.map(({ id, name, input }) => new Call(id, name, Object(input)));
  // Some models reject empty text, even their own.
  const text = message.text.trim() || (calls.length === 0 ? "(no answer)" : "");
  return Assistant(text ? [new Text(text), ...calls] : calls);
}

function explain(error: unknown, model: string): Failure {
  const detail = clipped(oneLine(messageOf(error)), LONGEST_DETAIL).replace(/\.$/, "");
  const code = error instanceof vscode.LanguageModelError ? error.code : "Unknown";
  if (code === "NoPermissions")
    return failure(
      `The editor has not let Sleep Cycle use ${model} (${detail}). Allow it when asked, or choose another model.`,
      true,
    );
  if (code === "NotFound") return failure(`The editor no longer offers ${model}. Choose another model.`, true);
  const known = failureFromWords(error instanceof Error ? error.name : "", detail, model);
  const advice = "Check the extension that supplies it, or choose another model.";
  return known ?? failure(`${model} did not answer (${detail}). ${advice}`, code === "Blocked", "unreachable");
}
