/** Adds an item to the list under a key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The items under their keys, in the order given. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const lists = new Map<Key, Item[]>();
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
