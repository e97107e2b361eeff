// The package as a user gets it, outside the checkout. The VSIX is installed by the editor tests.
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { build, packVsix } from "../../scripts/project.mjs";
import { brainAt, exampleBrain, scratchFolder, TODAY } from "../support/brain";

const PROJECT = join(import.meta.dirname, "../..");
const run = (command: string, cwd: string, env = process.env) =>
  execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** The project's files as a fresh clone has them, with any uncommitted changes. */
function freshCopy() {
  const root = scratchFolder();
  const files = run("git ls-files -z --cached --others --exclude-standard", PROJECT).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(PROJECT, name))))
    cpSync(join(PROJECT, file), join(root, file));
  return root;
}

function installAndRunCycle(source: string, { global = false } = {}) {
  const folder = scratchFolder({ "package.json": "{}" });
  run(
    `npm install --no-audit --no-fund --prefer-offline ${global ? `--global --prefix "${folder}"` : ""} "${source}"`,
    folder,
  );
  const bin = global ? (process.platform === "win32" ? "." : "bin") : "node_modules/.bin";
  const home = scratchFolder();
  const bare = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home };
  const command = `"${join(folder, bin, "sleep-cycle")}" --now ${TODAY} --json`;
  const { root } = exampleBrain();
  expect(JSON.parse(run(`${command} run`, root, bare)).proposed).toBeGreaterThan(0);
  expect(JSON.parse(run(`${command} accept --all`, root, bare))[0].status).toBe("accepted");
  // Only SQLite itself can tell this, so it was packed and has loaded.
  const transcripts = scratchFolder({ "a.db": "SQLite format 3\0" });
  expect(run(`${command} run --only mine --transcripts "${transcripts}"`, root, bare)).toContain("database is damaged");
  return { command, bare };
}

test("the `npm pack` tarball runs a cycle, and the real model from its hub", () => {
  const destination = scratchFolder();
  run(`npm pack --pack-destination "${destination}"`, PROJECT);
  const { command, bare } = installAndRunCycle(join(destination, readdirSync(destination)[0]));

  const network = Object.entries(process.env).filter(([name]) =>
    /^(HF_ENDPOINT|NODE_EXTRA_CA_CERTS|\w+_proxy)$/i.test(name),
  );
  const answer = "The physician prescribed antibiotics on Monday.";
  const root = scratchFolder({ "a.md": `${answer}\n`, "b.md": "The fence needs two more coats of paint.\n" });
  const recalled = () => JSON.parse(run(`${command} recall "What medicine did my doctor give me?"`, root, bare));
  expect(recalled()).toEqual([]);
  run(`${command} meaning on`, root, { ...bare, ...Object.fromEntries(network) });
  expect(recalled()).toMatchObject([{ text: answer }]);
});

test("the VSIX stays under 10 MB", async () => {
  build();
  expect(statSync(await packVsix(join(scratchFolder(), "sleep-cycle.vsix"))).size).toBeLessThan(10_000_000);
});

test.for([{ global: false }, { global: true }])("an install from a git URL runs a cycle: %j", (how) => {
  const repository = brainAt(freshCopy());
  for (const args of [["init"], ["add", "."], ["commit", "-m", "All"]]) repository.git(args);
  installAndRunCycle(`git+${pathToFileURL(repository.root)}`, how);
});
