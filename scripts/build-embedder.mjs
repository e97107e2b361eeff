// Builds the program that runs the local model, with the two files of ONNX Runtime that it loads.
import { copyFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { resolve } = createRequire(import.meta.url);

/** Gives the program's path. */
export async function buildEmbedder(folder, plugins = []) {
  const outfile = join(folder, "embedder.js");
  await build({
    entryPoints: [fileURLToPath(new URL("../src/embedder/main.ts", import.meta.url))],
    outfile,
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // The runtime's ES module needs `import.meta`, which CommonJS lacks.
    alias: { "onnxruntime-web": resolve("onnxruntime-web") },
    plugins,
    logLevel: "warning",
  });
  mkdirSync(join(folder, "onnx"), { recursive: true });
  for (const name of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"])
    copyFileSync(resolve(`onnxruntime-web/${name}`), join(folder, "onnx", name));
  return outfile;
}
