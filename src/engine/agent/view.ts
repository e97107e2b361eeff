/** The brain without its private notes, in pages. */

import { Refusal } from "../../base/refusal";
import { clipped } from "../../base/wording";
import { isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import type { OpenBrain } from "../open/open-brain";
import type { Listed, Page, Paging } from "../types/agent";

export const DEFAULT_PAGE = 20;
export const LARGEST_PAGE = 50;
const LONGEST_TITLE = 200;

/** A private note gets the same refusal as a missing one. */
export function requiredNote(open: OpenBrain, name: string): Shared<Note> {
  const note = open.shared.named(name);
  if (note) return note;
  throw new Refusal(`There is no note "${name}". Use a path that a search gave you.`);
}

export async function listed(open: OpenBrain, note: Shared<Note>): Promise<Listed> {
  const { path, type, status } = note;
  const parent = open.shared.parentOf(path);
  return {
    path,
    // Redacted before it is cut: half a secret is not recognised.
    title: clipped(await redact(note.title), LONGEST_TITLE),
    type,
    ...(isWork(note) || type === "project" ? { status } : {}),
    ...(parent ? { parent: parent.path } : {}),
  };
}

export async function pageOf<From, Item>(
  all: readonly From[],
  { offset = 0, limit = DEFAULT_PAGE }: Paging = {},
  describe: (each: From) => Item | Promise<Item>,
): Promise<Page<Item>> {
  const end = offset + Math.min(limit, LARGEST_PAGE);
  const items = await Promise.all(all.slice(offset, end).map(describe));
  return { items, total: all.length, ...(end < all.length ? { nextOffset: end } : {}) };
}

/** Plain data with every string in it redacted. */
export async function redacted<Data>(data: Data): Promise<Data> {
  if (typeof data === "string") return (await redact(data)) as Data;
  if (Array.isArray(data)) return (await Promise.all(data.map(redacted))) as Data;
  if (data === null || typeof data !== "object") return data;
  const entries = Object.entries(data).map(async ([key, value]) => [key, await redacted(value)]);
  return Object.fromEntries(await Promise.all(entries));
}
