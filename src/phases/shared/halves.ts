/** What a phase does when a request fails because of what is in it: it asks about each half. */

import type { Setback } from "./phase";

export interface Halving<Item> {
  /** Makes one request and acts on its answer. `canShrink` is for the inquiry: less can be sent if it must. */
  ask(batch: readonly Item[], canShrink: boolean): Promise<Setback | undefined>;
  /** What stands in for an item that is too large by itself: its halves, or a shorter form. */
  smaller?(item: Item): readonly Item[] | undefined;
  /** The model refuses this item by itself. That is no setback. */
  refused(item: Item): void | Promise<void>;
}

/**
 * Asks about a batch, and in halves where it is refused, too long or cut off. One refused item among n costs at most
 * 2 × log₂ n more calls. Gives the setbacks of the items that stay unanswered.
 */
export async function askInHalves<Item>(batch: readonly Item[], job: Halving<Item>): Promise<Setback[]> {
  const setbacks: Setback[] = [];
  let refusals = 0;
  let answers = 0;
  /** The items that got only prose before the model had answered anything. */
  const doubted = new Map<Item, Setback>();
  const inHalves = async (items: readonly Item[], holdsRefused: boolean): Promise<void> => {
    const middle = Math.ceil(items.length / 2);
    const before = refusals + setbacks.length;
    await attempt(items.slice(0, middle));
    const rest = items.slice(middle);
    // Where the first half was answered, what was refused is in the second, and there is no need to hear it again.
    if (holdsRefused && refusals + setbacks.length === before && rest.length > 1) await inHalves(rest, true);
    else await attempt(rest);
  };
  const attempt = async (items: readonly Item[]): Promise<void> => {
    const [first] = items;
    if (first === undefined) return;
    const smaller = items.length > 1 ? items : job.smaller?.(first);
    const setback = await job.ask(items, smaller !== undefined);
    if (!setback) return void answers++;
    if (setback.outcome === "failed" && setback.isProse) {
      if (items.length > 1) return inHalves(items, false);
      doubted.set(first, setback);
    }
    const cause = setback.outcome === "failed" ? setback.cause : undefined;
    if (cause === "refused" && items.length === 1) {
      refusals++;
      await job.refused(first);
    } else if (cause && smaller) await inHalves(smaller, cause === "refused");
    else setbacks.push(setback);
  };
  await attempt(batch);
  // Now that the model has answered, more prose counts as a refusal.
  for (const [item, setback] of answers > 0 ? [...doubted] : []) {
    setbacks.splice(setbacks.indexOf(setback), 1);
    await attempt([item]);
  }
  return setbacks;
}

/** An item whose texts are cut to a share of their usual length. */
export interface Shortened<Item> {
  readonly item: Item;
  readonly share: number;
}

const LEAST_SHARE = 1 / 8;

/** The `smaller` of items that cannot be divided. */
export function shorter<Item>({ item, share }: Shortened<Item>): Shortened<Item>[] | undefined {
  return share > LEAST_SHARE ? [{ item, share: share / 2 }] : undefined;
}
