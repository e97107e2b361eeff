/** The index that lists a layout's notes, edited a line at a time. The owner's headings, prose and wording stay. */
import { posix } from "node:path";
import { fold, folderOf, oneLine, stemOf, withoutExtension } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { readFiledItems } from "../../brain/layouts/filed-items";
import { markdownLink } from "../../brain/layouts/plain";
import { type IndexLine, indexLines } from "../../brain/listings";
import { bodyOf, type Note } from "../../brain/notes/note";
import {
  endOfItem,
  firstText,
  indentOf,
  linksIn,
  openingSentences,
  outdent,
  outlineOf,
  proseLines,
  type Reference,
  withoutBold,
  withoutLinks,
  withoutQuoteMarks,
} from "../../markdown";

const USUAL_HOOK = 110;
const LONGEST_HOOK = 400;

/** An entry's hook: the summary that follows its link. */
export function hookOf({ text, links }: IndexLine): string {
  return text
    .slice(links[0]?.end)
    .replace(/^[*_]*\s*(?:[—–:-]\s*)?/, "")
    .trimEnd();
}

/** Whether a line of the index `from` is the entry of a note. */
export function isEntryOf({ isEntry, links }: IndexLine, from: string, path: string): boolean {
  return isEntry && links.some((link) => leadsTo(link, from, path));
}

/** Whether a link leads to a path. It goes by spelling alone, since the note may not exist yet, or any more. */
export function leadsTo({ target, isPath }: Reference, from: string, path: string): boolean {
  const written = isPath ? posix.normalize(folderOf(from) + target) : target;
  return [withoutExtension(path), ...(isPath ? [] : [stemOf(path)])]
    .map(fold)
    .includes(fold(withoutExtension(written)));
}

/** Whether a text links to a note, or names its file in prose. */
export function mentions(text: string, from: string, path: string): boolean {
  if (!text.includes("%") && !fold(text).includes(fold(stemOf(path)))) return false;
  const name = posix.relative(folderOf(from), path).replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return (
    new RegExp(`(?<![\\w/.-])${name}(?!\\w)`, "i").test(text) ||
    linksIn(text, 0, false).some((link) => leadsTo(link, from, path))
  );
}

/** `- [Title](slug.md) — hook`. A list of filed items has no summary, and its title says what it holds. */
export function entryLine(note: Note, from: string, title?: string): string {
  const words = /\s/.test(note.title) ? note.title : note.title.replace(/[-_]+/g, " ");
  const named = title ?? words.charAt(0).toUpperCase() + words.slice(1);
  const opening = openingOf(bodyOf(note)) ?? named;
  const isList = readFiledItems(bodyOf(note)).length > 0;
  const hook = hookFrom(firstText(note.fields, "description") ?? (isList ? "" : opening));
  return `- ${markdownLink({ ...note, title: named }, from)}${hook && ` — ${hook}`}`;
}

/** A summary as a hook, in whole sentences. Empty where even the first is too long for an index. */
export function hookFrom(summary: string): string {
  const hook = openingSentences(oneLine(withoutBold(withoutLinks(summary))), USUAL_HOOK);
  return hook.length > LONGEST_HOOK ? "" : hook;
}

/** The first paragraph or item, however it is wrapped. A claim's source line is no part of it. */
function openingOf(body: string): string | undefined {
  const texts = outlineOf(body).flatMap(({ kind, start, end }) =>
    kind === "heading" || kind === "code" ? [] : withoutQuoteMarks(body.slice(start, end)),
  );
  return texts.find((text) => proseLines(text.trim()).length > 0)?.split(/\n\s*(?:Source: |\*\*)/)[0];
}

/** Takes out the entries for a note that is gone. In prose its link is left as its words. */
export function withoutNote(text: string, from: string, path: string, brain: Snapshot): string {
  const leads = (link: Reference): boolean =>
    leadsTo(link, from, path) || brain.resolve(link.target, from)?.path === path;
  const lines = indexLines(text).map(({ text: line, links, isEntry }) => {
    const own = links.filter(leads);
    const plain = own.reduceRight(
      (edited, { start, end }) => edited.slice(0, start) + withoutLinks(edited.slice(start, end)) + edited.slice(end),
      line,
    );
    return { text: plain, goes: isEntry && own.length > 0 };
  });
  for (const [at, line] of lines.entries()) {
    if (!line.goes) continue;
    outdent(lines.slice(at + 1, endOfItem(lines, at)), indentOf(line.text));
    line.text = line.text.startsWith("\uFEFF") ? "\uFEFF" : "";
  }
  return lines.map((line) => line.text).join("");
}
