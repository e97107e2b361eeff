import { isObject, type Json } from "./json";
import { JsonPruner } from "./pruner";
import type { Chunks } from "./text";

/**
 * Calls `visit` with each object of a JSON or JSONL text, pruned to `fields`, and returns how many lines were damaged.
 * What has arrived of an unfinished last object is visited too, marked as not whole.
 */
export async function readRecords(
  chunks: Chunks,
  fields: ReadonlySet<string>,
  visit: (record: Json, whole: boolean) => void,
): Promise<number> {
  let damaged = 0;
  let pruner: JsonPruner | undefined;
  let inDamagedLine = false;
  let indented: boolean | undefined;

  function readPiece(piece: string): void {
    let rest = piece;
    while (rest && !inDamagedLine) {
      if (!pruner) {
        // A crash can leave NUL bytes before the next record.
        rest = rest.replace(/^[\s\0]+/, "");
        if (!rest) return;
        inDamagedLine = !rest.startsWith("{");
        if (inDamagedLine) return;
        pruner = new JsonPruner(fields);
      }
      rest = rest.slice(pruner.write(rest));
      if (!pruner.done) return;
      const record = pruner.value();
      pruner = undefined;
      if (isObject(record)) visit(record, true);
      else inDamagedLine = true;
    }
  }

  for await (const chunk of chunks) {
    if (indented === undefined && chunk.trim()) indented = /^\s*\{(?:[^\n]*[{[,])?[ \t\r]*\n\s*"/.test(chunk);
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0 && (inDamagedLine || (pruner && !indented))) {
        damaged++;
        pruner = undefined;
        inDamagedLine = false;
      }
      readPiece(piece);
    }
  }
  const unfinished = pruner?.value();
  if (isObject(unfinished)) visit(unfinished, false);
  return damaged + (pruner || inDamagedLine ? 1 : 0);
}

/** Like `readRecords`, for the objects of a JSON array. Returns false if the array is damaged or cut short. */
export async function readItems(
  chunks: Chunks,
  fields: ReadonlySet<string>,
  visit: (item: Json, whole: boolean) => void,
): Promise<boolean> {
  let pruner: JsonPruner | undefined;
  let isOpen = false;
  let isSound = true;
  for await (const chunk of chunks) {
    for (let rest = chunk; rest; ) {
      if (!pruner) {
        const between = /^[^{]*/.exec(rest)?.[0] ?? "";
        for (const bracket of between.match(/[[\]]/g) ?? []) isOpen = bracket === "[";
        rest = rest.slice(between.length);
        if (!rest) break;
        pruner = new JsonPruner(fields);
      }
      rest = rest.slice(pruner.write(rest));
      if (!pruner.done) break;
      const item = pruner.value();
      pruner = undefined;
      if (isObject(item)) visit(item, true);
      else isSound = false;
    }
  }
  const unfinished = pruner?.value();
  if (isObject(unfinished)) visit(unfinished, false);
  return isSound && !pruner && !isOpen;
}
