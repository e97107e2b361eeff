/** Times what the language server does, on an engine that lives on as the server's does. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { openEngine } from "../../src/engine";
import { median } from "./processes";

const SAMPLES = 21;

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** `root` is a scratch copy: this edits notes and accepts proposals. Gives one row for each measure. */
export async function inServer(root: string, now: Date): Promise<string[][]> {
  const engine = openEngine({ root, now: () => now, settings: { markedNotes: 200 } });
  const cold = await milliseconds(() => engine.health());
  const row = (work: string, time: number, target: string): string[] => [
    work,
    `${time.toFixed(1)} ms`,
    `${((100 * time) / cold).toFixed(1)}% of a cold index`,
    target,
  ];
  const rows = [["Cold index", `${cold.toFixed(0)} ms`, "", ""]];

  const paths = Object.values((await engine.health()).findings).flatMap((findings) => findings.map(({ path }) => path));
  const saves: number[] = [];
  for (const path of paths.slice(0, SAMPLES)) {
    appendFileSync(join(root, path), "\nSee [[an unwritten page]].\n");
    saves.push(await milliseconds(() => engine.filesChanged([path]).then(() => engine.health())));
  }
  if (saves.length > 0) rows.push(row("One saved note to health", median(saves), "under 2%"));

  await engine.run();
  const pending = await engine.queue();
  const listings: number[] = [];
  while (listings.length < 5) listings.push(await milliseconds(() => engine.queue()));
  rows.push(row(`Listing ${pending.length} pending`, median(listings), ""));
  const ids = pending.filter(({ kind }) => kind !== "question").map(({ id }) => id);
  const [shows, accepts]: [number[], number[]] = [[], []];
  for (const id of ids.splice(0, SAMPLES)) {
    shows.push(await milliseconds(() => engine.show(id)));
    accepts.push(await milliseconds(() => engine.accept([id])));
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
        await milliseconds(() => engine.accept(hundred)),
        "far below an index each",
      ),
    );
  return rows;
}
