/** Reads, spells and repoints wikilinks and Markdown links, and finds tags. */
import { posix } from "node:path";
import { attempt, folderOf } from "../base";
import { withoutCode } from "./code";

const LINK =
  /(!?)\[\[([^[\]\n]{1,400})\]\]|(!?)\[(?:[^[\]]|\[[^[\]]{0,200}\]){0,400}\]\((<[^<>\n]{1,1000}>|(?:[^()\s]|\([^()\s]{0,100}\)){1,1000})(?: +["'][^\n"]{0,200}["'])?\)/g;
/** The commonest link, `[[name]]` with no label or anchor. It is tried first because `LINK` is much slower. */
const BARE_LINK = /(?<![!\\])\[\[\w[\w ./-]{0,200}(?<! )\]\]/y;
const DEFINITION = /^\[[^[\]\n^]{1,200}\]: +<?([^\n<>"]{1,500}\.md)/gm;
/** A pattern's source for the folders with which an address begins. They hold spaces only between brackets or quotes. */
export const FOLDERS = String.raw`(?:(?<=[<"'[])[^():>"'|\]\n]{0,500}|[^\s():<>"'|\]]{0,500})/`;
const LINK_FOLDERS = new RegExp(String.raw`(\]\( *<?|\]: *<?|\b(?:href|src)=["']?|\[\[(?=\.\.?/))${FOLDERS}`, "g");
const TAG = /(?<!\S)#[\p{L}_](?:[\p{L}\p{N}_/.-]{0,80}[\p{L}\p{N}])?/gu;
/** It follows an extension or a folder, so "John 3:16" and `tel:112` have none. */
const LINE_NUMBER = /(?<=\.[a-z]\w{0,9}|\/[a-z]{1,40})(?::L?\d+(?:[-–:,]L?\d+){0,5})$/i;
const ATTACHMENT = /\.(png|jpe?g|gif|svg|webp|avif|bmp|pdf|mp[34]|m4a|wav|mov|webm|canvas|base|excalidraw)$/i;

/** The note that the text between `[[` and `]]` names, without label, heading or block. */
export function wikilinkTarget(inside: string, labelFirst: boolean): string {
  const bar = inside.indexOf("|");
  const target = bar < 0 ? inside : labelFirst ? inside.slice(bar + 1) : inside.slice(0, bar).replace(/\\$/, "");
  const anchor = target.search(/#(?!$)|\^/);
  return (anchor < 0 ? target : target.slice(0, anchor)).trim();
}

/** The links in `prose`, a body without its code, which starts at `offset` in its note. Pictures are not links. */
export function linksIn(prose: string, offset: number, labelFirst: boolean): Reference[] {
  const links: Reference[] = [];
  for (let from = 0, bracket = prose.indexOf("["); bracket >= 0; bracket = prose.indexOf("[", from)) {
    BARE_LINK.lastIndex = bracket;
    if (BARE_LINK.test(prose)) {
      from = BARE_LINK.lastIndex;
      links.push(
        referenceTo(prose.slice(bracket + 2, from - 2), "link", false, undefined, offset + bracket, offset + from),
      );
      continue;
    }
    LINK.lastIndex = Math.max(bracket - 1, from);
    const match = LINK.exec(prose);
    if (!match) break;
    from = LINK.lastIndex;
    if (prose[match.index - 1] === "\\") continue;
    const inside = match[2] ?? /^\[\[(.+)\]\]$/.exec(match[4] ?? "")?.[1];
    const target = inside === undefined ? pathIn(match[4] ?? "") : wikilinkTarget(inside, labelFirst);
    if (!target || match[3] || (match[1] && ATTACHMENT.test(target))) continue;
    const start = offset + match.index;
    links.push(referenceTo(target, "link", inside === undefined, undefined, start, start + match[0].length));
  }
  if (!prose.includes("]: ")) return links;
  for (const match of prose.matchAll(DEFINITION)) {
    const target = pathIn(match[1] ?? "");
    const start = offset + match.index;
    if (target) links.push(referenceTo(target, "implied", true, undefined, start, start + match[0].length));
  }
  return links;
}

/** A frontmatter value as a reference: a bare name, a wikilink or a Markdown link. */
export function referenceIn(value: string, role: Reference["role"], key: string, labelFirst: boolean): Reference {
  if (!value.startsWith("[")) return referenceTo(value, role, false, key);
  const [link] = linksIn(value, 0, labelFirst);
  return referenceTo(link?.target ?? value, role, link?.isPath, key);
}

/** The file that a Markdown link leads to. Nothing for a URL, an anchor or a Logseq block. */
export function pathIn(destination: string): string | undefined {
  const bare = withoutLineNumber(destination.replace(/^<|>$/g, ""));
  if (/^([a-z][a-z0-9+.-]*:|\/\/|[#({]|www\.)/i.test(bare)) return undefined;
  const path = bare.replace(/[#?].*/, "").replaceAll("\\", "/");
  return attempt(() => decodeURIComponent(path)) ?? path;
}

/** A file's address without the place in it that editors and agents add: `:12`, `:12-20`, `:12:5` or `:L12`. */
export function withoutLineNumber(address: string): string {
  return address.includes(":") && /\d$/.test(address) ? address.replace(LINE_NUMBER, "") : address;
}

/** The `#tags` in a body without its code. */
export function tagsIn(prose: string): string[] {
  if (!mayHoldTag(prose)) return [];
  return prose.match(TAG)?.map((tag) => tag.slice(1)) ?? [];
}

/** Also the tags that touch emphasis, brackets or punctuation. The `#part` of a link or an address is none. */
export function looseTagsIn(prose: string): string[] {
  const unlinked = prose.replace(ADDRESS, "$1").replace(/\[\[[^[\]\n]*\]\]|:\/\/\S+/g, " ");
  return tagsIn(unlinked.replace(/(?<![\p{L}\p{N}\\&#])#(?=\p{L})/gu, " #"));
}

/** `indexOf` passes over text many times faster than a pattern does. */
function mayHoldTag(prose: string): boolean {
  for (let at = prose.indexOf("#"); at >= 0; at = prose.indexOf("#", at + 1)) {
    if (prose[at + 1] !== " " && prose[at + 1] !== "#") return true;
  }
  return false;
}

/** Text with each link reduced to the words that it shows. */
export function withoutLinks(text: string, labelFirst = false): string {
  return text.replace(LINK, (link: string, _embed: string, inside: string | undefined) => {
    if (inside === undefined) return link.slice(link.indexOf("[") + 1, link.lastIndexOf("]("));
    return inside.split("|").at(labelFirst ? 0 : -1) ?? inside;
  });
}

/** Text with each link, label and all, replaced by `filler`. */
export function withoutWholeLinks(text: string, filler = ""): string {
  return text.replace(/!?\[\[[^[\]]*\]\]|!?\[[^[\]]*\]\([^()]*\)/g, filler);
}

/** Text with each Markdown link's address cut down to its file name. */
export function withoutLinkFolders(text: string): string {
  return text.replace(LINK_FOLDERS, "$1");
}

/** Whether a link, a picture or a definition has an address that starts with `./` or `../`. */
export function hasDottedAddress(text: string): boolean {
  return /(?:\]\(\s*<?|\]: +<?|\[\[|\b(?:src|href)=["'])\.\.?\//.test(withoutCode(text));
}

export function isWikilink(link: string): boolean {
  return link.startsWith("[[");
}

/** A name without the `[[` and `]]` that may stand around it. */
export function unbracketed(name: string): string {
  return isWikilink(name) ? name.slice(2).replace(/\]\]$/, "") : name;
}

/** Nothing where the name holds a character that a wikilink would misread. */
export function spellWikilink(name: string): string | undefined {
  return /[[\]|#^`]/.test(name) ? undefined : `[[${name}]]`;
}

/** A Markdown link to the note at the path `to`, as it is written in the note at `from`. */
export function spellMarkdownLink(label: string, to: string, from: string): string {
  return `[${label.replace(/[[\]`<>\\]/g, "").slice(0, 200)}](${addressOf(to, from)})`;
}

/** The path of the file `to` as the note at `from` spells it. */
export function addressOf(to: string, from: string): string {
  const path = posix.relative(`/${folderOf(from)}`, `/${to}`);
  return path.replace(/[ ()<>#?%[\]]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A Markdown link in the note at `from`, led to the path `to`. Its label, anchor and title stay. */
export function repointedMarkdownLink(link: string, to: string, from: string): string {
  const at = link.lastIndexOf("](") + 2;
  const [old = "", anchor = ""] = /^<[^>#]*([^>]*)>|^[^\s#]*(?=[\s#]|\)$)/.exec(link.slice(at)) ?? [];
  const line = LINE_NUMBER.exec(old)?.[0] ?? "";
  return link.slice(0, at) + addressOf(to, from) + line + anchor.replaceAll(" ", "%20") + link.slice(at + old.length);
}

/** Whether a link as it is written is a definition, `[label]: path.md`. */
export function isDefinition(link: string): boolean {
  return link.search(DEFINITION) === 0;
}

/** A definition in the note at `from`, led to the path `to`. */
export function repointedDefinition(definition: string, to: string, from: string): string {
  return definition.replace(/(\]: +<?).*/, (_, lead: string) => lead + addressOf(to, from));
}

/** The heading or block that a link leads to, if it names one. */
export function anchorOf(link: string): string | undefined {
  const [, inWikilink, inAddress] = /\[\[[^[\]#^]*[#^]([^[\]|]+)|\]\([^#)]*#([^\s)>]+)/.exec(link) ?? [];
  return inWikilink ?? (inAddress && (attempt(() => decodeURIComponent(inAddress)) ?? inAddress));
}

/** A wikilink, or Logseq's `[label]([[name]])`, led to another name. Nothing for any other link. */
export function repointedWikilink(link: string, name: string, labelFirst: boolean): string | undefined {
  const inside = /\[\[([^[\]]+)\]\]\)?$/.exec(link);
  if (!inside) return undefined;
  const old = wikilinkTarget(inside[1] ?? "", labelFirst);
  const at = link.indexOf(old, inside.index + (labelFirst ? inside[0].indexOf("|") + 1 : 0));
  return link.slice(0, at) + name + link.slice(at + old.length);
}

/** The address of an inline link, a definition or an HTML tag. Its first group is what comes before it. */
export const ADDRESS =
  /(\]\(\s{0,20}|^[ >]{0,8}\[[^[\]\n^]{1,200}\]:\s{0,20}(?=<|\S*[./]\w)|\b(?:href|src)=)(<[^<>\n]+>|"[^"\n]+"|'[^'\n]+'|(?:[^\s()<>]|\([^\s()]*\))+)/gim;

/** A body that moves from one note to another, with those links and pictures mended that `isRelative` picks. */
export function rebased(body: string, from: string, to: string, isRelative: (link: Reference) => boolean): string {
  if (folderOf(from) === folderOf(to)) return body;
  const prose = withoutCode(body);
  const folder = (path: string): string => `/${addressOf(folderOf(path), "")}`;
  const addresses = new RegExp(`${ADDRESS.source}|(?<=\\[\\[)\\.\\.?/[^[\\]|#\\\\\\n]+`, ADDRESS.flags);
  return body.replace(addresses, (whole: string, lead: string | undefined, written: string, at: number) => {
    if (lead === undefined) {
      const name = posix.relative(`/${folderOf(to)}`, posix.join("/", folderOf(from), whole));
      const isLink = prose[at] === body[at] && isRelative(referenceTo(whole, "link"));
      return !isLink ? whole : name.startsWith("../") ? name : `./${name}`;
    }
    const [open, close] = /^[<"']/.test(written) ? [written.charAt(0), written.slice(-1)] : ["", ""];
    const address = written.slice(open.length, written.length - close.length);
    const path = pathIn(address);
    const isCode = prose[at + lead.length] !== body[at + lead.length];
    if (isCode || !path || /^[/[]/.test(path) || !isRelative(referenceTo(path, "link", true))) return whole;
    return lead + open + posix.relative(folder(to), posix.join(folder(from), address)) + close;
  });
}

/** A mention of another note, not yet resolved. */
export interface Reference {
  /**
   * What it means. `field` is a wikilink under any other key. `implied` gives an edge where it resolves and is no
   * fault where it does not: a dotted hierarchy, a tag, a link inside a quotation. `container` is a place where
   * the note's parent may be, by its body or its folder, and is no fault either.
   */
  readonly role:
    | "link"
    | "parent"
    | "child"
    | "dependency"
    | "goal"
    | "contribution"
    | "container"
    | "field"
    | "implied";
  /** Without label, heading or block. */
  readonly target: string;
  /** Written as a Markdown link, so a path first and a name only second. */
  readonly isPath: boolean;
  /** The frontmatter key that holds it. Absent for a link in the body. */
  readonly key?: string;
  /** Where a link in the body stands in the note's text. */
  readonly start?: number;
  readonly end?: number;
}

/** Makes every reference with the same keys in the same order, which keeps the code that reads them fast. */
export function referenceTo(
  target: string,
  role: Reference["role"],
  isPath = false,
  key?: string,
  start?: number,
  end?: number,
): Reference {
  return { role, target, isPath, key, start, end };
}

/** A name between `[[` and `]]`, unless it is so already. */
export function bracketed(name: string): string {
  return isWikilink(name) ? name : `[[${name}]]`;
}

export function hasWikilink(text: string): boolean {
  return text.includes("[[");
}

/** Whether it is one wikilink and nothing else. */
export function isLoneWikilink(text: string): boolean {
  return /^\[\[[^[\]]+\]\]$/.test(text);
}

export function hasMarkdownLink(text: string): boolean {
  return text.includes("](");
}

/** Without any `[[` or `]]`, so that what stood between them links nowhere. */
export function withoutWikilinkMarks(text: string): string {
  return text.replace(/\[\[|\]\]/g, "");
}

/** With a space in place of each wikilink, and of each Markdown link's address. */
export function withoutLinkTargets(text: string): string {
  return text.replace(/\[\[[^[\]]*\]\]|\]\([^()]*\)/g, " ");
}

/** With a space in place of this name, wherever it is a wikilink's target. */
export function withoutWikilinksTo(name: string, text: string): string {
  return text.replaceAll(`[[${name}]]`, " ").replaceAll(`[[${name}|`, " ");
}

/** What each block that has an id, such as `^1`, says. */
export function namedBlocksIn(body: string): Map<string, string> {
  const found = body.includes("^") ? withoutCode(body).matchAll(/^(?:(.*\S) +)?(\^[\w-]+)[ \t\r]*$/gm) : [];
  return new Map(Array.from(found, ({ 1: text, 2: id = "", index }) => [id, text ?? body.slice(0, index)]));
}

/** What each footnote and each definition of a link says, by its label. */
export function footnotesIn(body: string): Map<string, string> {
  const found = body.includes("]: ") ? withoutCode(body).matchAll(/^\[([^[\]\n/]{1,200})\]: +(.*\S)/gm) : [];
  return new Map(Array.from(found, ([, label = "", text = ""]) => [label.toLowerCase(), text]));
}
