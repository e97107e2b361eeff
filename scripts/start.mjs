// Opens the extension on a scratch copy of the example brain, in the best editor at hand.
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCodeServer } from "./editor/code-server.mjs";
import { findCode, findCodeServer } from "./editor/find.mjs";
import { build, fail, install, node, packVsix, root } from "./project.mjs";

const NEXT = "Press F1 and choose “Run Sleep Cycle”. It needs no key.";

install();
build();
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sleep-cycle-")));
const brain = join(scratch, "brain");
cpSync(join(root, "examples/brain"), brain, { recursive: true, filter: (file) => !file.endsWith(".sleep-cycle") });
console.log(`A scratch copy of the example brain is in ${brain}`);

if (!inDesktop() && !(await inCodeServer())) inTerminal();

function inDesktop() {
  const code = findCode();
  if (!code) return false;
  const args = ["--new-window", "--disable-workspace-trust", `--extensionDevelopmentPath=${root}`, brain];
  // On Windows `code` is a batch file, which only a shell can start.
  const { status } =
    process.platform === "win32"
      ? spawnSync([code, ...args].map((word) => `"${word}"`).join(" "), { stdio: "inherit", shell: true })
      : spawnSync(code, args, { stdio: "inherit" });
  console.log(status === 0 ? `VS Code is opening. ${NEXT}` : "VS Code did not start.");
  return status === 0;
}

async function inCodeServer() {
  if (!findCodeServer()) return false;
  // code-server is stopped as this process exits, which a signal alone would not allow for.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  const password = randomBytes(12).toString("hex");
  try {
    const extensions = [await packVsix(join(scratch, "sleep-cycle.vsix"))];
    const server = await startCodeServer(join(scratch, "editor"), { extensions, password });
    console.log(`\nOpen      ${server.url}/?folder=${encodeURIComponent(brain)}\nPassword  ${password}`);
    console.log(`\n${NEXT} Ctrl+C stops the editor.`);
    await server.exited;
    return true;
  } catch (error) {
    console.log(`code-server did not start: ${error.message}`);
    return false;
  }
}

function inTerminal() {
  console.log("No VS Code or code-server is at hand, so the cycle runs here.\n");
  const cli = join(root, "dist/cli.js");
  if (!node(cli, "run", "--brain", brain, "--model", "none")) fail("The cycle failed.");
  const queue = JSON.parse(execFileSync(process.execPath, [cli, "queue", "--brain", brain, "--json"]));
  for (const { id } of queue) {
    console.log();
    if (!node(cli, "show", id, "--brain", brain)) fail(`Could not show ${id}.`);
  }
  console.log(`\nNo note has changed. To go on:\n  node dist/cli.js accept --all --brain "${brain}"`);
  console.log(`  node dist/cli.js undo --all --brain "${brain}"`);
}
