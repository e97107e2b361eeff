// Runs the tests of providers and rules on the real Claude Code and Codex. They get no account, a scratch home, an empty
// environment, and a network that has only loopback, for which this needs Linux. An argument picks tests by name.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fail, npm, root } from "./project.mjs";

const CLAUDE_CODE = "2.1.358";
const CODEX = "0.177.3";

if (process.platform !== "linux") fail("These tests need Linux, to keep the programs off the network.");

const cache = join(homedir(), `.cache/sleep-cycle/agents-${CLAUDE_CODE}-${CODEX}`);
const bin = join(cache, "bin");
if (!existsSync(join(bin, "codex"))) {
  const packages = [`@anthropic-ai/claude-code@${CLAUDE_CODE}`, `@openai/codex@${CODEX}`];
  if (!npm("install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund", ...packages))
    fail("The programs could not be installed.");
  const anthropic = join(cache, "node_modules/@anthropic-ai");
  const native = readdirSync(anthropic).find((name) => name.startsWith("claude-code-linux"));
  rmSync(bin, { recursive: true, force: true });
  mkdirSync(bin);
  symlinkSync(join(anthropic, native, "claude"), join(bin, "claude"));
  symlinkSync(join(cache, "node_modules/.bin/codex"), join(bin, "codex"));
}

const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "test/real/vitest.config.mjs"];
const chosen = ["contract", "real/agents", "real/rules", "--testNamePattern", process.argv[2] ?? "claude-code|codex"];
const offline = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const PATH = [bin, dirname(process.execPath), "/usr/bin", "/bin", "/usr/sbin", "/sbin"].join(":");
const { status, error } = spawnSync("unshare", [...offline, ...vitest, ...chosen], {
  cwd: root,
  env: { PATH, NO_COLOR: process.env.NO_COLOR, REAL_AGENTS: bin },
  stdio: "inherit",
});
if (error) fail(`unshare could not be run: ${error.message}`);
process.exitCode = status ?? 1;
