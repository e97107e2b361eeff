/** What a mender is: one job of the `tidy` phase, in a file of its own. */

import type { GroupDraft, PartDraft } from "../../review/groups";
import type { PhaseContext } from "../shared/phase";

export interface Mender {
  /** What it looks for, as the report names it: "empty notes". */
  readonly looksFor: string;
  /**
   * Gives all that it finds, as one draft for each sort of change. The queue leaves out the parts that are pending,
   * rejected or invalid, and those about a note that another proposal holds.
   */
  find(context: PhaseContext): readonly GroupDraft[] | Promise<readonly GroupDraft[]>;
}

/** The groups of one mender, each under its `sort`. */
export type Sorts = Readonly<Record<string, Omit<GroupDraft, "sort" | "parts">>>;

/** Puts each part into the group of its sort. */
export function groupsOf(sorts: Sorts, parts: readonly (PartDraft & { readonly sort: string })[]): GroupDraft[] {
  return Object.entries(sorts).map(([sort, group]) => ({
    ...group,
    sort,
    parts: parts.flatMap(({ sort: own, ...part }) => (own === sort ? [part] : [])),
  }));
}
