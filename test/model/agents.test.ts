// What is special to the providers that run an agent's program, seen with stand-ins for those programs.
import { existsSync, readlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { claudeCode, codex } from "../../src/model/providers/agents";
import { claim } from "../knowledge/reader";
import { pointAgentsAt } from "../support/agents";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain, note } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";

const FACT = "The hop press is rented for $35 a day from $HOME_FARM.";
const nothing = (request) => ({ answer: emptyAnswer(request) });

async function cycle(provider, reply, { env = {}, files = {}, signal = undefined } = {}) {
  const server = await startLoopback(reply);
  onTestFinished(server.close);
  const home = pointAgentsAt(server.url, files);
  for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
  const { engine } = makeBrain({
    ...daily("2026-03-02", FACT),
    "cellar.md": note({ title: "Cellar" }, "The cellar stays at eleven degrees."),
  });
  const report = await engine.run({ only: ["consolidate"], model: await provider.open({}), signal });
  return { home, engine, requests: server.requests, said: report.failures?.[0].message };
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe.each([claudeCode, codex])("$name", (provider) => {
  it("runs in an empty folder that is then removed, with no text of the brain among its arguments", async () => {
    const { requests } = await cycle(provider, nothing);
    const { args, cwd, files } = requests[0].body.started;
    expect(files).toEqual([]);
    expect(existsSync(dirname(cwd))).toBe(false);
    expect(args.join(" ")).not.toContain("hop press");
  });

  it("does not join the session of an agent that started Sleep Cycle", async () => {
    const outer = provider === codex ? "CODEX_THREAD_ID" : "CLAUDECODE";
    const { requests } = await cycle(provider, nothing, { env: { [outer]: "1", HTTPS_PROXY: "kept" } });
    expect(requests[0].body.started.env).not.toHaveProperty(outer);
    expect(requests[0].body.started.env.HTTPS_PROXY).toBe("kept");
  });

  it("lets the model read a note, and keeps a quotation with a dollar sign", async () => {
    const { engine, requests } = await cycle(provider, (request) => {
      if (!request.prompt.includes("<tool-result>"))
        return { answer: { toolCalls: [{ name: "search", input: { query: "cellar" } }] } };
      const source = /<source id="(.*?)"/.exec(request.prompt)[1];
      const claims = [claim(source, /The hop press.*FARM\./.exec(request.prompt)[0])];
      return { answer: { ...emptyAnswer(request), claims } };
    });
    expect(requests[0].system).toContain("- search: ");
    expect(requests[1].prompt).toMatch(/<tool-result>.*cellar\.md/s);
    expect((await engine.queue()).flatMap(({ claims }) => claims.map(({ text }) => text))).toEqual([FACT]);
  });

  it("ends the program, and not only its launcher, on a cancel", async () => {
    const controller = new AbortController();
    const hang = () => {
      controller.abort();
      return { hang: true };
    };
    const { requests } = await cycle(provider, hang, { signal: controller.signal });
    const { pid, cwd } = requests[0].body.started;
    await vi.waitUntil(() => !isRunning(pid) && !existsSync(dirname(cwd)), { timeout: 30_000 });
  });

  it("is not installed where only a relative folder of the PATH has it", async () => {
    const home = pointAgentsAt("unused");
    expect(await provider.isInstalled()).toBe(true);
    vi.stubEnv("PATH", relative(".", join(home, "bin")));
    expect(await provider.isInstalled()).toBe(false);
    const { said } = await cycle(provider, nothing, { env: { PATH: home } });
    expect(said).toMatch(/is not installed.*Install it from https:/);
  });

  it.each([
    { cause: /^[\w ]+ is not signed in.*login` in a terminal/, reply: { status: 401, message: "No sign-in" } },
    {
      cause: /^The usage limit of your .* plan.*reset/,
      reply: { status: 429, message: "", code: "usage_limit_reached" },
    },
    { cause: /^[\w ]+ is too old.*(update|latest)/, fault: "old" },
    { cause: /^[\w ]+ kept tools that were turned off/, fault: "tools" },
    { cause: /^[\w ]+ stopped without an answer.*settings file is damaged/, fault: "crash" },
  ])("says $cause, and leaves the source unread", async ({ cause, reply, fault = "" }) => {
    const { said, engine } = await cycle(provider, reply ? () => reply : nothing, { env: { STAND_IN: fault } });
    expect(said).toMatch(cause);
    expect(await engine.candidates()).toHaveLength(1);
  });
});

it("turns off each feature and MCP server that Codex lists", async () => {
  const { requests } = await cycle(codex, nothing);
  const { args, env } = requests[0].body.started;
  expect(args.filter((_, at) => args[at - 1] === "--disable")).toEqual(["shell_tool"]);
  expect(args).toContain('mcp_servers={"files"={enabled=false}}');
  expect(env.CODEX_HOME).toBeUndefined();
});

it.skipIf(process.platform === "win32")("gives Codex a home without its global instructions", async () => {
  let seen: object;
  const look = (request) => {
    const { CODEX_HOME } = request.body.started.env;
    seen = { link: readlinkSync(join(CODEX_HOME, "auth.json")), told: existsSync(join(CODEX_HOME, "AGENTS.md")) };
    return nothing(request);
  };
  const { home } = await cycle(codex, look, { files: { ".codex/AGENTS.md": "Rhyme.", ".codex/auth.json": "{}" } });
  expect(seen).toEqual({ link: join(home, ".codex/auth.json"), told: false });
  expect(existsSync(join(home, ".codex/auth.json"))).toBe(true);
});

it("runs an installed agent only when it is named", async () => {
  const server = await startLoopback(nothing);
  onTestFinished(server.close);
  pointAgentsAt(server.url);
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  const { root } = makeBrain(daily("2026-03-02", FACT));
  await cli(root, ["run", "--only", "consolidate"]);
  expect(server.requests).toEqual([]);
  await cli(root, ["run", "--only", "consolidate", "--provider", "claude-code", "--model", "opus"]);
  expect(server.requests[0].body.started.args).toContain("--model=opus");
});
