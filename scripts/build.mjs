import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { buildEmbedder } from "./build-embedder.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  // Each `import()` becomes a `require`, which does without Node's loader of ES modules.
  supported: { "dynamic-import": false },
  logLevel: "warning",
  // SQLite's loader asks for its own address, which it does not need once it is given its WebAssembly.
  logOverride: { "empty-import-meta": "silent" },
};

/** The large libraries that `src/base/libraries.ts` or an `import()` loads on demand. Each becomes a file of its own in `dist/`. */
const ON_DEMAND = [
  "@anthropic-ai/sdk",
  "@secretlint/secretlint-rule-preset-recommend",
  "chrono-node/en",
  "gray-matter",
  "iconv-lite",
  "js-yaml",
  "jschardet",
  "markdown-it",
  "moment",
  "moment/min/moment-with-locales",
  "openai",
  "undici",
  "yaml",
];
/** Copied into `dist/`, where `src/transcripts/input/sqlite.ts` finds it. */
const SQLITE = "@journeyapps/wa-sqlite/dist/wa-sqlite.wasm";
const fileOf = (library) => library.replace("@", "").replaceAll("/", "-");

/** Points each use of one at that file. This also keeps gray-matter's own, older js-yaml out of the bundle. */
const onDemandFrom = (pathToDist) => ({
  name: "on-demand",
  setup(bundler) {
    // esbuild leaves the argument of `require.resolve` alone in an ES module.
    bundler.onLoad({ filter: /input[\\/]sqlite\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(SQLITE, `${pathToDist}/${basename(SQLITE)}`),
      loader: "ts",
    }));
    bundler.onResolve({ filter: /^\.\.?\/wa-sqlite\.wasm$/ }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: new RegExp(`^(${ON_DEMAND.join("|")})$`) }, ({ path, kind }) =>
      kind !== "entry-point" ? { path: `${pathToDist}/${fileOf(path)}.js`, external: true } : undefined,
    );
  },
});
const { resolve } = createRequire(import.meta.url);
const libraries = Object.fromEntries(ON_DEMAND.map((name) => [fileOf(name), resolve(name)]));

/** The bytecode of all of a file's functions. V8 would otherwise compile each one only at its first call. */
function bytecodeOf(file) {
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync(file, "utf8"));
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** Builds `dist/cli.js`, and in `dist/cli/` the three command lines that it chooses between, each with its bytecode. */
async function buildCommandLine() {
  const { metafile } = await build({
    ...common,
    entryPoints: ["health-command", "recall-command", "commands"].map((name) => `src/cli/${name}.ts`),
    plugins: [onDemandFrom("..")],
    outdir: "dist/cli",
    // V8 knows the source of its bytecode only by its length, so the name has to tell two builds apart.
    entryNames: "[name]-[hash]",
    banner: { js: "(function (require, module) {" },
    footer: { js: "})" },
    // V8 checks every regular expression literal at start-up, and `\p{…}` makes that slow. These become `new RegExp`.
    supported: { ...common.supported, "regexp-unicode-property-escapes": false },
    metafile: true,
  });
  const built = new Map(
    Object.entries(metafile.outputs).map(([file, { entryPoint }]) => [parse(entryPoint).name, basename(file)]),
  );
  const folder = join(root, "dist/cli");
  for (const name of readdirSync(folder))
    if (![...built.values()].some((file) => name.startsWith(file))) rmSync(join(folder, name));
  for (const name of built.values()) writeFileSync(join(folder, `${name}.bytecode`), bytecodeOf(join(folder, name)));

  const precompiled = {
    name: "precompiled",
    setup(bundler) {
      bundler.onLoad({ filter: /cli[\\/](?:\w+-command|commands)\.ts$/ }, ({ path }) => ({
        contents: `module.exports = require("./precompiled").loadPrecompiled(__dirname + "/cli/${built.get(parse(path).name)}");`,
      }));
    },
  };
  await build({ ...common, entryPoints: ["src/cli/main.ts"], outfile: "dist/cli.js", plugins: [precompiled] });
}

try {
  await build({
    ...common,
    entryPoints: { server: "src/server/main.ts", extension: "src/extension.ts", ...libraries },
    plugins: [onDemandFrom(".")],
    outdir: "dist",
    external: ["vscode"],
  });
  await buildEmbedder(join(root, "dist"), [onDemandFrom(".")]);
  await buildCommandLine();
  copyFileSync(resolve(SQLITE), join(root, "dist", basename(SQLITE)));
} catch (error) {
  // esbuild has already printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}
