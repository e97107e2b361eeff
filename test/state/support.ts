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
