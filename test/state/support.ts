import { expect } from "vitest";

/** The clock on a day counted from the start of 2027. */
export const on = (day: number) => ({ now: () => new Date(Date.UTC(2027, 0, 1 + day, 12)) });

/** A note to propose, with the last line of each source as a claim. */
export function claimFrom(brain, sources: string | string[], title: string) {
  const claims = [sources].flat().map((source) => {
    const quote = brain.read(source).trim().split(/\r?\n/).at(-1).replace(/^- /, "");
    return { text: quote, source, quote };
  });
  return { title, consumer: "Later work", claims };
}

/** The files, state included, whose name or text matches. */
export const holding = (brain, pattern: RegExp) =>
  Object.entries(brain.snapshot({ state: true }))
    .flatMap(([path, text]) => (pattern.test(path + text) ? path : []))
    .sort();

/** Proposes and accepts it, and gives the item as it was shown. */
export async function forgotten(brain, source: string) {
  const item = await brain.engine.forget(source);
  expect(await brain.engine.accept([item.id])).toMatchObject([{ status: "accepted" }]);
  return item;
}
