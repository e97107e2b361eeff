/** What the person's decisions say of each sort of item: whether they still want it. */

import { daysBetween, groupBy, localDay } from "../base";
import type { Decision } from "./decision";
import type { Proposal } from "./proposal";

/** A sort is out of favour once this many items in a row, or the items of this many cycles, were turned down. */
const REFUSED_ITEMS = 4;
const REFUSED_CYCLES = 3;
/** A cycle's items of one sort were wanted if at least this share of them was accepted. */
const WANTED_SHARE = 0.25;
const FIRST_PAUSE_DAYS = 7;
const LONGEST_PAUSE_DAYS = 56;

/** How a sort that the person keeps turning down stands. */
export interface Disfavour {
  /** How many they have rejected or dismissed since they last wanted the sort. */
  readonly refused: number;
  /** For how many more days none is offered. After that, a cycle offers one. */
  readonly pausedDays: number;
}

/** Items of one sort come from one phase, and have one kind and topic. An answer counts as its question. */
export function sortOf({ phase, kind, group, topic = group?.sort, asked }: Proposal): string {
  return [phase, asked ? "question" : kind, topic].filter(Boolean).join(" ");
}

/** The sorts that are out of favour. Only the person's own decisions count. */
export function disfavouredSorts(decisions: readonly Decision[], today: string): Map<string, Disfavour> {
  const own = decisions.filter(({ sort, automatic }) => sort !== undefined && !automatic);
  const found = new Map<string, Disfavour>();
  for (const [sort = "", alike] of groupBy(own, (decision) => decision.sort)) {
    // A cycle's items are judged together, since people often accept the good ones first and then reject the rest.
    const newestFirst = alike.toSorted((a, b) => b.at.localeCompare(a.at) || b.cycle.localeCompare(a.cycle));
    const cycles = [...groupBy(newestFirst, ({ cycle }) => cycle).values()];
    const lastWanted = cycles.findIndex((each) => each.length - refusals(each) >= WANTED_SHARE * each.length);
    const streak = lastWanted < 0 ? cycles : cycles.slice(0, lastWanted);
    const refused = refusals(streak.flat());
    if (refused < REFUSED_ITEMS && streak.length < REFUSED_CYCLES) continue;
    const doublings = streak.length - REFUSED_CYCLES;
    const pause = doublings < 0 ? 0 : Math.min(FIRST_PAUSE_DAYS * 2 ** doublings, LONGEST_PAUSE_DAYS);
    const waited = Math.abs(daysBetween(localDay(new Date(newestFirst[0]?.at ?? today)), today));
    found.set(sort, { refused, pausedDays: pause > waited ? pause - waited : 0 });
  }
  return found;
}

function refusals(decisions: readonly Decision[]): number {
  return decisions.filter(({ verdict, dismissed }) => verdict === "rejected" || dismissed).length;
}
