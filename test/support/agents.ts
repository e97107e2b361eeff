// Puts `claude` and `codex` first on the PATH, so that no test finds the developer's own. They are stand-ins, unless
// `npm run test:agents` names the real programs.
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "./brain";

const REAL = process.env.REAL_AGENTS;

/** Gives the programs a new home that holds `files`, and has them call the server at `url`. Gives that home. */
export function pointAgentsAt(url: string, files: Record<string, string> = {}) {
  const server = `[model_providers.loopback]\nname = "loopback"\nbase_url = "${url}/v1"\nstream_max_retries = 1\n`;
  const config = `model_provider = "loopback"\n${files[".codex/config.toml"] ?? ""}\n${server}`;
  const home = scratchFolder({ ...files, ".codex/config.toml": config });
  const variables = {
    HOME: home,
    USERPROFILE: home,
    PATH: (REAL ?? standIns(join(home, "bin"))) + delimiter + process.env.PATH,
    ANTHROPIC_API_KEY: "key-for-the-loopback",
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

function standIns(folder: string) {
  mkdirSync(folder);
  for (const name of ["claude", "codex"]) {
    const command = `"${process.execPath}" "${join(import.meta.dirname, "stand-in-agent.mjs")}" ${name}`;
    // The shell stays, as npm's script does, so that ending only the first process would leave the program running.
    writeFileSync(join(folder, name), `#!/bin/sh\n${command} "$@"\nexit $?\n`);
    writeFileSync(join(folder, `${name}.cmd`), `@${command} %*\r\n`);
    chmodSync(join(folder, name), 0o755);
  }
  return folder;
}
