// Stands in for `claude` or `codex`. It asks the loopback server, and prints what Claude Code 2.1.358 or Codex 0.177.3
// prints for that reply. `npm run test:agents` runs the same tests against the real programs.
// STAND_IN picks a fault that no server can cause: "old", "tools" or "crash".
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const [name, ...args] = process.argv.slice(2);
const { env } = process;
const fault = env.STAND_IN;
const print = (value) => console.log(typeof value === "string" ? value : JSON.stringify(value));

function die(message) {
  console.error(message);
  process.exitCode = 1;
}

/** Gives the server's `error`, or the `events` of its stream. The request also tells how this process was started. */
async function ask(url, body) {
  const started = { args, env, pid: process.pid, cwd: process.cwd(), files: readdirSync(".") };
  const response = await fetch(url, { method: "POST", body: JSON.stringify({ ...body, stream: true, started }) });
  if (!response.ok) return { status: response.status, error: (await response.json()).error, events: [] };
  const events = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json));
  return { events, error: events.at(-1).error };
}

async function claude() {
  if (fault === "old") return die("error: unknown option '--safe-mode'");
  print({ type: "system", subtype: "init", tools: fault === "tools" ? ["Bash"] : [], mcp_servers: [] });
  const request = {
    system: readFileSync(args[args.indexOf("--system-prompt-file") + 1], "utf8"),
    messages: [{ role: "user", content: await text(process.stdin) }],
    max_tokens: Number(env.CLAUDE_CODE_MAX_OUTPUT_TOKENS),
  };
  const send = () => ask(`${env.ANTHROPIC_BASE_URL}/v1/messages`, request);
  const first = await send();
  const { status, error, events } = first.error && !first.status ? await send() : first;
  for (const event of events) print({ type: "stream_event", event });
  if (!error) {
    const result = events.map(({ delta }) => delta?.text ?? "").join("");
    return print({ type: "result", is_error: false, result, usage: events.at(-2).usage });
  }
  const code = error.details?.error_code;
  const about = { api_error_status: status, api_error_code: code };
  if (code === "usage_limit_reached") about.api_error = code;
  print({
    type: "assistant",
    error: { 401: "authentication_failed", 429: "rate_limit" }[status] ?? "unknown",
    ...about,
  });
  print({ type: "result", is_error: true, result: `API Error: ${error.message}`, api_error_status: status });
  process.exitCode = 1;
}

const CODEX_ERRORS = {
  usage_limit_reached: "You’ve hit your usage limit. Try again later.",
  insufficient_quota: "Quota exceeded. Check your plan and billing details.",
  server_is_overloaded: "Selected model is at capacity. Please try a different model.",
  max_output_tokens: "Incomplete response returned, reason: max_output_tokens",
};

async function codex() {
  if (args[0] === "--version") return print(`codex-cli ${fault === "old" ? "0.98.0" : "0.177.3"}`);
  if (args[0] === "features") return print("shell_tool  stable  true\nsteer  removed  true\nmemories  stable  false");
  if (args[0] === "mcp") return print([{ name: "files", enabled: true }]);
  if (args[0] === "debug") return print({ models: [{ slug: "small", shell_type: "unified_exec" }] });

  const config = readFileSync(join(env.CODEX_HOME ?? join(homedir(), ".codex"), "config.toml"), "utf8");
  const file = JSON.parse(args.find((arg) => arg.startsWith("model_instructions_file=")).replace(/^\w+=/, ""));
  const { status, error, events } = await ask(`${/base_url = "(.*)"/.exec(config)[1]}/responses`, {
    instructions: readFileSync(file, "utf8"),
    input: [{ role: "user", content: await text(process.stdin) }],
  });
  if (fault === "tools") print({ type: "item.started", item: { type: "command_execution", command: "ls" } });
  const said = events.find(({ item }) => item)?.item.content[0].text;
  if (said !== undefined) print({ type: "item.completed", item: { type: "agent_message", text: said } });
  const end = events.at(-1);
  if (end?.type === "response.completed") return print({ type: "turn.completed", usage: end.response.usage });
  const code = (error ?? end.response.error)?.code ?? end?.response.incomplete_details?.reason;
  const other =
    status === 429 ? "exceeded retry limit, last status: 429" : `unexpected status ${status}: ${error?.message}`;
  print({ type: "turn.failed", error: { message: CODEX_ERRORS[code] ?? other } });
  process.exitCode = 1;
}

if (fault === "crash") die("Error: the settings file is damaged");
else await { claude, codex }[name]();
