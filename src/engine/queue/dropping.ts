/** Taking parts out of a pending group, and putting them back. Callers hold the write lock. */

import { Refusal } from "../../base";
import { withParts } from "../../review/groups";
import { filesOf, type Part, type Proposal } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import type { Preview } from "../types/engine";
import { StoredQueue } from "./stored-queue";

/** A name is a part's key, its number from 1, or the path of a note, which stands for every part on that note. */
export function dropParts(open: OpenBrain, id: string, names: readonly string[]): Preview {
  const queue = new StoredQueue(open);
  const group = queue.findFresh(id);
  const named = partsNamed(group, names);
  const parts = (group.parts ?? []).map((part) => (named.has(part) ? { ...part, dropped: true } : part));
  if (parts.every(({ dropped }) => dropped))
    throw new Refusal("That would leave nothing. Reject the proposal instead.");
  return revised(group, parts, queue);
}

/** With no names, it puts back all that were dropped. */
export function restoreParts(open: OpenBrain, id: string, names: readonly string[] = []): Preview {
  const queue = new StoredQueue(open);
  const group = queue.findFresh(id);
  const named = names.length > 0 ? partsNamed(group, names) : new Set(group.parts);
  if (![...named].some(({ dropped }) => dropped))
    throw new Refusal(`${names.length > 0 ? "That has not" : "Nothing has"} been dropped from ${group.id}.`);
  const parts = (group.parts ?? []).map((part) => (named.has(part) ? { ...part, dropped: undefined } : part));
  return revised(group, parts, queue);
}

function revised(group: Proposal, parts: readonly Part[], queue: StoredQueue): Preview {
  const changed = withParts(
    group,
    parts.map((part) => ({ ...part, outdated: undefined })),
  );
  queue.save(changed);
  return queue.preview(changed);
}

function partsNamed({ id, parts = [] }: Proposal, names: readonly string[]): Set<Part> {
  const named = names.flatMap((name) => {
    const path = name.replaceAll("\\", "/").replace(/^\.\//, "").normalize();
    const isIn = (paths: readonly string[]): boolean => paths.some((each) => each.normalize() === path);
    const found = [
      parts.filter(({ key }, at) => key === name || String(at + 1) === name),
      parts.filter(({ targets }) => isIn(targets)),
      parts.filter((part) => isIn(filesOf(part))),
    ].find(({ length }) => length > 0);
    if (!found) throw new Refusal(`${id} has no part ${name}.`);
    return found;
  });
  return new Set(named);
}
