/**
 * The operations that proposals are made of. An operation says what is meant, and not which bytes to change, so it can
 * be rendered again after an edit. To add one, `define` it and add it to a list. All other code asks this table.
 */

import * as z from "zod";
import { folderOf, once } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { listingsOf } from "../../brain/listings";
import { indexFiles } from "../../brain/notes/layout";
import { claims } from "./claims";
import type { Definition, Effects } from "./definition";
import { enter, strike } from "./enter-strike";
import { FOLD_OPERATIONS } from "./fold";
import { instruct } from "./instruct";
import { KEY_OPERATIONS } from "./keys";
import { LINK_OPERATIONS } from "./links";
import { supersede } from "./supersede";
import { TEXT_OPERATIONS } from "./text";
import { transfer } from "./transfer";

const OPERATIONS = [
  ...TEXT_OPERATIONS,
  ...KEY_OPERATIONS,
  ...FOLD_OPERATIONS,
  ...LINK_OPERATIONS,
  claims,
  supersede,
  transfer,
  enter,
  strike,
  instruct,
];

type Schema = (typeof OPERATIONS)[number]["schema"];
export type Operation = z.infer<Schema>;
export const operationSchema = z.discriminatedUnion("op", OPERATIONS.map(({ schema }) => schema) as [Schema]);

const BY_NAME = Object.fromEntries(OPERATIONS.map((row) => [row.schema.shape.op.value, row]));

export function definitionOf({ op }: Operation): Definition<z.ZodType<Operation>> {
  return BY_NAME[op] as Definition<z.ZodType<Operation>>;
}

export function effectsOf(operation: Operation): Effects {
  return definitionOf(operation).effects(operation);
}

/** The keys under which any operation names a note. */
const PATH_KEYS = new Set(["path", "to", "from", "note", "consumer"]);

export function pathsNamedBy(operation: Operation): string[] {
  return Object.entries(operation).flatMap(([key, value]) => (PATH_KEYS.has(key) && value ? [String(value)] : []));
}

/** The same operation on other paths. */
export function withPaths(operation: Operation, pathFor: (path: string) => string): Operation {
  const named = Object.entries(operation).filter(([key, value]) => PATH_KEYS.has(key) && value);
  return { ...operation, ...Object.fromEntries(named.map(([key, value]) => [key, pathFor(String(value))])) };
}

/** Whether no note is left at its `path` afterwards. */
export function vacatesPath(operation: Operation): boolean {
  return ["path", "note"].includes(effectsOf(operation).removes);
}

/** Adds the operations that keep a layout's index true when these make, remove or correct a note. */
export function withIndexing(operations: readonly Operation[], brain: Snapshot): Operation[] {
  const index = brain.layout.index;
  if (!index || operations.some(({ op }) => op === "enter" || op === "strike")) return [...operations];
  const files = indexFiles(brain.layout);
  // A project's instruction files lie outside its memory, and are not listed there.
  const own = operations.filter(({ path }) => !files.includes(path) && path.startsWith(folderOf(index.path)));
  const made = own.flatMap((each) => effectsOf(each).creates ?? []);
  const gone = own.filter(vacatesPath).map(({ path }) => path);
  const relinks = operations.flatMap((each) => (each.op === "relink" && files.includes(each.path) ? [each] : []));
  const corrections = new Map(own.flatMap((each) => (each.op === "supersede" ? [[each.path, each.holds]] : [])));
  const grown = own.flatMap((each) => (each.op === "claims" && each.existing ? [each.path] : []));
  const listings = once(() => listingsOf(brain));
  const listingOf = (note: string): string => listings().get(note) ?? index.path;
  return [
    ...operations.filter((each) => !relinks.some((relink) => relink === each)),
    ...gone.flatMap((note) => files.map((path): Operation => ({ op: "strike", path, note }))),
    ...[...made.filter(({ note }) => !gone.includes(note)), ...relinks.map(({ to }) => ({ note: to }))].map(
      (each): Operation => ({ op: "enter", path: index.path, ...each }),
    ),
    ...[...corrections].map(([note, holds]): Operation => ({ op: "enter", path: listingOf(note), note, holds })),
    ...grown.map((note): Operation => ({ op: "enter", path: listingOf(note), note, onlyUpdate: true })),
  ];
}
