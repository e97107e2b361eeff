// Runs code-server on loopback, with all its state in one scratch folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { findCodeServer } from "./find.mjs";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  // A pinned copy of a parent row would cover the row itself in a short pane.
  "workbench.tree.enableStickyScroll": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
};

const PERSONAL =
  /^(ANTHROPIC_|CLAUDE_|GITHUB_|GIT_|OPENAI_|CODEX_|OPENCLAW_|AOPS_|ACA_|XDG_|VSCODE_|ELECTRON_|CODE_SERVER_|(HASHED_)?PASSWORD$|PORT$)/;

/** This process's environment without the developer's keys and folders. */
export function scratchEnvironment(home) {
  mkdirSync(home, { recursive: true });
  const kept = Object.entries(process.env).filter(([name]) => !PERSONAL.test(name));
  return { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home };
}

function writeJson(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value), { mode: 0o600 });
}

/**
 * Starts code-server with `extensions` (VSIX files) installed, and gives its `url` and `stop`.
 * Only tests go without a `password`. With `askForTrust`, folders open in Restricted Mode.
 */
export async function startCodeServer(folder, options = {}) {
  const { extensions = [], settings = {}, machineSettings = {}, password, askForTrust = false } = options;
  const program = findCodeServer();
  const config = join(folder, "config.yaml");
  writeJson(config, password ? { auth: "password", password } : { auth: "none" });
  writeJson(join(folder, "data/User/settings.json"), { ...QUIET, ...settings });
  writeJson(join(folder, "data/Machine/settings.json"), machineSettings);
  const env = {
    ...scratchEnvironment(join(folder, "home")),
    ...options.env,
    // Under any Node but its own, the workbench opens and no extension activates.
    PATH: dirname(program) + delimiter + (options.env?.PATH ?? process.env.PATH),
    EXTENSIONS_GALLERY: "{}",
  };
  const state = ["--config", config, "--user-data-dir", join(folder, "data"), "--extensions-dir", join(folder, "ext")];
  if (extensions.length > 0) {
    const installs = extensions.flatMap((vsix) => ["--install-extension", vsix]);
    await promisify(execFile)(program, [...state, ...installs], { env });
  }

  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  if (!askForTrust) flags.push("--disable-workspace-trust");
  // In a group of its own, so that its extension hosts and language servers stop with it.
  const server = spawn(program, [...state, ...flags, "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(server, "exit");
  const kill = () => {
    try {
      process.kill(-server.pid, "SIGKILL");
    } catch {
      // Already gone.
    }
  };
  process.on("exit", kill);

  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        output = (output + chunk).slice(-10_000);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output);
        if (address) resolve(address[1]);
      });
    }
    exited.then(() => reject(new Error(`code-server stopped:\n${output}`)), reject);
  });
  return {
    url,
    exited,
    async stop() {
      process.off("exit", kill);
      kill();
      await exited;
    },
  };
}
