/** Runs and measures whole processes. */
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export interface Measure {
  readonly seconds: number;
  readonly megabytes: number;
}

const FOAM_VERSION = "0.46.0";

/** Lists and reads the notes, and nothing else. */
export const FLOOR = `
const fs = require("node:fs");
(function read(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    if (entry.name.startsWith(".")) continue;
    const file = folder + "/" + entry.name;
    if (entry.isDirectory()) read(file);
    else if (file.endsWith(".md")) fs.readFileSync(file, "utf8");
  }
})(process.cwd());`;

/** Runs Node in `folder`, with `scratch` as its home and no inherited key. */
export function measure(
  args: readonly string[],
  folder: string,
  scratch: string,
): Measure & { readonly processorSeconds: number; readonly output: string } {
  const [probe, peak] = [join(scratch, "probe.cjs"), join(scratch, "peak")];
  writeFileSync(
    probe,
    `process.on("exit", () => require("node:fs").writeFileSync(${JSON.stringify(peak)}, JSON.stringify(process.resourceUsage())));`,
  );
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--require", probe, ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: scratch, USERPROFILE: scratch, FOAM_TELEMETRY: "0" },
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: Number.POSITIVE_INFINITY,
    encoding: "utf8",
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ").slice(0, 200)} failed: ${stderr}`);
  const usage = JSON.parse(readFileSync(peak, "utf8")) as NodeJS.ResourceUsage;
  return {
    seconds,
    megabytes: usage.maxRSS / 1024,
    processorSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    output: stdout,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function medianOf(measures: readonly Measure[]): Measure {
  return {
    seconds: median(measures.map(({ seconds }) => seconds)),
    megabytes: median(measures.map(({ megabytes }) => megabytes)),
  };
}

/** Foam's command line, installed once beside the project's other tools. */
export function foamCli(): string {
  const prefix = join(homedir(), ".cache", "sleep-cycle", `foam-${FOAM_VERSION}`);
  const home = join(prefix, "node_modules", "foam-cli");
  if (!existsSync(home)) {
    mkdirSync(prefix, { recursive: true });
    execSync(`npm install --prefix . --ignore-scripts --silent foam-cli@${FOAM_VERSION}`, {
      cwd: prefix,
      stdio: "inherit",
    });
  }
  const { bin } = JSON.parse(readFileSync(join(home, "package.json"), "utf8")) as { bin: Record<string, string> };
  return join(home, Object.values(bin)[0] ?? "");
}
