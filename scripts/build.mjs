import { existsSync } from "node:fs";
import { build } from "esbuild";

/** Output name to entry point. */
const bundles = { cli: "src/cli/main.ts", server: "src/server/main.ts", extension: "src/extension.ts" };

await build({
  entryPoints: Object.fromEntries(Object.entries(bundles).filter(([, entry]) => existsSync(entry))),
  outdir: "dist",
  bundle: true,
  minify: true,
  keepNames: false,
  platform: "node",
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  logLevel: "warning",
});
