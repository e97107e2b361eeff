import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // gray-matter is given our YAML engine, so its own older copy would be loaded for nothing.
  alias: { "js-yaml": fileURLToPath(import.meta.resolve("js-yaml")) },
};

try {
  await build({
    ...common,
    entryPoints: { server: "src/server/main.ts", extension: "src/extension.ts" },
    outdir: "dist",
    format: "cjs",
    external: ["vscode"],
  });
  // In pieces, so that a command loads only the code that it runs. Only ES modules can be split.
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outdir: "dist/cli",
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    metafile: true,
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
  const pieces = join(root, "dist/cli");
  for (const name of readdirSync(pieces)) {
    if (!(`dist/cli/${name}` in metafile.outputs)) rmSync(join(pieces, name));
  }
  writeFileSync(join(root, "dist/cli.js"), '#!/usr/bin/env node\nimport("./cli/main.mjs");\n', { mode: 0o755 });
} catch (error) {
  // esbuild has already printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}
