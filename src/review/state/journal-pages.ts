/** Each cycle has a page in the journal. Old pages are bound together, one file to a month. */

import { existsSync, readdirSync } from "node:fs";
import { groupBy } from "../../base";
import type { FileChange } from "../proposal";
import { ifPresent, readIfPresent } from "./disk";
import type { State } from "./state";

export const JOURNAL_FOLDER = "local/journal";

/** The names of all pages and monthly files. */
export function listPages(state: State): string[] {
  const names = ifPresent(() => readdirSync(state.file(JOURNAL_FOLDER))) ?? [];
  return names.flatMap((name) => (name.endsWith(".md") ? `${JOURNAL_FOLDER}/${name}` : []));
}

/** Gives a way to find the file that holds a cycle's page. Only the machine that ran the cycle has one. */
export function journalPages(state: State): (cycle: string) => string | undefined {
  const pages = new Set(listPages(state));
  const months = new Map<string, string>();
  return (cycle: string): string | undefined => {
    if (pages.has(pageOf(cycle))) return pageOf(cycle);
    const month = monthOf(cycle);
    if (pages.has(month) && !months.has(month)) months.set(month, readIfPresent(state.file(month)) ?? "");
    return months.get(month)?.includes(markOf(cycle)) ? month : undefined;
  };
}

/** The changes that move these cycles' pages to the ends of their months' files. */
export function bindingOf(state: State, cycles: readonly string[]): FileChange[] {
  const paged = cycles.filter((cycle) => existsSync(state.file(pageOf(cycle))));
  return [...groupBy(paged, monthOf)].flatMap(([name, own]) => {
    const month = state.change(name);
    const pages = own.map((cycle) => state.change(pageOf(cycle)));
    const texts = own.map((cycle, at) => `${pages[at]?.before}\n${markOf(cycle)}\n\n`);
    return [{ ...month, after: (month.before ?? "") + texts.join("") }, ...pages];
  });
}

function pageOf(cycle: string): string {
  return `${JOURNAL_FOLDER}/${cycle}.md`;
}

/** A cycle's id starts with its day. */
function monthOf(cycle: string): string {
  return `${JOURNAL_FOLDER}/${cycle.slice(0, 4)}-${cycle.slice(4, 6)}.md`;
}

function markOf(cycle: string): string {
  return `<!-- end of cycle ${cycle} -->`;
}
