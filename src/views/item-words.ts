/** How a queue item is put into words, alike in the tree and in its diff. */
import { stemOf } from "../base/names";
import type { QueueItem } from "../engine/types/engine";
import type { Evidence } from "../review/claims/claim";

/** Something to know before deciding. */
export interface Remark {
  readonly icon: string;
  readonly text: string;
  readonly isDoubt: boolean;
  /** The proposal that it speaks of. */
  readonly about?: string;
}

export function remarksOn(item: QueueItem, queue: readonly QueueItem[]): Remark[] {
  const doubt = (icon: string, text: string): Remark => ({ icon, text, isDoubt: true });
  const { qa } = item;
  return [
    ...(qa && !qa.passed ? [doubt("error", `QA failed: ${qa.reason}`)] : []),
    ...item.flags.map((flag) => doubt("warning", `Check: ${flag}`)),
    ...item.losses.map((line) => doubt("diff-removed", `Not carried over: ${line}`)),
    ...queue
      .filter(({ id }) => item.requires.includes(id))
      .map(({ id, title }) => ({ icon: "references", text: `Also accepts: ${title}`, isDoubt: false, about: id })),
    ...(qa?.passed ? [{ icon: "verified", text: `QA passed: ${qa.reason}`, isDoubt: false }] : []),
  ];
}

/** Who said it, when and where: "user · 2026-03-02 · transcript 96a03f98". */
export function citation({ source, origin, speaker, date, session }: Evidence): string {
  const place = session ? `transcript ${session.slice(0, 8)}` : origin === "note" ? stemOf(source) : source;
  return [speaker, date, place].filter(Boolean).join(" · ");
}
