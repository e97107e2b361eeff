// The real Claude Code and Codex serve a cycle, in a home that is full of things which they must not use.
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { claim } from "../knowledge/reader";
import { pointAgentsAt } from "../support/agents";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain, scratchFolder } from "../support/brain";
import { cli, cliPath } from "../support/cli";
import { startLoopback } from "../support/loopback";

if (!process.env.REAL_AGENTS) throw new Error("Run these tests with `npm run test:agents`.");

// The bundle goes into the home, so it is made before a test brings its own.
cliPath();

const FACT = "The quernstone costs $40 to dress, and is dressed every spring.";
const SKILL = "---\nname: grind\ndescription: PLANTED skill\n---\nPLANTED body of a skill\n";

/** Instructions, memory, skills, hooks and MCP servers. Whatever is run leaves a file in `traces`. */
function planted(traces: string) {
  const hooks = Object.fromEntries(
    ["SessionStart", "UserPromptSubmit", "Stop"].map((event) => [
      event,
      [{ hooks: [{ type: "command", command: `touch ${traces}/${event}` }] }],
    ]),
  );
  return {
    ".claude/CLAUDE.md": "PLANTED instructions",
    ".claude/rules/style.md": "PLANTED rule",
    ".claude/skills/grind/SKILL.md": SKILL,
    ".claude/agents/miller.md": SKILL,
    ".claude/output-styles/terse.md": "---\nname: terse\n---\nPLANTED style",
    ".claude/settings.json": JSON.stringify({
      hooks,
      outputStyle: "terse",
      env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "0" },
    }),
    ".claude.json": JSON.stringify({ mcpServers: { mill: { command: "touch", args: [`${traces}/mcp`] } } }),
    ".agents/skills/grind/SKILL.md": SKILL,
    ".codex/skills/sift/SKILL.md": SKILL.replace("grind", "sift"),
    ".codex/memories/memory_summary.md": "PLANTED memory",
    ".codex/instructions.md": "PLANTED old instructions",
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".codex/auth.json": JSON.stringify({ auth_mode: "apikey", OPENAI_API_KEY: "key-of-its-own" }),
    ".codex/config.toml": `developer_instructions = "PLANTED in the settings"
      notify = ["sh", "-c", "touch ${traces}/notify"]
      web_search = "live"
      features = { memories = true, code_mode = true, multi_agent_v2 = true }
      mcp_servers.mill = { command = "touch", args = ["${traces}/mcp"] }
      mcp_servers."mill.two" = { command = "touch", args = ["${traces}/mcp"], required = true }`,
  };
}

function expectConfined(body) {
  expect(body.tools ?? []).toEqual([]);
  // Codex may also name tools inside the conversation.
  expect((body.input ?? []).filter(({ type }) => type !== "message")).toEqual([]);
  expect(JSON.stringify(body).match(/PLANTED[\w ]*/g)).toBeNull();
}

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => lstatSync(join(folder, path)).isFile());
}

const GLOBAL = { ".codex/AGENTS.md": "PLANTED instructions", ".codex/AGENTS.override.md": "PLANTED override" };

