import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildEmbedder } from "./build-embedder.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // SQLite's loader asks for its own address, which it does not need once it is given its WebAssembly.
  logOverride: { "empty-import-meta": "silent" },
};

/** The libraries that `src/base/libraries.ts` loads on demand. Each becomes a file of its own in `dist/`. */
const ON_DEMAND = [
  "chrono-node/en",
  "gray-matter",
  "iconv-lite",
  "js-yaml",
  "jschardet",
  "markdown-it",
  "moment",
  "moment/min/moment-with-locales",
  "yaml",
];
/** Copied into `dist/`, where `src/transcripts/input/sqlite.ts` finds it. */
const SQLITE = "@journeyapps/wa-sqlite/dist/wa-sqlite.wasm";
const fileOf = (library) => library.replaceAll("/", "-");

/** Points each `require` of one at that file. This also keeps gray-matter's own, older js-yaml out of the bundle. */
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
      kind === "require-call" ? { path: `${pathToDist}/${fileOf(path)}.js`, external: true } : undefined,
    );
  },
});
const { resolve } = createRequire(import.meta.url);
const libraries = Object.fromEntries(ON_DEMAND.map((name) => [fileOf(name), resolve(name)]));

/** Builds `dist/cli.js`, and in `dist/cli/` the three command lines that it chooses between. */
async function buildCommandLine() {
  const inPieces = {
    ...common,
    plugins: [onDemandFrom("..")],
    outdir: "dist/cli",
    // V8 checks every regular expression literal at start-up, and `\p{…}` makes that slow. These become `new RegExp`.
    supported: { "regexp-unicode-property-escapes": false },
    metafile: true,
  };
  const built = await Promise.all([
    // It needs all of its code, and Node starts one CommonJS file sooner than ES modules.
    build({ ...inPieces, entryPoints: ["src/cli/health-command.ts"], format: "cjs" }),
    // These load a piece of code only when they run it. Only ES modules can be split.
    build({
      ...inPieces,
      entryPoints: ["src/cli/recall-command.ts", "src/cli/commands.ts"],
      outExtension: { ".js": ".mjs" },
      format: "esm",
      splitting: true,
      banner: {
        js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
      },
    }),
  ]);
  const files = built.flatMap(({ metafile }) => Object.keys(metafile.outputs)).map((file) => basename(file));
  for (const name of readdirSync(join(root, "dist/cli")))
    if (!files.includes(name)) rmSync(join(root, "dist/cli", name));
  const builtAs = ({ path }) => `./cli/${files.find((name) => parse(name).name === basename(path))}`;
  await build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.js",
    format: "cjs",
    plugins: [
      {
        name: "command-lines",
        setup: (bundler) =>
          bundler.onResolve({ filter: /^\.\/[\w-]+$/ }, (one) => ({ path: builtAs(one), external: true })),
      },
    ],
  });
}

try {
  await build({
    ...common,
    entryPoints: { server: "src/server/main.ts", extension: "src/extension.ts", ...libraries },
    plugins: [onDemandFrom(".")],
    outdir: "dist",
    format: "cjs",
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
