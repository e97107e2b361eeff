/**
 * Loads a command line together with the bytecode that `scripts/build.mjs` has made of it. Compiling it at each start
 * would add a tenth to a cycle. Bytecode suits only the Node that made it, and any other compiles as usual.
 */

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

/** The exports of a built file, whose text is one function of `require` and `module`. */
export function loadPrecompiled(file: string): unknown {
  const cachedData = existsSync(`${file}.bytecode`) ? readFileSync(`${file}.bytecode`) : undefined;
  const module = { exports: {} };
  new Script(readFileSync(file, "utf8"), { filename: file, cachedData }).runInThisContext()(
    createRequire(file),
    module,
  );
  return module.exports;
}
