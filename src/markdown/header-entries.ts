/** Divides frontmatter or page properties into their keys as they are written, so that one can be copied whole. */
import type { Header } from "./frontmatter";

interface HeaderEntry {
  /** In lower case. A comment has none. */
  readonly key: string | undefined;
  /** Whole lines: the key's own, and those that are nested in it. */
  readonly text: string;
  readonly start: number;
}

export function headerEntries(note: string, header: Header): HeaderEntry[] {
  let start = header.start;
  // A comment that stands among the items of a list is part of that list.
  const texts = note.slice(start, header.end).split(/(?<=\n)(?=[^\s#-]|#.*\r?\n(?![ \t-]))/);
  return texts.flatMap((text) => {
    const key = /^["']?([^#\s][^\n]*?)["']?[ \t]*::?(?:\s|$)/.exec(text)?.[1]?.toLowerCase();
    start += text.length;
    return text.trim() === "" ? [] : [{ key, text, start: start - text.length }];
  });
}

/** An entry in a form that sets no key: a comment in YAML, and a block of its own on a page with properties. */
export function keptAside(entry: string, form: Header["form"]): string {
  const lines = entry.trimEnd().split(/\r?\n/);
  if (form === "properties") return `- In the other version: \`${lines.join(" ")}\`\n`;
  return lines.map((line, at) => `# ${at === 0 ? "In the other version: " : ""}${line}\n`).join("");
}
