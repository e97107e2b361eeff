// Builds the command line for `npm install`, `npm pack` and an install from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, fail, npm, readJson, root } from "./project.mjs";

// npm prepares a git URL by running `npm install` in a clone, and passes `--global` on to that. So the clone gets no
// dependencies, and is itself linked where the package is about to be unpacked.
const { npm_config_global: global, npm_config_location: location, npm_config_global_prefix: prefix } = process.env;
if ((global === "true" || location === "global") && process.env._PACOTE_NO_PREPARE_ && prefix) {
  const { name } = readJson(join(root, "package.json"));
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (existsSync(place) && lstatSync(place).isSymbolicLink() && realpathSync(place) === realpathSync(root)) {
    rmSync(place);
    mkdirSync(place);
  }
}
if (!existsSync(join(root, "node_modules", "esbuild"))) {
  const flags = [
    "--global=false",
    "--location=project",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ];
  if (!npm("ci", ...flags)) fail("npm ci failed.");
}
build();
