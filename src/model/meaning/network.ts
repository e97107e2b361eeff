/** Runs the local model in WebAssembly, on one thread. Only the embedder's own program may import this file. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { unitVector } from "./embedder";
import { MODEL_FILES } from "./local-model";

/** Models of this kind are trained on texts of this length, and time grows with it. */
const MOST_TOKENS = 128;
const MOST_CHARACTERS = 2000;

export type Network = (text: string) => Promise<Float32Array>;

/** `runtime` is the folder that has ONNX Runtime's WebAssembly. */
export async function loadNetwork(folder: string, runtime: string): Promise<Network> {
  const address = (ending: string): string => pathToFileURL(join(runtime, `ort-wasm-simd-threaded.${ending}`)).href;
  env.wasm.wasmPaths = { mjs: address("mjs"), wasm: address("wasm") };
  env.wasm.numThreads = 1;
  env.logLevel = "fatal";
  const json = (name: string): object => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const tokenizer = new Tokenizer(json(MODEL_FILES.tokenizer), json(MODEL_FILES.tokenizerSettings));
  // Optimising the graph doubles the time to the first vector.
  const session = await InferenceSession.create(readFileSync(join(folder, MODEL_FILES.network)), {
    graphOptimizationLevel: "disabled",
    logSeverityLevel: 4,
  });

  // A quantised model scales by its whole batch, so only a text that runs alone always gets the same vector.
  return async (whole: string): Promise<Float32Array> => {
    const text = whole.slice(0, MOST_CHARACTERS);
    const all = isReadable(text, tokenizer) ? tokenizer.encode(text).ids : [];
    const isBlank = all.length === 0;
    const ids = isBlank ? [0] : all.toSpliced(MOST_TOKENS - 1, all.length - MOST_TOKENS);
    const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
    const feeds = Object.entries(inputs)
      .filter(([name]) => session.inputNames.includes(name))
      .map(([name, values]) => [name, new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length])]);
    const [output] = Object.values(await session.run(Object.fromEntries(feeds)));
    if (output?.type !== "float32" || output.dims[1] !== ids.length || output.dims.length !== 3)
      throw new Error("it does not give a vector for each token");
    const sum = new Float32Array(output.size / ids.length);
    if (isBlank) return sum;
    for (const [at, value] of (output.data as Float32Array).entries()) (sum[at % sum.length] as number) += value;
    return unitVector(sum);
  };
}

/** A model has no words for a script that it was not trained on. All texts in that script would look alike to it. */
function isReadable(text: string, tokenizer: Tokenizer): boolean {
  const letters = text.replace(/\P{L}/gu, "");
  const foreign = text.replace(/\P{L}|\p{Script=Latin}/gu, " ");
  const foreignLetters = foreign.replaceAll(" ", "").length;
  if (2 * foreignLetters <= letters.length) return letters !== "";
  const pieces = tokenizer.tokenize(foreign).map((token) => token.replace(/\P{L}|\p{Script=Latin}/gu, ""));
  return pieces.some((piece) => piece.length > 1);
}
