// Runs the first cycle on the example brain in one new window after another, with the processors kept busy, and counts
// the groups of the Review Queue that are left without rows. Usage: npm run first-runs -- [RUNS] [--vsix FILE]
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { startCodeServer } from "./editor/code-server.mjs";
import { hasBrowserEditor } from "./editor/find.mjs";
import { build, fail, install, packVsix, root } from "./project.mjs";

/** How long a queue may take to fill before its empty groups count. */
const PATIENCE = 60_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { vsix: { type: "string" }, busy: { type: "string", default: String(availableParallelism()) } },
});
const runs = Number(positionals[0] ?? 50);
if (!(runs >= 1)) fail("Give the number of runs.");
if (!hasBrowserEditor()) fail("This needs code-server and Chromium.");
install();
if (!values.vsix) build();
const { launchBrowser, openWorkbench } = await import("./editor/workbench.mjs");

const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-"));
const vsix = values.vsix ? resolve(values.vsix) : await packVsix(join(scratch, "sleep-cycle.vsix"));
const server = await startCodeServer(join(scratch, "editor"), { extensions: [vsix] });
const browser = await launchBrowser();
const busy = Array.from({ length: Number(values.busy) }, () => new Worker("for (;;);", { eval: true }));
try {
  let failed = 0;
  for (let run = 1; run <= runs; run++) {
    const empty = await firstRun(join(scratch, `brain-${run}`));
    if (empty.length > 0) failed++;
    console.log(`Run ${run}: ${empty.length > 0 ? `no rows in ${empty.join("; ")}` : "every group has rows"}`);
  }
  console.log(
    `${failed} of ${runs} runs left a group empty. The logs say "No tree item with id" ${lostItems()} times.`,
  );
  process.exitCode = failed > 0 ? 1 : 0;
} finally {
  await Promise.all(busy.map((worker) => worker.terminate()));
  await browser.close();
  await server.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

/** The view is hidden until the cycle's end opens it, so the editor loads it just as the queue changes. */
async function firstRun(brain) {
  cpSync(join(root, "examples/brain"), brain, { recursive: true });
  const workbench = await openWorkbench(browser, server.url, brain, { viewport: { width: 1366, height: 2000 } });
  await workbench.ready();
  await workbench.runCycle();
  const deadline = Date.now() + PATIENCE;
  // It must be whole twice in a row, since a late redraw could still empty it.
  let empty = [];
  for (let wholeFor = 0; wholeFor < 2 && Date.now() < deadline; wholeFor = empty.length > 0 ? 0 : wholeFor + 1) {
    await workbench.page.waitForTimeout(3000);
    empty = await workbench.emptyGroups();
  }
  await workbench.close();
  return empty;
}

function lostItems() {
  const logs = join(scratch, "editor/data/logs");
  return readdirSync(logs, { recursive: true })
    .filter((name) => name.endsWith(".log"))
    .reduce((sum, name) => sum + readFileSync(join(logs, name), "utf8").split("No tree item with id").length - 1, 0);
}
