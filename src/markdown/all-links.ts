/**
 * Finds links in every form that Markdown or a canvas has. `linksIn` is quick, and knows the usual forms. This is
 * thorough, and is asked only before a note is removed or moved.
 */
import type { Env, Token } from "markdown-it";
import { attempt, libraries, once } from "../base";
import { forgivingFences } from "./fences";
import { linksIn, pathIn, type Reference, referenceTo } from "./links";

/** Where a link to a note may begin: not a web address, and not a picture. */
const OPENING =
  /\[\[(?![^\]\n]{1,200}\.(?:png|jpe?g)[|\]])|(?:\]\(|\]:|\b(?:href|src)\s*=)(?!\s*["'<]?(?:https?:|#|[^\s)]{1,300}\.(?:png|jpe?g|gif|svg)\b))/gi;
const ATTRIBUTE = /\b(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))/gi;

const parser = once(() => {
  const markdownIt = new (libraries.markdownIt())({ html: true }).use(forgivingFences);
  // A definition is one link, however often its label is used. So its address is set aside before the uses are read.
  markdownIt.core.ruler.before("inline", "definitions", ({ env }) => {
    const definitions = Object.values(env.references ?? {});
    env.addresses = definitions.map(({ href }) => href);
    for (const definition of definitions) definition.href = "#";
  });
  return markdownIt;
});

/** Every link in a text, as CommonMark reads it, with the wikilinks among its words. They have no offsets. */
export function allLinksIn(text: string, labelFirst: boolean): Reference[] {
  if (text.search(OPENING) < 0) return [];
  const found: Env & { addresses?: string[] } = {};
  // Read as a definition, a footnote would hide the links in it.
  const tokens = parser().parse(text.replace(/\[\^[^\]\s]{1,100}\]:/g, ""), found);
  const linksOf = (token: Token): Reference[] => {
    if (token.type === "link_open") return linkTo(String(token.attrGet("href") ?? ""));
    if (token.type === "image") return linkTo(String(token.attrGet("src") ?? ""));
    if (token.type === "html_inline") return linksInHtml(token.content);
    if (token.type === "html_block") return [...linksInHtml(token.content), ...linksIn(token.content, 0, labelFirst)];
    if (!token.children) return [];
    const words = token.children.map(({ type, content }) => (type === "text" ? content : " ")).join("");
    // Emphasis marks in a wikilink's name are part of that name, so the words are read as written unless they hold code.
    const prose = token.children.some(({ type }) => type === "code_inline") ? words : token.content;
    return [...token.children.flatMap(linksOf), ...linksIn(prose, 0, labelFirst).filter(({ isPath }) => !isPath)];
  };
  return [...tokens.flatMap(linksOf), ...(found.addresses ?? []).flatMap(linkTo)];
}

/** The links of a note that are not among `known`, which `linksIn` found in its body. */
export function linksBesides(
  known: readonly Reference[],
  text: string,
  bodyStart: number,
  labelFirst: boolean,
): Reference[] {
  const inHeader = linksIn(text.slice(0, bodyStart), 0, labelFirst).filter(({ isPath }) => isPath);
  const stated = known.filter(({ key }) => key !== undefined).map(({ target }) => target);
  const header = inHeader.filter(({ target }) => !stated.includes(target));
  const placed = known.filter(({ start }) => start !== undefined);
  // Most notes have no other link, and are spared the parser. An escape or an entity may have been misread.
  const rest = placed.map(({ start = 0, end }, at) => {
    const link = text.slice(start, end);
    return text.slice(placed[at - 1]?.end ?? bodyStart, start) + (/[\\&]|.!\[/.test(link) ? link : " ");
  });
  if ((rest.join("") + text.slice(placed.at(-1)?.end ?? bodyStart)).search(OPENING) < 0) return header;

  const counts = new Map<string, number>();
  for (const { target } of placed) counts.set(target, (counts.get(target) ?? 0) + 1);
  const others = allLinksIn(text.slice(bodyStart), labelFirst).filter(({ target }) => {
    const count = counts.get(target) ?? 0;
    counts.set(target, count - 1);
    return count <= 0;
  });
  return [...header, ...others];
}

/** The files that an Obsidian canvas shows, and the links on its cards. */
export function linksOnCanvas(json: string): Reference[] {
  const nodes: unknown = attempt(() => JSON.parse(json.trim()).nodes);
  return (Array.isArray(nodes) ? nodes : []).flatMap((node: { file?: unknown; text?: unknown } | null) => [
    ...(typeof node?.file === "string" ? [referenceTo(`/${node.file}`, "link", true)] : []),
    ...(typeof node?.text === "string" ? allLinksIn(node.text, false) : []),
  ]);
}

function linksInHtml(html: string): Reference[] {
  return [...html.matchAll(ATTRIBUTE)].flatMap(([, double, single, bare]) =>
    linkTo(parser().utils.unescapeAll(double ?? single ?? bare ?? "")),
  );
}

function linkTo(address: string): Reference[] {
  const path = pathIn(address);
  return path ? [referenceTo(path, "link", true)] : [];
}
