/** The notes that a failed commit left out, so that the next one takes them and does not mistake them for the user's work. */
import * as z from "zod";
import { attempt, hashOf } from "../../base";
import type { OpenBrain } from "../open/open-brain";

const FILE = "local/left-out.json";
/** By path, the hash of the text that was to be committed. It is empty for a file that was removed. */
const schema = z.object({ files: z.record(z.string(), z.string()) });

/** Those that are still as Sleep Cycle wrote them. */
export function leftOut(open: OpenBrain): string[] {
  const files = Object.entries(open.state.read(FILE, schema)?.files ?? {});
  return files.flatMap(([path, mark]) => (markOf(open, path) === mark ? [path] : []));
}

/** Runs `commit`, and remembers its notes unless it succeeds. They are noted first, in case the process dies. */
export function rememberingOnFailure(open: OpenBrain, notes: readonly string[], commit: () => void): void {
  const files = Object.fromEntries(notes.map((path) => [path, markOf(open, path)]));
  if (notes.length > 0) open.state.write(FILE, { files });
  commit();
  open.state.remove(FILE);
}

function markOf(open: OpenBrain, path: string): string {
  const text = attempt(() => open.read(path))?.text;
  return text === undefined ? "" : hashOf(text);
}
