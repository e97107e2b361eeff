import { setTimeout as pause } from "node:timers/promises";
import * as z from "zod";
import { cutOff, type Failure, REFUSED, serverFailure } from "../failures";
import type { ModelPort, ModelReply, ModelRequest } from "../port";
import {
  agentPort,
  brief,
  type Call,
  crashed,
  keptTools,
  notSignedIn,
  parsed,
  planLimit,
  UNCOUNTED,
  unanswered,
} from "./agent-call";
import { instructionsOf, promptOf, replyOf } from "./agent-text";
import {
  CODEX,
  type Confinement,
  confinementOf,
  homeWithoutInstructions,
  withMentions,
  withoutMentions,
} from "./codex-confinement";
import { countOf } from "./endpoint";
import type { Values } from "./provider";

const EXEC = ["exec", "--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check", "--sandbox", "read-only"];
const RETRY_MS = 500;
/** Every other kind of item is the work of a tool. */
const ONLY_WORDS = new Set(["agent_message", "reasoning", "error"]);
/** A sign-in that is kept in the system's keyring belongs to one home folder, and no link leads to it. */
const SIGN_IN_TO_FILE = `Set \`cli_auth_credentials_store = "file"\` in its config.toml, and run \`codex login\`.`;

const outputLine = z.object({
  type: z.string(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: z.record(z.string(), z.unknown()).optional(),
});

/** A port to the person's own Codex, which signs in by itself. */
export function codexPort({ model }: Values): ModelPort {
  let known: Confinement | undefined;
  return agentPort(CODEX, model, async (request: ModelRequest, call: Call): Promise<ModelReply> => {
    const confinement = known ?? (await confinementOf(call));
    if ("outcome" in confinement) return confinement;
    known = confinement;
    const reply = await exec(request, call, confinement, model);
    // Codex gives up at once on an overload inside a stream.
    if (reply.outcome === "replied" || reply.kind !== "busy") return reply;
    await pause(RETRY_MS);
    return exec(request, call, confinement, model);
  });
}

async function exec(
  request: ModelRequest,
  call: Call,
  confinement: Confinement,
  model: string | undefined,
): Promise<ModelReply> {
  const args = [
    ...EXEC,
    ...confinement.args,
    ...["-c", `model_catalog_json=${JSON.stringify(call.file("models.json", confinement.catalogue))}`],
    ...["-c", `model_instructions_file=${JSON.stringify(call.file("instructions.txt", instructionsOf(request)))}`],
    ...(model ? [`--model=${model}`] : []),
  ];
  const home = homeWithoutInstructions(call);
  const lines: z.infer<typeof outputLine>[] = [];
  let tool: string | undefined;
  const endsAt = (text: string): boolean => {
    const line = parsed(text, outputLine);
    if (line) lines.push(line);
    if (line?.item && !ONLY_WORDS.has(line.item.type)) tool = line.item.type;
    return tool !== undefined;
  };
  const env = home ? { CODEX_HOME: home } : {};
  const exit = await call.run(args, { env, input: withoutMentions(promptOf(request)), endsAt });
  if (tool) return keptTools(CODEX, [tool]);

  const end = lines.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
  if (!end) return crashed(CODEX, exit);
  if (end.error) return explain(end.error.message, request, model ?? "its model", home !== undefined);
  const tokens = {
    inputTokens: countOf(end.usage?.input_tokens),
    outputTokens: countOf(end.usage?.output_tokens),
    cachedTokens: countOf(end.usage?.cached_input_tokens),
  };
  const text = lines.findLast(({ item }) => item?.type === "agent_message")?.item?.text;
  // Codex drops a refusal, and completes the turn with no message.
  return text === undefined ? { ...REFUSED, tokens } : replyOf(withMentions(text), request, tokens);
}

/** Codex gives an error as a sentence and nothing else, so its words are all that there is to go by. */
function explain(said: string, { maxTokens }: ModelRequest, model: string, hasOtherHome: boolean): Failure {
  const detail = brief(said);
  const asServer = (status: number, code = ""): Failure => serverFailure({ status, code, detail }, CODEX.name, model);
  const status = Number(/\bstatus\W+(\d{3})\b/.exec(said)?.[1]);
  if (status === 401 || /(?:sign|log) ?in again/i.test(said))
    return notSignedIn(hasOtherHome ? { ...CODEX, signIn: SIGN_IN_TO_FILE } : CODEX, detail);
  if (/usage limit/i.test(said)) return planLimit(CODEX, detail);
  if (/quota exceeded|out of credits|spend (?:cap|limit)/i.test(said)) return asServer(402);
  if (/content_filter|invalid prompt|flagged/i.test(said)) return REFUSED;
  if (said.includes("max_output_tokens")) {
    const message = "The model's reply was cut off at its own limit. Choose another model for Codex.";
    return { ...cutOff(maxTokens), message, tokens: UNCOUNTED };
  }
  if (/context window/i.test(said)) return asServer(413);
  if (/at capacity/i.test(said)) return asServer(503);
  if (status) return asServer(status);
  return unanswered(CODEX, detail);
}
