import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { Boundary } from "../../src/review/state/boundary";
import { scratchFolder } from "../support/brain";

const FLICKER = `
const fs = require("node:fs");
const { workerData, parentPort } = require("node:worker_threads");
parentPort.postMessage("started");
for (;;) try { fs.writeFileSync(workerData, ""); fs.rmSync(workerData); } catch {}`;

// Windows refuses a look at a file that is being deleted.
test.skipIf(process.platform === "win32")("a lock that comes and goes is not taken for a dangling link", async () => {
  const root = scratchFolder({ ".sleep-cycle/local/keep": "" });
  const path = ".sleep-cycle/local/write.lock";
  const other = new Worker(FLICKER, { eval: true, workerData: join(root, path) });
  onTestFinished(async () => void (await other.terminate()));
  await once(other, "message");
  const boundary = new Boundary(root, []);
  const files = new Set(Array.from({ length: 3000 }, () => boundary.state(path)));
  expect([...files]).toEqual([join(root, path)]);
});
