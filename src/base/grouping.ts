/** Adds an item to the list under a key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The items under their keys, in the order given. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const lists = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) addTo(lists, keyOf(item), item);
  return lists;
}

/** Gives a function that does the work at its first call, and gives the same result at every later one. */
export function once<Result>(work: () => Result): () => Result {
  let done: { readonly result: Result } | undefined;
  return (): Result => {
    done ??= { result: work() };
    return done.result;
  };
}

/** The items with the highest score first. Each is scored once, and equals keep their order. */
export function bestFirst<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scored = items.map((item) => ({ item, score: scoreOf(item) }));
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}

/** Gives a function that does the work once for each object, and keeps the result for as long as that object lives. */
export function memoized<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    if (!results.has(key)) results.set(key, work(key));
    return results.get(key) as Result;
  };
}

/** Gives a function that keeps its last result, for the many questions that are asked about one text in a row. */
export function lastRemembered<Result>(work: (text: string) => Result): (text: string) => Result {
  let last: { readonly text: string; readonly result: Result } | undefined;
  return (text: string): Result => {
    if (last?.text !== text) last = { text, result: work(text) };
    return last.result;
  };
}

/** Of items in the order of their places, the index of the first that lies after `place`, or else their number. */
export function firstAfter<Item>(items: ArrayLike<Item>, placeOf: (item: Item) => number, place: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (placeOf(items[middle] as Item) > place) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The items in order, in batches of at most `most` items and `room` in size. An item that is larger stands alone. */
export function inBatches<Item>(
  items: readonly Item[],
  { most = Number.POSITIVE_INFINITY, room = Number.POSITIVE_INFINITY }: { most?: number; room?: number },
  sizeOf: (item: Item) => number = (): number => 0,
): Item[][] {
  const batches: Item[][] = [];
  let used = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const last = batches.at(-1);
    const fits = last !== undefined && last.length < most && used + size <= room;
    if (fits) last.push(item);
    else batches.push([item]);
    used = fits ? used + size : size;
  }
  return batches;
}
