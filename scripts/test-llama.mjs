// Runs cycles through a real llama.cpp server: `npm run test:llama -- PROGRAM MODEL.gguf [TEST NAME]`.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fail, node } from "./project.mjs";

const [server, model, name = ""] = process.argv.slice(2);
const given = [server, model].map((path) => path && resolve(process.env.INIT_CWD ?? ".", path));
if (!given.every((path) => path && existsSync(path)))
  fail("Give the paths of llama-server and of a model: npm run test:llama -- PROGRAM MODEL.gguf");

[process.env.LLAMA_PROGRAM, process.env.LLAMA_MODEL] = given;
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/real/vitest.config.mjs"];
process.exitCode = node(...vitest, "real/llama", "--reporter=verbose", "--testNamePattern", name) ? 0 : 1;
