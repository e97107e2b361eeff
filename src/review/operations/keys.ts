/** The operations on a note's frontmatter or page properties. */

import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { Conflict, orConflict } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { listOf } from "../../markdown";
import { define, type Effects, notePath } from "./definition";
import { changeList, setField, valuesAt } from "./field-edit";

const texts = z.array(z.string());
const value = z.union([z.string(), z.number(), z.boolean(), texts]).nullable();

/** A null `value` removes the key. `was` is what the key held when proposed, and any other value is a conflict. */
const set = define({
  schema: z.object({ op: z.literal("set"), path: notePath, key: z.string(), value, was: texts }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  // The key is checked with its value, since it may name that as a secret.
  texts: ({ key, value }): string[] => (value === null ? [] : [String(value), `${key}: ${value}`]),
  render: ({ path, key, value, was }, files): void =>
    files.edit(path, (note) => {
      const values = valuesAt(note, key);
      if (isDeepStrictEqual(values, listOf(value))) return note.text;
      checkKeptInHeader(path, key, files.brain);
      if (isDeepStrictEqual(values, was)) return setField(note, key, value);
      throw new Conflict(`"${key}" in ${path} has changed from ${worded(was)} to ${worded(values)}`);
    }),
});

/** Adds to a list and takes from it, whatever else it holds by then. */
const list = define({
  schema: z.object({ op: z.literal("list"), path: notePath, key: z.string(), add: texts, remove: texts }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: ({ key, add }): string[] => add.map((item) => `${key}: ${item}`),
  render({ path, key, add, remove }, files): void {
    // A note that is gone has nothing left to take away.
    if (add.length === 0 && files.open(path).after === undefined) return;
    files.edit(path, (note) => changeList(note, key, add, remove));
  },
});

/** Marks a source as consolidated. One that cannot be marked is passed over: the cycle's record says it was read. */
const stamp = define({
  schema: z.object({ op: z.literal("stamp"), path: notePath, date: z.string() }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: ({ date }): string[] => [date],
  render({ path, date }, files): void {
    const { before } = files.open(path);
    if (!before || files.obstacleIn(before)) return;
    const { layout } = files.brain;
    const { state, fields } = layout.readHeader(files.textOf(path));
    const canTake = state === "valid" || (state === "none" && layout.stampsEverySource);
    if (canTake && !isStamped(fields.consolidated))
      orConflict(() => files.edit(path, (note) => setField(note, "consolidated", date)));
  },
});

export const KEY_OPERATIONS = [set, list, stamp];

/** A key would contradict a status or a parent that a task keeps elsewhere, and the task's own tool would not see it. */
function checkKeptInHeader(path: string, key: string, { notes, layout }: Snapshot): void {
  const { status, parent } = notes.get(path)?.outside ?? {};
  if (key === "status" && status !== undefined)
    throw new Conflict(`${path} has its status in its body, which is never edited. Change it there`);
  if (key === layout.keys.parent && parent)
    throw new Conflict(`${path} is given its parent by its ${parent}. Change it there`);
}

export function isStamped(value: unknown): boolean {
  return listOf(value).some((word) => !/^(false|no)$/i.test(word));
}

function worded(values: readonly string[]): string {
  return values.length === 0 ? "nothing" : `"${values.join(", ")}"`;
}
