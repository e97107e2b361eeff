import { outlineOf } from "./blocks";

/** What stands under one heading, its subheadings included. */
export interface Section {
  readonly title: string;
  /** From the line after the heading to the last character that is not white space. */
  readonly start: number;
  readonly end: number;
}

/** The topics of a free-form file: its highest headings, leaving out a lone title. */
export function sectionsOf(text: string): Section[] {
  const headings = outlineOf(text)
    .filter(({ kind }) => kind === "heading")
    .map(({ start, end }) => {
      const line = text.lastIndexOf("\n", start) + 1;
      return { line, end, title: text.slice(start, end), level: /^#*/.exec(text.slice(line, start))?.[0].length ?? 0 };
    })
    .filter(({ level }) => level > 0);
  const isTitled = headings[0]?.level === 1 && headings.filter(({ level }) => level === 1).length === 1;
  const below = isTitled ? headings.slice(1) : headings;
  const top = below.reduce((least, { level }) => Math.min(least, level), 6);
  return below
    .filter(({ level }) => level === top)
    .map(({ title, end: headingEnd }, index, all) => {
      const end = text.slice(0, all[index + 1]?.line ?? text.length).trimEnd().length;
      return { title, start: Math.min(text.indexOf("\n", headingEnd) + 1 || end, end), end };
    });
}
