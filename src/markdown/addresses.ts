/** The part of a link, a picture, an embed or a definition that says where it leads, and how to spell that anew. */
import { posix } from "node:path";
import { isMarkdown, withoutExtension } from "../base";
import { ADDRESS, addressOf, isWikilink, pathIn, unbracketed, wikilinkTarget } from "./links";

export interface Address {
  /** As it stands in the text, without its label, anchor or brackets. */
  readonly written: string;
  /** The path or name that it spells. */
  readonly target: string;
  /** `angled` is a path between `<` and `>`, where spaces may stand. */
  readonly form: "wikilink" | "path" | "angled" | "html";
  readonly start: number;
  readonly end: number;
}

const WIKILINK = /(?<!\\)\[\[([^[\]\n]{1,400})\]\]/g;
/** With a bare space in its path, this is no link at all, though it was meant as one. */
const SPACED = /(?<=\]\()[^\s()<>"':][^\n()<>"':#]{0,200} [^\n()<>"':#]{0,200}\.\w{2,8}(?=(?:#[^\s()]{0,200})?\))/g;

/** The addresses of files in a text without its code. Those of the web are left out. */
export function addressesIn(prose: string, labelFirst: boolean): Address[] {
  const found = new Map<number, Address>();
  const add = (written: string, target: string | undefined, form: Address["form"], start: number): void => {
    if (target && !found.has(start)) found.set(start, { written, target, form, start, end: start + written.length });
  };
  for (const { 1: inside = "", index } of prose.matchAll(WIKILINK)) {
    const name = wikilinkTarget(inside, labelFirst);
    add(name, name, "wikilink", index + 2 + inside.indexOf(name, labelFirst ? inside.indexOf("|") + 1 : 0));
  }
  for (const { 0: written, index } of prose.matchAll(SPACED)) add(written, pathIn(written), "path", index);
  for (const { 1: lead = "", 2: whole = "", index } of prose.matchAll(ADDRESS)) {
    const isWrapped = /^[<"']/.test(whole);
    const written = (isWrapped ? whole.slice(1, -1) : whole).replace(/[#?].*/, "");
    const form = lead.endsWith("=") ? "html" : isWrapped ? "angled" : "path";
    // In `Why?.md` the mark is part of the name, and what stands before it is no address.
    const isCut = /\?[^=&?]{0,200}\.md\b/.test(whole);
    if (!written.startsWith("[") && !isCut)
      add(written, pathIn(written), form, index + lead.length + Number(isWrapped));
  }
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** Whether a path has marks that keep it from being read as one: backslashes between its folders, or bare spaces. */
export function isMisspelled({ written, form }: Address): boolean {
  return form !== "wikilink" && (/\\[\p{L}\p{N}.]/u.test(written) || (form === "path" && written.includes(" ")));
}

/** The path by which the note at `from` leads to the file `to`, in the style of the old address. */
export function pathLike(old: Address, to: string, from: string): string {
  const { written, target, form } = old;
  const file = isMarkdown(to) && posix.extname(target) === "" ? withoutExtension(to) : to;
  const plain = target.startsWith("/") ? `/${addressOf(file, "")}` : addressOf(file, from);
  const encoded = /%[c-f][\da-f]%/i.test(written) ? plain.replace(/[^ -~]+/g, encodeURI) : plain;
  const spelled = form === "angled" && !written.includes("%20") ? encoded.replaceAll("%20", " ") : encoded;
  const dotted = target.startsWith("./") && !spelled.startsWith("../") ? `./${spelled}` : spelled;
  // Where only the folder changes, the name stays letter for letter, so that a quotation of the link still holds.
  const isSameName = posix.basename(target) === posix.basename(file) && !isMisspelled(old);
  return isSameName ? dotted.replace(/[^/]*$/, () => posix.basename(written)) : dotted;
}

/** A text with a new name in one wikilink. With `keepsWords`, a link that has no label gets its old name as one. */
export function withWikilinkName(
  text: string,
  { written, start, end }: Pick<Address, "written" | "start" | "end">,
  name: string,
  { keepsWords, labelFirst }: { readonly keepsWords: boolean; readonly labelFirst: boolean },
): string {
  const [open, close] = [text.lastIndexOf("[[", start), text.indexOf("]]", end)];
  const inside = text.slice(open + 2, start) + name + text.slice(end, close);
  const bar = /^[ \t>]*\|/.test(text.slice(text.lastIndexOf("\n", open) + 1, open)) ? "\\|" : "|";
  const needsLabel = keepsWords && !inside.includes("|") && text[open - 1] !== "!";
  const labelled = !needsLabel ? inside : labelFirst ? written + bar + inside : inside + bar + written;
  return text.slice(0, open + 2) + labelled + text.slice(close);
}

/** Makes the words from `start` to `end` a link to where `link` leads. They read as before. */
export function withWordsLinked(
  text: string,
  [start, end]: readonly [number, number],
  link: string,
  labelFirst: boolean,
): string {
  const [before, written, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  if (!isWikilink(link)) return `${before}[${written}${link.slice(link.lastIndexOf("]("))}${after}`;
  const name = wikilinkTarget(unbracketed(link), labelFirst);
  const bare = `${before}[[${written}]]${after}`;
  if (name === written) return bare;
  return withWikilinkName(bare, { written, start: start + 2, end: end + 2 }, name, { keepsWords: true, labelFirst });
}
