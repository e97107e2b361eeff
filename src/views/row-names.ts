/** Shortens titles for places that show only their start, or that name their subject already. */

import { groupBy, stemOf } from "../base";
import type { QueueItem } from "../engine/types/engine";

/** A title with what it is about in front. */
export interface RowName {
  readonly subject: string;
  /** The title with "…" in the subject's place. It is absent where the subject is the whole title. */
  readonly rest?: string;
}

/** Words before a colon, as in "Pattern: …", name a sort of thing. A path or a number there names the thing itself. */
const SORT = /^\p{L}[\p{L} ]{0,23}: (?=\S)/u;

/** A count at the end of a title, as in "… (12 sessions)", which would be the first thing to be cut off. */
export const CLOSING_COUNT = / \((\d[\d,]*) \p{L}+\)$/u;

const FILES_NAMED = 3;

/** Names the items of one list. Those with one title, such as the batches of a large group, go by their first files. */
export function rowNames(items: readonly Pick<QueueItem, "title" | "files">[]): RowName[] {
  const namesakes = groupBy(items, ({ title }) => title);
  const names = namesIn(items.map(({ title }) => title));
  return items.map(({ title, files }, index) => {
    const name = names[index] ?? { subject: title };
    if (namesakes.get(title)?.length === 1 || files.length === 0 || name.rest !== undefined) return name;
    const stems = [...new Map(files.map(stemOf).map((stem) => [stem.toLowerCase(), stem])).values()];
    return { subject: stems.slice(0, FILES_NAMED).join(", ") + (stems.length > FILES_NAMED ? "…" : ""), rest: title };
  });
}

/** Names each title by the first thing that it quotes and that no other quotes in that place. */
function namesIn(titles: readonly string[]): RowName[] {
  const quoted = titles.map(quotationsIn);
  const uses = groupBy(
    quoted.flatMap((all) => all.map((words, at) => `${at} ${words}`)),
    String,
  );
  return titles.map((title, index) => {
    const sort = SORT.exec(title)?.[0];
    if (sort && title[sort.length] !== "“") {
      const [counts = "", count] = CLOSING_COUNT.exec(title) ?? [];
      const words = title.slice(sort.length, title.length - counts.length);
      return { subject: count ? `${count}× ${words}` : words, rest: `${sort}…${counts}` };
    }
    const own = quoted[index] ?? [];
    const subject = own.find((words, at) => uses.get(`${at} ${words}`)?.length === 1) ?? own[0];
    return subject ? { subject, rest: title.replace(`“${subject}”`, "…") } : { subject: title };
  });
}

/** A choice's title under the heading of its note: "Archive “Oil the gate”" becomes "Archive". */
export function withoutSubject(title: string, subject: string): string {
  return title.replace(` “${subject}”`, "");
}

/** The outermost quotations, since a note's title may quote something itself. */
function quotationsIn(title: string): string[] {
  const found: string[] = [];
  const opened: number[] = [];
  for (const { 0: mark, index } of title.matchAll(/[“”]/g)) {
    if (mark === "“") opened.push(index + 1);
    else if (opened.length === 1) found.push(title.slice(opened.pop(), index));
    else opened.pop();
  }
  return found;
}
