// The command line as a real process, bundled once for each test file that uses it.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { TODAY } from "./brain";

let bundle: string | undefined;

export function cliPath() {
  if (bundle) return bundle;
  // The scratch home is removed with the test file.
  bundle = join(process.env.HOME, "sleep-cycle-cli.cjs");
  const entry = join(import.meta.dirname, "../../src/cli/main.ts");
  buildSync({
    entryPoints: [entry],
    outfile: bundle,
    bundle: true,
    platform: "node",
    format: "cjs",
    logLevel: "error",
  });
  return bundle;
}

/** Runs `sleep-cycle --brain ROOT --now TODAY …`. `json` is its standard output, parsed. */
export function cli(root: string, args: string[], { env = {}, input = "", nodeArgs = [] } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, cliPath(), "--brain", root, "--now", TODAY, ...args], {
    env: { ...process.env, ...env },
  });
  const [out, err]: Buffer[][] = [[], []];
  child.stdout.on("data", (chunk) => out.push(chunk));
  child.stderr.on("data", (chunk) => err.push(chunk));
  child.stdin.on("error", () => {}).end(input);
  return new Promise<{ code: number | null; stdout: string; stderr: string; readonly json }>((resolve) =>
    child.on("close", (code) => {
      const [stdout, stderr] = [out, err].map((chunks) => Buffer.concat(chunks).toString());
      resolve({
        code,
        stdout,
        stderr,
        get json() {
          return JSON.parse(stdout);
        },
      });
    }),
  );
}
