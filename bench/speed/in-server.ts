/** Times requests to the language server, from sending each to having its answer. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { HealthReport } from "../../src/engine";
import { type Edition, withChanges } from "../../src/server/health-changes";
import { median } from "./processes";
import { type Server, startServer } from "./server";

const SAMPLES = 21;
/** The editor reports a save after this long with no other. */
const QUIET_MS = 200;

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** `root` is a scratch copy: this edits notes and accepts proposals. Gives one row for each measure. */
export async function inServer(root: string, scratch: string): Promise<string[][]> {
  const setup = { root, settings: { markedNotes: 200 }, trusted: true, diagnostics: true, codeLens: true };
  const server = await startServer(setup, scratch);
  return rowsOf(root, server).finally(server.stop);
}

async function rowsOf(root: string, { api }: Server): Promise<string[][]> {
  let held: Edition | undefined;
  const health = async (): Promise<HealthReport> => {
    held = withChanges(held, await api.health(held?.edition));
    return held.report;
  };
  const cold = await milliseconds(health);
  const row = (work: string, time: number, target: string): string[] => [
    work,
    `${time.toFixed(1)} ms`,
    `${((100 * time) / cold).toFixed(1)}% of a cold index`,
    target,
  ];
  const rows = [["Cold index", `${cold.toFixed(0)} ms`, "", ""]];

  const paths = Object.values((await health()).findings).flatMap((findings) => findings.map(({ path }) => path));
  const saves: number[] = [];
  for (const path of paths.slice(0, SAMPLES)) {
    await setTimeout(QUIET_MS);
    appendFileSync(join(root, path), "\nSee [[an unwritten page]].\n");
    saves.push(await milliseconds(() => api.filesChanged([path], true).then(health)));
  }
  if (saves.length > 0) rows.push(row("One saved note to health", median(saves), "under 2%"));

  await api.run({});
  const pending = await api.queue();
  const listings: number[] = [];
  while (listings.length < 5) listings.push(await milliseconds(() => api.queue()));
  rows.push(row(`Listing ${pending.length} pending`, median(listings), ""));
  const ids = pending.filter(({ kind }) => kind !== "question").map(({ id }) => id);
  const [shows, accepts]: [number[], number[]] = [[], []];
  for (const id of ids.splice(0, SAMPLES)) {
    shows.push(await milliseconds(() => api.show(id)));
    accepts.push(await milliseconds(() => api.accept([id])));
  }
  if (shows.length > 0)
    rows.push(
      row("Opening a diff", median(shows), "under 10%"),
      row("Accepting a proposal", median(accepts), "under 10%"),
    );
  const hundred = ids.slice(0, 100);
  if (hundred.length > 0)
    rows.push(
      row(
        `Accepting ${hundred.length} at once`,
        await milliseconds(() => api.accept(hundred)),
        "far below an index each",
      ),
    );
  return rows;
}
