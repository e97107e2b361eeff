/** `npm run bench -- [FOLDER] [--large] [--no-foam]`: speed as ratios, taken side by side in one run. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { GENERATED_TODAY, generateBrain } from "./generate";
import { inServer } from "./in-server";
import { FLOOR, foamCli, type Measure, measure, medianOf } from "./processes";
import { measureRecall } from "./recall";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { large: { type: "boolean" }, "no-foam": { type: "boolean" } },
});
const [folder] = positionals;
const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-bench-"));
const now = folder ? new Date() : new Date(`${GENERATED_TODAY}T12:00:00`);
const cli = (...args: string[]): string[] => [resolve("dist/cli.js"), "--now", now.toISOString(), ...args];
const WORK: Readonly<Record<string, string[]>> = {
  floor: ["-e", FLOOR],
  health: cli("health"),
  cycle: cli("run", "--model", "none"),
};

/** Each round runs every command once, so that a busy moment weighs on all of them alike. */
function sideBySide(root: string, work: Readonly<Record<string, string[]>>, rounds: number): (name: string) => Measure {
  const taken = new Map<string, Measure[]>();
  for (let round = 0; round < rounds; round++) {
    for (const [name, args] of Object.entries(work)) {
      taken.set(name, [...(taken.get(name) ?? []), measure(args, root, scratch)]);
      rmSync(join(root, ".sleep-cycle", "local"), { recursive: true, force: true });
      rmSync(join(root, ".sleep-cycle", "cycles"), { recursive: true, force: true });
    }
  }
  return (name: string): Measure => medianOf(taken.get(name) ?? []);
}

function row(work: string, of: Measure, base: Measure, baseName: string, target: string): string[] {
  return [
    work,
    `${of.seconds.toFixed(2)} s, ${of.megabytes.toFixed(0)} MB`,
    `${(of.seconds / base.seconds).toFixed(1)} × ${baseName}`,
    target,
  ];
}

async function main(): Promise<void> {
  const root = join(scratch, "brain");
  if (folder) cpSync(resolve(process.env.INIT_CWD ?? ".", folder), root, { recursive: true });
  else generateBrain(root, 10_000);
  const hasFoam = !values["no-foam"];
  const of = sideBySide(root, hasFoam ? { ...WORK, foam: [foamCli(), "list", "orphans"] } : WORK, 5);
  const recall = measureRecall(root, scratch, cli, 9);
  const rows = [
    row("Floor: list and read", of("floor"), of("floor"), "floor", ""),
    row("`health`", of("health"), of("floor"), "floor", "4 × floor, 160 MB"),
    row("A cycle with no model", of("cycle"), of("floor"), "floor", "15 × floor"),
    ...(hasFoam ? [row("`foam list orphans`", of("foam"), of("health"), "`health`", "10 × `health` or more")] : []),
    row("`recall`, warm", recall.warm, recall.floor, "floor", "2 × floor, 200 MB"),
    row("`recall`, after an edit", recall.edited, recall.floor, "floor", "Right, 200 MB"),
    row("`recall`, making its index", recall.cold, recall.floor, "floor", ""),
    ...(await inServer(root, scratch)),
  ];
  if (values.large && !folder) {
    const large = join(scratch, "large");
    generateBrain(large, 100_000);
    const ofLarge = sideBySide(large, WORK, 3);
    rows.push(row("`health`, 100,000 notes", ofLarge("health"), of("health"), "at 10,000", "12 ×, 1.5 GB"));
    rows.push(row("A cycle, 100,000 notes", ofLarge("cycle"), of("cycle"), "at 10,000", "12 ×, 1.5 GB"));
    const { warm } = measureRecall(large, scratch, cli, 5);
    rows.push(row("`recall`, warm, 100,000 notes", warm, recall.warm, "at 10,000", "12 ×"));
  }
  console.log(
    `${folder ?? "10,000 generated notes"}; Node ${process.version}; ${cpus().length} × ${cpus()[0]?.model}\n`,
  );
  for (const cells of [["Work", "Measured", "Ratio", "Target"], ["-", "-", "-", "-"], ...rows])
    console.log(`| ${cells.join(" | ")} |`);
}

main().finally(() => rmSync(scratch, { recursive: true, force: true }));