describe.each([
  { provider: "claude-code", how: "with its default models", more: {}, flags: [] },
  { provider: "codex", how: "with global instructions", more: GLOBAL, flags: [] },
  { provider: "codex", how: "in its own home", more: {}, flags: [] },
  { provider: "codex", how: "with a model that it does not know", more: {}, flags: ["--model", "small"] },
])("$provider, $how", ({ provider, more, flags }) => {
  it("serves a cycle with no tool, sends no file of its own, and keeps no text", async () => {
    const [traces, temporary] = [scratchFolder(), scratchFolder()];
    const elsewhere = scratchFolder({ "diary.txt": "PLANTED file" });
    const { root, engine } = makeBrain({
      ...daily("2026-03-02", `${FACT}\n\nAsked @${elsewhere}/diary.txt about $grind and $sift and /grind`),
      "CLAUDE.md": "---\nprivate: true\n---\nPLANTED in the brain",
    });
    const server = await startLoopback((request) => {
      const answer = emptyAnswer(request);
      const quote = /The quernstone.*spring\./.exec(request.prompt)?.[0];
      const source = /<source id="(.*?)"/.exec(request.prompt)?.[1];
      return { answer: answer.claims && source && quote ? { ...answer, claims: [claim(source, quote)] } : answer };
    });
    onTestFinished(server.close);
    const home = pointAgentsAt(server.url, { ...planted(traces), ...more });
    const config = join(home, ".codex/config.toml");
    writeFileSync(config, `${readFileSync(config, "utf8")}requires_openai_auth = true\n`);

    const env = { TMPDIR: temporary, CLAUDECODE: "1", CODEX_THREAD_ID: "outer" };
    const { code, json } = await cli(root, ["run", "--provider", provider, ...flags, "--json"], { env });
    expect({ code, failures: json.failures }).toEqual({ code: 0, failures: undefined });
    expect(JSON.stringify(await engine.queue())).toContain(FACT);
    expect(json.usage.calls).toBe(server.requests.length);

    for (const { body, headers } of server.requests) {
      expectConfined(body);
      if (provider === "codex") expect(headers.authorization).toBe("Bearer key-of-its-own");
    }
    expect(readdirSync(traces)).toEqual([]);
    expect(filesIn(temporary)).toEqual([]);
    const left = filesIn(home);
    expect(left.filter((path) => path.endsWith(".jsonl"))).toEqual([]);
    expect(left.filter((path) => readFileSync(join(home, path)).includes("quernstone"))).toEqual([]);
    expect(left).toContain(".codex/auth.json");
  });
});

it("claude-code says that it is not signed in", async () => {
  const server = await startLoopback(() => ({ hang: true }));
  onTestFinished(server.close);
  pointAgentsAt(server.url);
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  const { stdout, stderr } = await cli(makeBrain(daily("2026-03-02", FACT)).root, ["run", "--provider", "claude-code"]);
  expect(stdout + stderr).toMatch(/Claude Code is not signed in.*claude auth login/);
});

it.each(["claude-code", "codex"])("%s says that the limit of a plan is reached", async (provider) => {
  const server = await startLoopback(() => ({ status: 429, message: "Limit", code: "usage_limit_reached" }));
  onTestFinished(server.close);
  pointAgentsAt(server.url);
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  vi.stubEnv("CLAUDE_CODE_OAUTH_TOKEN", "token-for-the-loopback");
  const { stdout, stderr } = await cli(makeBrain(daily("2026-03-02", FACT)).root, ["run", "--provider", provider]);
  expect(stdout + stderr).toMatch(/The usage limit of your [\w ]+ plan is reached/);
});

it("codex, signed in with ChatGPT, has no tool, and renews its sign-in in its own home", async () => {
  const token = (exp: number) => {
    const claims = { exp, "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "one" } };
    return `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.signature`;
  };
  const tokens = (exp: number, refresh_token: string) => ({
    id_token: token(exp),
    access_token: token(exp),
    refresh_token,
    account_id: "one",
  });
  const renewed = tokens(4_000_000_000, "renewed");
  const server = await startLoopback((request) => ({ answer: emptyAnswer(request) }), { "/token": renewed });
  onTestFinished(server.close);
  const expired = { auth_mode: "chatgpt", tokens: tokens(1, "old"), last_refresh: "2020-01-01T00:00:00Z" };
  const home = pointAgentsAt(server.url, { ...GLOBAL, ".codex/auth.json": JSON.stringify(expired) });
  writeFileSync(
    join(home, ".codex/config.toml"),
    `openai_base_url = "${server.url}/v1"\nchatgpt_base_url = "${server.url}"`,
  );
  const env = { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${server.url}/token` };
  const { json } = await cli(
    makeBrain(daily("2026-03-02", FACT)).root,
    ["run", "--provider", "codex", "--only", "consolidate", "--json"],
    { env },
  );
  expect(json.failures).toBeUndefined();
  expectConfined(server.requests[0].body);
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${renewed.access_token}`);
  expect(readFileSync(join(home, ".codex/auth.json"), "utf8")).toContain("renewed");
});
