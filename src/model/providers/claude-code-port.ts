import * as z from "zod";
import { type Failure, serverFailure } from "../failures";
import type { ModelPort, ModelReply, ModelRequest, Tier } from "../port";
import {
  type Agent,
  agentPort,
  brief,
  type Call,
  crashed,
  keptTools,
  notSignedIn,
  parsed,
  planLimit,
  tooOld,
  UNCOUNTED,
  unanswered,
} from "./agent-call";
import { instructionsOf, promptOf, replyOf } from "./agent-text";
import { stopFailure, tokensIn, type WireUsage } from "./anthropic-replies";
import type { Values } from "./provider";

const CLAUDE_CODE: Agent = {
  name: "Claude Code",
  command: "claude",
  installPage: "https://code.claude.com/docs/en/setup",
  signIn: "Run `claude auth login` in a terminal.",
  update: "Run `claude update`.",
  sessionVariables: /^CLAUDECODE$|^CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|SSE_PORT|SIMPLE|MESSAGING_.*)$/,
};

/** Not every plan has the strongest model, so that tier is left to the program's own default. */
const DEFAULT_MODELS: Partial<Record<Tier, string>> = { cheap: "haiku", routine: "sonnet" };

/** `--safe-mode` leaves out instruction files, hooks, skills and plugins. Unlike `--bare`, it keeps every way to sign in. */
const CONFINED = [
  ...["--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
];

const SWITCHES = {
  // Without this, a note that holds `@path` would have that file read and sent.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_ADVISOR_TOOL: "1",
  // A second try is told to leave out what was refused, and its answer would pass for a whole one.
  CLAUDE_CODE_DISABLE_REFUSAL_RETRY: "1",
  // Its own ten tries take minutes.
  CLAUDE_CODE_MAX_RETRIES: "2",
};

/** A line of the program's output. `event` is one of the Messages API's own. */
const outputLine = z.object({
  type: z.string(),
  tools: z.array(z.string()).optional(),
  event: z.object({ delta: z.object({ stop_reason: z.string().nullish() }).optional() }).optional(),
  error: z.string().optional(),
  result: z.string().optional(),
  is_error: z.boolean().optional(),
  stop_reason: z.string().nullish(),
  api_error: z.string().nullish(),
  api_error_code: z.string().nullish(),
  api_error_status: z.number().nullish(),
  usage: z.custom<WireUsage>().optional(),
});
type Line = z.infer<typeof outputLine>;

/** A port to the person's own Claude Code, which signs in by itself. */
export function claudeCodePort({ model: chosen }: Values): ModelPort {
  return agentPort(CLAUDE_CODE, chosen, async (request: ModelRequest, call: Call): Promise<ModelReply> => {
    const model = chosen || DEFAULT_MODELS[request.tier];
    const env = {
      ...SWITCHES,
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(request.maxTokens),
      CLAUDE_CODE_TMPDIR: call.folder,
    };
    const args = [
      ...CONFINED,
      ...["--system-prompt-file", call.file("instructions.txt", instructionsOf(request))],
      // The variables in the person's own settings win over the environment, but not over these.
      ...["--settings", call.file("settings.json", JSON.stringify({ env, disableAllHooks: true }))],
      ...(model ? [`--model=${model}`] : []),
    ];
    const lines: Line[] = [];
    let stopped: Failure | undefined;
    const endsAt = (text: string): boolean => {
      const line = parsed(text, outputLine);
      if (line && line.type !== "stream_event") lines.push(line);
      stopped = line && reasonToStop(line, request);
      return stopped !== undefined;
    };
    const exit = await call.run(args, { env, input: promptOf(request), endsAt });
    if (stopped) return stopped;

    const result = lines.findLast(({ type }) => type === "result");
    if (!result) {
      const unknownFlag = /unknown option.*/.exec(exit.errors)?.[0];
      return unknownFlag ? tooOld(CLAUDE_CODE, unknownFlag) : crashed(CLAUDE_CODE, exit);
    }
    const tokens = tokensIn(result.usage);
    if (!result.is_error) return replyOf(result.result ?? "", request, tokens);
    const failed = explain({ ...lines.findLast(({ error }) => error), ...result }, request, model ?? "its model");
    return tokens.inputTokens > 0 ? { ...failed, tokens } : failed;
  });
}

/** Left to itself, the program would go on past the limit of tokens, and then give only the last part of the reply. */
function reasonToStop({ tools, event }: Line, { maxTokens }: ModelRequest): Failure | undefined {
  if (tools?.length) return keptTools(CLAUDE_CODE, tools);
  const reason = event?.delta?.stop_reason;
  const failed = reason ? stopFailure(reason, maxTokens) : undefined;
  return failed && { ...failed, tokens: UNCOUNTED };
}

function explain(line: Line, { maxTokens }: ModelRequest, model: string): Failure {
  const { error, api_error: kind, api_error_status: status, api_error_code: code } = line;
  const detail = brief(line.result ?? "it gave no reason");
  if (error === "authentication_failed") return notSignedIn(CLAUDE_CODE, detail);
  if (kind === "usage_limit_reached") return planLimit(CLAUDE_CODE, detail);
  if (status) return serverFailure({ status, code: code ?? "", detail }, CLAUDE_CODE.name, model);
  const reason = error === "max_output_tokens" ? "max_tokens" : line.stop_reason;
  return stopFailure(reason ?? "end_turn", maxTokens) ?? unanswered(CLAUDE_CODE, detail);
}
