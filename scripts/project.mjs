// What every script needs before any dependency is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Runs Node in the project's folder, on this terminal. Gives whether it succeeded. */
export function node(...args) {
  return spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status === 0;
}

/** Runs npm in the project's folder. On Windows it is a batch file, which only a shell can start. */
export function npm(...args) {
  if (process.env.npm_execpath?.endsWith("npm-cli.js")) return node(process.env.npm_execpath, ...args);
  return spawnSync(["npm", ...args].join(" "), { cwd: root, stdio: "inherit", shell: true }).status === 0;
}

/** Runs `npm ci` unless every dependency is there at its locked version. */
export function install() {
  const { dependencies, devDependencies } = readJson(join(root, "package.json"));
  const { packages } = readJson(join(root, "package-lock.json"));
  const current = Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const manifest = join(root, "node_modules", name, "package.json");
    return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`]?.version;
  });
  if (current) return;
  console.log("Installing dependencies…");
  if (!npm("ci", "--include=dev", "--no-audit", "--no-fund")) fail("npm ci failed.");
}

export function build() {
  if (!node("scripts/build.mjs")) fail("The build failed.");
}

/** Packs what is built. The bundles hold every dependency. */
export async function packVsix(packagePath) {
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
