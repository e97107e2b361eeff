import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base";
import { withClosedSchemas } from "../../model/json-schema";
import type { ModelMessage, ModelPort, ModelReply, ModelRequest, ToolCall } from "../../model/port";
import type { Choice, Provider } from "../../model/providers/provider";

/** The editor's API has no response schema, so the answer is the input of a tool. */
const ANSWER = "submit_answer";
const INSTRUCTION = `Give your final answer by calling the ${ANSWER} tool.`;

interface Turn {
  readonly text: string;
  readonly calls: readonly ToolCall[];
}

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
        ask: "The model must be able to call tools",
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

function editorPort(model: vscode.LanguageModelChat): ModelPort {
  return {
    label: `${model.name} (${model.vendor})`,
    contextTokens: async () => model.maxInputTokens,

    async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const source = new vscode.CancellationTokenSource();
      const cancel = (): void => source.cancel();
      if (signal.aborted) cancel();
      signal.addEventListener("abort", cancel);
      try {
        return await exchange(model, withClosedSchemas(request), source.token);
      } catch (error) {
        const refused = error instanceof vscode.LanguageModelError && error.code !== "Unknown";
        return { outcome: "failed", message: `${model.name} did not answer: ${messageOf(error)}`, permanent: refused };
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
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  const answer = { name: ANSWER, description: "Gives the final answer.", inputSchema: request.schema };
  const offered = request.mustAnswer ? [] : request.tools;
  const tools = offered.map(({ name, description, input }) => ({ name, description, inputSchema: input }));
  // The editor's API has no system role, so the instructions go first as the user's words.
  const messages = [User(`${request.system}\n\n${INSTRUCTION}`), ...request.messages.map(chatMessage)];
  const sent = JSON.stringify([request.system, request.messages, request.tools, request.schema]);
  const promptTokens = await model.countTokens(sent, token);

  const first = await takeTurn(model, messages, [...tools, answer], token);
  const turns = [first];
  if (first.calls.length === 0 && tools.length > 0) {
    const reminder = [...(first.text ? [Assistant(first.text)] : []), User(INSTRUCTION)];
    turns.push(await takeTurn(model, [...messages, ...reminder], [answer], token));
  }

  const outputTokens = await model.countTokens(JSON.stringify(turns), token);
  const tokens = { inputTokens: promptTokens * turns.length, outputTokens, cachedTokens: 0 };
  const { text, calls } = turns.at(-1) ?? first;
  const given = calls.find((call) => call.name === ANSWER);
  if (given) return { outcome: "replied", text: JSON.stringify(given.input), toolCalls: [], tokens };
  return { outcome: "replied", text, toolCalls: calls, tokens };
}

async function takeTurn(
  model: vscode.LanguageModelChat,
  messages: vscode.LanguageModelChatMessage[],
  tools: vscode.LanguageModelChatTool[],
  token: vscode.CancellationToken,
): Promise<Turn> {
  const { Required, Auto } = vscode.LanguageModelChatToolMode;
  // Some models can be made to call a tool only when it is the only one.
  const toolMode = tools.length === 1 ? Required : Auto;
  const justification = "Sleep Cycle sends the notes that it consolidates.";
  const response = await model.sendRequest(messages, { tools, toolMode, justification }, token);
  let text = "";
  const calls: ToolCall[] = [];
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart) text += part.value;
    if (part instanceof vscode.LanguageModelToolCallPart)
      calls.push({ id: part.callId, name: part.name, input: part.input });
  }
  return { text, calls };
}

function chatMessage(message: ModelMessage): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  const { LanguageModelTextPart: Text, LanguageModelToolCallPart: Call, LanguageModelToolResultPart: Result } = vscode;
  if (message.role === "user") return User(message.text);
  if (message.role === "tool") return User(message.results.map(({ id, text }) => new Result(id, [new Text(text)])));
  const calls = message.toolCalls.map(({ id, name, input }) => new Call(id, name, Object(input)));
  return Assistant(message.text ? [new Text(message.text), ...calls] : calls);
}
