/**
 * A year of nightly cycles with no model, for an owner who reviews and for one who never does.
 * Usage: npm run bench:year -- [reviews|never]…
 */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addDays } from "../../src/base/dates";
import { type Engine, openEngine } from "../../src/engine";
import { GENERATED_TODAY, generateBrain } from "./generate";

const NOTES = 200;
const MEASURED_DAYS = [30, 365];
const RUNS = 3;
const SUBJECTS = "boiler roof orchard cellar fence pantry chimney well barn greenhouse gutter hedge".split(" ");
const JOBS = "inspect insure repaint measure photograph drain lock air weigh label sweep".split(" ");
/** Has a process report its processor time, which other work on the machine changes less than the time on the clock. */
const REPORT =
  'data:text/javascript,process.on("exit",()=>{const u=process.cpuUsage();console.error(u.user+u.system)})';

/** Each day has a daily note with one decision in it. */
function writeDay(root: string, day: number, date: string): void {
  const [subject, job] = [SUBJECTS[day % SUBJECTS.length], JOBS[day % JOBS.length]];
  const decision = `- Decision: we ${job} the ${subject} every ${day + 1} days, because it failed check ${day}.`;
  writeFileSync(
    join(root, "daily", `${date.replaceAll("-", "")}-daily.md`),
    `A quiet day at the [[${subject}]].\n\n${decision}\n`,
  );
}

/** Rejects the questions and what is outdated, and all else on every fourth day. Accepts the rest. */
async function review(engine: Engine, day: number): Promise<void> {
  if (day % 4 !== 0) await engine.accept("all");
  const left = (await engine.queue()).map(({ id }) => id);
  if (left.length > 0) await engine.reject(left, "trivial");
}

/** The least processor time of a command, in milliseconds, each time on a fresh copy of the brain. */
function costOf(root: string, command: string, date: string): number {
  const times = Array.from({ length: RUNS }, () => {
    const copy = `${root}-copy`;
    cpSync(root, copy, { recursive: true, preserveTimestamps: true });
    const args = ["--import", REPORT, "dist/cli.js", command, "--brain", copy, "--now", date, "--json"];
    const { status, stderr } = spawnSync(process.execPath, args, {
      encoding: "utf8",
      env: { PATH: process.env.PATH },
      maxBuffer: 1 << 28,
    });
    rmSync(copy, { recursive: true });
    if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
    return Number(stderr.trim().split("\n").at(-1)) / 1000;
  });
  return Math.round(Math.min(...times));
}

function countFiles(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length;
}

async function live(owner: string): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "sleep-cycle-year-"));
  const state = join(root, ".sleep-cycle");
  try {
    generateBrain(root, NOTES);
    for (let day = 1; day <= Math.max(...MEASURED_DAYS); day++) {
      const date = addDays(GENERATED_TODAY, day);
      const engine = openEngine({ root, now: () => new Date(`${date}T23:00:00`) });
      writeDay(root, day, date);
      await engine.run();
      if (owner === "reviews") await review(engine, day);
      if (!MEASURED_DAYS.includes(day)) continue;
      const [all, local] = [countFiles(state), countFiles(join(state, "local"))];
      const [pending, decisions] = [(await engine.queue()).length, (await engine.history()).length];
      const [cycle, queue] = ["run", "queue"].map((command) => costOf(root, command, addDays(date, 1)));
      const notes = countFiles(root) - all;
      console.log(
        JSON.stringify({ owner, day, notes, stateFiles: all, forGit: all - local, pending, decisions, cycle, queue }),
      );
    }
  } finally {
    rmSync(root, { recursive: true });
  }
}

async function main(owners: readonly string[]): Promise<void> {
  for (const owner of owners.length > 0 ? owners : ["reviews", "never"]) await live(owner);
}

void main(process.argv.slice(2));
