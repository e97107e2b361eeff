// Runs a TypeScript script on any supported Node: node scripts/run-ts.mjs FILE.ts ARGS…
// The bundle is CommonJS like the product's, so a script has no top-level await.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [script, ...args] = process.argv.slice(2);
if (!script) {
  console.error("Usage: node scripts/run-ts.mjs FILE.ts ARGS…");
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "sleep-cycle-script-"));
const outfile = join(folder, "script.cjs");
try {
  await build({
    entryPoints: [resolve(script)],
    outfile,
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    nodePaths: [fileURLToPath(new URL("../node_modules", import.meta.url))],
    logLevel: "warning",
  });
  // Ctrl+C reaches the script too; outliving it lets the bundle be removed.
  process.on("SIGINT", () => {});
  process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: "inherit" }).status ?? 1;
} catch (error) {
  // esbuild has already printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
