import { fileURLToPath } from "node:url";
import { build } from "esbuild";

try {
  await build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: { cli: "src/cli/main.ts", server: "src/server/main.ts", extension: "src/extension.ts" },
    outdir: "dist",
    bundle: true,
    minify: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    external: ["vscode"],
    logLevel: "warning",
  });
} catch (error) {
  // esbuild has already printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}
