/** Which items of the queue belong together. */
import type { QueueItem } from "../engine/types/engine";
import type { Kind } from "../review/proposal";

export type Group = Kind | "workflow";

export const GROUPS: Readonly<Record<Group, { readonly label: string; readonly icon: string }>> = {
  note: { label: "Knowledge notes", icon: "lightbulb" },
  synthesis: { label: "Syntheses", icon: "combine" },
  map: { label: "Maps of content", icon: "map" },
  merge: { label: "Merges", icon: "git-merge" },
  reparent: { label: "Reparents", icon: "type-hierarchy-sub" },
  link: { label: "Links", icon: "link" },
  complete: { label: "Completions", icon: "pass" },
  archive: { label: "Archives", icon: "archive" },
  reclassify: { label: "Reclassifications", icon: "tag" },
  supersede: { label: "Supersessions", icon: "replace" },
  index: { label: "Indexes", icon: "list-ordered" },
  workflow: { label: "GitHub workflow", icon: "github-action" },
  task: { label: "New tasks", icon: "tasklist" },
  question: { label: "Questions", icon: "question" },
};

/** To the engine the workflow is a generated file like any index. To a person it is not. */
export function groupOf({ kind, files }: QueueItem): Group {
  return kind === "index" && files[0]?.startsWith(".github/workflows/") ? "workflow" : kind;
}

/** The items in order, each alone but for the moves to one parent, which join the first of them. */
export function families(items: readonly QueueItem[]): [QueueItem, ...QueueItem[]][] {
  const found = new Map<string, [QueueItem, ...QueueItem[]]>();
  for (const item of items) {
    const key = item.parent === undefined || item.outdated !== undefined ? item.id : `under ${item.parent}`;
    const family = found.get(key);
    if (family) family.push(item);
    else found.set(key, [item]);
  }
  return [...found.values()];
}

/** So that Next follows the tree. */
export function siblingsTogether(queue: readonly QueueItem[]): QueueItem[] {
  return families(queue).flat();
}
