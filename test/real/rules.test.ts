// The real Claude Code and Codex are told one thing three times, and then load it by themselves.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { CODE } from "../rules/project";
import { pointAgentsAt } from "../support/agents";
import { makeBrain } from "../support/brain";
import { cli, cliPath } from "../support/cli";
import { startLoopback } from "../support/loopback";

if (!process.env.REAL_AGENTS) throw new Error("Run these tests with `npm run test:agents`.");

// The bundle goes into the home, so it is made before a test brings its own.
cliPath();

const RULE = "Never edit the quern's lock file by hand.";

/** One session, started as the makers' editor extensions start it. One that a script runs is not the person's. */
const AGENTS = {
  async claude(cwd: string, prompt: string) {
    const env = {
      ...process.env,
      CLAUDE_CODE_ENTRYPOINT: "claude-vscode",
      ANTHROPIC_AUTH_TOKEN: "token-for-the-loopback",
    };
    const program = spawn("claude", ["-p", prompt], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
    expect((await text(program.stdout)).trim()).toBe("Done.");
  },

  async codex(cwd: string, prompt: string) {
    const server = spawn("codex", ["app-server"], { cwd, stdio: ["pipe", "pipe", "ignore"] });
    const send = (method: string, params: object, id?: number) =>
      server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    send("initialize", { clientInfo: { name: "codex_vscode", version: "1" } }, 1);
    for await (const line of createInterface(server.stdout)) {
      const { id, result, error, method } = JSON.parse(line);
      expect(error).toBeUndefined();
      if (id === 1) [send("initialized", {}), send("thread/start", { cwd }, 2)];
      if (id === 2) send("turn/start", { threadId: result.thread.id, input: [{ type: "text", text: prompt }] }, 3);
      if (method === "turn/completed") server.stdin.end();
    }
  },
};

it.each([
  ["no instruction file", {}],
  ["only an AGENTS.md", { "AGENTS.md": "# Mill\n" }],
  ["only a CLAUDE.md", { "CLAUDE.md": "# Mill\n" }],
  ["both files", { "AGENTS.md": "# Mill\n", "CLAUDE.md": "# Mill\n" }],
  ["a CLAUDE.md that imports AGENTS.md", { "AGENTS.md": "# Mill\n", "CLAUDE.md": "@AGENTS.md\n" }],
])("claude-code and codex load a rule and a skill from their own sessions, with %s", async (_, files) => {
  const server = await startLoopback(() => ({ text: "Done." }));
  onTestFinished(server.close);
  const home = pointAgentsAt(server.url);
  const { root, git } = makeBrain({ ...CODE, ...files });
  git(["init", "-q"]);
  const steps = "Weigh the sacks, print the labels, then book the cart.";
  await AGENTS.claude(root, `Oil the wheel, and never edit the quern's lock file by hand.`);
  await AGENTS.codex(join(root, "lib"), `Rename the sieve. Please never edit the quern's lock file by hand!`);
  await AGENTS.claude(root, "never edit the quern's lock file by hand");
  for (const agent of [AGENTS.codex, AGENTS.claude, AGENTS.codex]) await agent(root, steps);

  // The loopback's key is for the agents, so the cycle has no model.
  const env = { HOME: home, ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" };
  const json = async (...args: string[]) => (await cli(root, [...args, "--json"], { env })).json;
  await json("sessions", "--yes");
  expect(await json("run")).toMatchObject({ model: null });
  const rules = (await json("queue")).filter(({ kind }) => kind === "rule");
  expect(rules.map(({ title }) => title).sort()).toEqual([
    `Rule: ${RULE} (3 sessions)`,
    expect.stringMatching(/^Skill /),
  ]);
  await json("accept", ...rules.map(({ id }) => id));

  for (const agent of Object.values(AGENTS)) {
    server.requests.length = 0;
    await agent(root, "Sweep the loft.");
    const request = JSON.stringify(
      server.requests.findLast(({ body }) => JSON.stringify(body).includes("Sweep"))?.body,
    );
    expect(request.split(RULE)).toHaveLength(2);
    expect(request).toContain("weigh-sacks-and-book-cart");
  }
});
