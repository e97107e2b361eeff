/** Reads many files in order, while a second thread fetches those that come next. The main thread never waits for it. */
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Decoded, decode, readNoteFile } from "../base";

/** With fewer files, the main thread is done before a second one has started. */
const FEWEST_FILES = 3000;
const SLOTS = 256;
const SLOT_BYTES = 32 * 1024;

/** Memory that both threads see. File number `n` goes into slot `n % SLOTS`. */
interface Ring {
  readonly root: string;
  readonly paths: string;
  readonly bytes: Uint8Array;
  readonly lengths: Int32Array;
  /** For each slot, the number of the file that it holds. */
  readonly holders: Int32Array;
  /** The number of the file that the main thread is at. */
  readonly position: Int32Array;
}

export function readEach(
  root: string,
  paths: readonly string[],
  take: (path: string, file: Decoded | undefined) => void,
): void {
  const ring = paths.length >= FEWEST_FILES && availableParallelism() > 1 ? start(root, paths) : undefined;
  const bytes = ring && Buffer.from(ring.bytes.buffer);
  try {
    paths.forEach((path, number) => {
      const slot = number % SLOTS;
      if (ring) Atomics.store(ring.position, 0, number);
      const from = slot * SLOT_BYTES;
      const isFetched = ring && bytes && Atomics.load(ring.holders, slot) === number;
      take(
        path,
        isFetched ? decode(bytes, from, from + (ring.lengths[slot] as number)) : readNoteFile(`${root}/${path}`),
      );
    });
  } finally {
    if (ring) Atomics.store(ring.position, 0, paths.length);
  }
}

function start(root: string, paths: readonly string[]): Ring {
  const integers = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));
  const ring: Ring = {
    root,
    paths: paths.join("\0"),
    bytes: new Uint8Array(new SharedArrayBuffer(SLOTS * SLOT_BYTES)),
    lengths: integers(SLOTS),
    holders: integers(SLOTS).fill(-1),
    position: integers(1),
  };
  const source = `(${fetchAhead})(require("node:fs"), require("node:worker_threads").workerData)`;
  // If it fails, the main thread reads every file, and reports what is wrong.
  new Worker(source, { eval: true, workerData: ring, execArgv: [], stdout: true, stderr: true })
    .on("error", () => undefined)
    .unref();
  return ring;
}

/** Runs in the second thread, so it may use nothing from outside itself. It skips a file that does not fit a slot. */
function fetchAhead(fs: typeof import("node:fs"), ring: Ring): void {
  const { bytes, lengths, holders, position } = ring;
  const paths = ring.paths.split("\0");
  const size = bytes.length / holders.length;
  for (let number = 0; ; number++) {
    let at = Atomics.load(position, 0);
    for (; number >= at + holders.length; at = Atomics.load(position, 0)) Atomics.wait(position, 0, at, 1);
    number = Math.max(number, at + 8);
    if (number >= paths.length) return;
    const slot = number % holders.length;
    try {
      const descriptor = fs.openSync(`${ring.root}/${paths[number]}`, "r");
      try {
        lengths[slot] = fs.readSync(descriptor, bytes, slot * size, size, 0);
      } finally {
        fs.closeSync(descriptor);
      }
      if (lengths[slot] < size) Atomics.store(holders, slot, number);
    } catch {}
  }
}
