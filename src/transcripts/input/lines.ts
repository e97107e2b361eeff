import { CLIPPED, MAX_TEXT } from "./pruner";
import type { Chunks } from "./text";

/** Calls `visit` with each line, whichever way lines end. */
export async function readLines(chunks: Chunks, visit: (line: string) => void): Promise<void> {
  let line = "";
  let afterReturn = false;
  const end = (): void => visit(line.length > MAX_TEXT ? line.slice(0, MAX_TEXT) + CLIPPED : line);
  for await (const chunk of chunks) {
    const pieces = (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).split(/\r\n?|\n/);
    afterReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) {
        end();
        line = "";
      }
      if (line.length <= MAX_TEXT) line += piece;
    }
  }
  if (line) end();
}
