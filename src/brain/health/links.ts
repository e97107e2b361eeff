/** Finds the links that lead nowhere, and the pages that they await. A vault may have tens of thousands. */
import { addTo, counted, fold } from "../../base";
import type { Edge, Snapshot } from "../brain";
import { astrayLinks, astrayQuotedLinks, HABIT } from "../links/astray";
import { unfollowedName } from "../links/meanings";
import { Moves } from "../moves";
import type { NameKind } from "../notes/layout";
import { isEpisode, type Note } from "../notes/note";
import type { HealthFinding } from "./metrics";

/** A link that finds no note. It is broken unless it leads to some other file. */
export interface LooseLink {
  readonly finding: HealthFinding;
  /** Present where it may name such a file, which can come or go while no note changes. */
  readonly edge?: Edge;
  /** Present where it does find a note, but by a kind of name that the brain's own tool does not follow, or is a picture. */
  readonly by?: NameKind | "picture";
}

/** They stay as they are until the note or one of its edges changes. */
export function looseLinksOf(note: Note, edges: readonly Edge[], brain: Snapshot): LooseLink[] {
  const { path, title } = note;
  const links: LooseLink[] = [];
  for (const edge of edges) {
    if (edge.match === "file") continue;
    const { role, target, isPath, start, end } = edge.reference;
    if (edge.to !== undefined) {
      const meant = role === "link" && !isPath && !isEpisode(note) && brain.notes.get(edge.to);
      const by = meant && meant.type !== "template" && unfollowedName(target, meant, path, brain);
      if (by) links.push({ finding: { path, title, detail: target, start, end }, by });
      continue;
    }
    if ((role !== "link" && role !== "field") || target.includes("://")) continue;
    if (isPath && isNotation(target, note.text.charAt((start ?? 0) - 1))) continue;
    const finding = { path, title, detail: target, start, end, normal: brain.layout.wantedPages && !isPath };
    if (isPath || target.includes(".")) links.push({ finding, edge });
    else if (!brain.surroundings.leadsSomewhere(edge)) links.push({ finding });
  }
  // A quotation's links are its source's to answer for, unless they work there and not here.
  for (const { target, start, end } of astrayQuotedLinks(note, brain))
    links.push({ finding: { path, title, detail: target, start, end } });
  return links;
}

/** Whether a link that finds nothing is a formula or a call, as `a[i](x)` is, or only shows how links are written. */
function isNotation(target: string, before: string): boolean {
  if (/\.\w+$/.test(target)) return false;
  return /[\p{L}\d_{)\]]/u.test(before) || /[{}]|^(?:\w|url|link)$/i.test(target);
}

/** By their notes, the pictures that miss their files and that `tidy` can find. Others may only be kept out of a clone. */
export function astrayPictures(notes: readonly Note[], brain: Snapshot): Map<Note, LooseLink[]> {
  const pictures = new Map<Note, LooseLink[]>();
  const among = notes.filter(({ text }) => text.includes("!["));
  for (const { note, address } of among.length > 0 ? astrayLinks(brain, new Moves(brain), among) : []) {
    const { target, start, end } = address;
    const isLink = note.references.some((each) => (each.start ?? end) <= start && start < (each.end ?? 0));
    const finding = { path: note.path, title: note.title, detail: target, start, end };
    if (!isLink && start >= note.bodyStart) addTo(pictures, note, { finding, by: "picture" });
  }
  return pictures;
}

/** A wikilink with a folder awaits no page where a file of that name lies elsewhere. That can change while its note does not. */
export function asFound(link: HealthFinding, brain: Snapshot): HealthFinding {
  const { normal, detail: target = "" } = link;
  const isAstray = normal && target.includes("/") && !brain.layout.resolves.hasNamespaces;
  return isAstray && brain.namesakesOf(target).length > 0 ? { ...link, normal: false } : link;
}

/** Those that are no habit of the owner's, which are the ones that `tidy` mends. */
export function unfollowedAmong(links: readonly LooseLink[]): HealthFinding[] {
  const slugs = new Set(links.flatMap(({ by, finding }) => (by === "slug" ? fold(finding.detail ?? "") : [])));
  return links.filter(({ by }) => by !== "slug" || slugs.size <= HABIT).map(({ finding }) => finding);
}

/** One finding for each page that these unresolved links await, ranked by how many notes want it. `links` are by path. */
export function wantedPages(links: readonly HealthFinding[]): HealthFinding[] {
  const pages = new Map<string, { readonly first: HealthFinding; last: string; wanting: number }>();
  for (const link of links) {
    if (!link.normal) continue;
    const name = fold(link.detail ?? "");
    const page = pages.get(name);
    if (!page) pages.set(name, { first: link, last: link.path, wanting: 1 });
    else if (page.last !== link.path) [page.last, page.wanting] = [link.path, page.wanting + 1];
  }
  const details = new Map<number, string>();
  return [...pages.values()]
    .sort((a, b) => b.wanting - a.wanting)
    .map(({ first: { path, detail: title = "", start, end }, wanting }) => {
      const detail = details.get(wanting) ?? `wanted by ${counted(wanting, "note")}`;
      details.set(wanting, detail);
      return { path, title, detail, start, end, normal: true };
    });
}

/** Whether a link is broken. Where links to unwritten pages are normal, only a path has to resolve. */
export function leadsNowhere(edge: Edge, brain: Snapshot): boolean {
  const { role, isPath } = edge.reference;
  if (edge.to !== undefined || (role !== "link" && role !== "field")) return false;
  return (isPath || !brain.layout.wantedPages) && !brain.surroundings.leadsSomewhere(edge);
}
