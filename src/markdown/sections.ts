import { outlineOf } from "./blocks";
import { readFrontmatter } from "./frontmatter";
import { isListItem } from "./lines";

/** What stands under one heading, its subheadings included. */
export interface Section {
  readonly title: string;
  /** From the line after the heading to the last character that is not white space. */
  readonly start: number;
  readonly end: number;
}

/** The topics of a free-form file: its highest headings, leaving out a lone title. */
export function sectionsOf(text: string): Section[] {
  const { bodyStart } = readFrontmatter(text);
  const headings = outlineOf(text.slice(bodyStart))
    .filter(({ kind }) => kind === "heading")
    .map(({ start, end, treeEnd, level }) => ({
      line: text.lastIndexOf("\n", bodyStart + start) + 1,
      end: bodyStart + treeEnd,
      title: text.slice(bodyStart + start, bodyStart + end).replace(/\r?\n[ \t]*/g, " "),
      level,
    }))
    // A heading that is indented, or in a bullet, belongs to the item and opens no section.
    .filter(({ line, end }) => !/^[ \t]/.test(text.charAt(line)) && !isListItem(text.slice(line, end)));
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
