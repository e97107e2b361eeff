/** Shortens titles for places that show only their start, or that name their subject already. */

import { groupBy } from "../base";

/** A title with what it is about in front. */
export interface RowName {
  readonly subject: string;
  /** The title with "…" in the subject's place. It is absent where the subject is the whole title. */
  readonly rest?: string;
}

/** Words before a colon, as in "Pattern: …", name a sort of thing. A path or a number there names the thing itself. */
const SORT = /^\p{L}[\p{L} ]{0,23}: (?=\S)/u;

/** Names each of the titles in one list by the first thing that it quotes and that no other quotes in that place. */
export function rowNames(titles: readonly string[]): RowName[] {
  const quoted = titles.map(quotationsIn);
  const uses = groupBy(
    quoted.flatMap((all) => all.map((words, at) => `${at} ${words}`)),
    String,
  );
  return titles.map((title, index) => {
    const sort = SORT.exec(title)?.[0];
    if (sort && title[sort.length] !== "“") return { subject: title.slice(sort.length), rest: `${sort}…` };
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
