/** When a note is merged away, this works out how the links to it go on leading to its text. */

import { fold, folderOf, groupBy, once, slug, stemOf } from "../../base";
import type { Edge, Snapshot } from "../../brain/brain";
import { isEpisode, type Note } from "../../brain/notes/note";
import { sourceNote } from "../../brain/sources";
import { type Link, strayLinksTo } from "../../brain/stray-links";
import { anchorOf, bracketed, hasWikilink, isDefinition, isLoneWikilink, isWikilink, listOf } from "../../markdown";
import { listedName } from "../../review/operations/claims";
import type { Operation } from "../../review/proposal";
import { canEdit, set } from "../shared/changes";

/** A way of naming that so few names have is not the owner's. */
const RARE = 0.1;

/** What is known of all the merges that are being worked out together. */
export interface Merging {
  readonly brain: Snapshot;
  /** The stray links to any of their notes, by where they lead. */
  readonly strays: ReadonlyMap<string | undefined, readonly Link[]>;
  /** All the notes with a file name, in any case and any folder. */
  namesakes(note: Note): readonly string[];
  /** False for a name with spaces in a brain whose names nearly all do without. */
  isUsualName(note: Note): boolean;
  /** For each note that goes, the one that gains its text. */
  readonly heirs: Map<string, string>;
}

export function mergingOf(notes: readonly Note[], brain: Snapshot): Merging {
  const links = strayLinksTo(
    notes.map(({ path }) => path),
    brain,
  );
  const strays = groupBy(links, ({ from, reference }) => brain.resolve(reference.target, from, reference.isPath)?.path);
  const byName = once(() => groupBy(brain.notes.keys(), (path) => fold(stemOf(path))));
  const avoidsSpaces = once(() => {
    const names = [...byName().keys()].filter((name) => /\p{L}[ _-]\p{L}/u.test(name));
    return names.filter((name) => name.includes(" ")).length < names.length * RARE;
  });
  return {
    brain,
    strays,
    namesakes: ({ path }) => byName().get(fold(stemOf(path))) ?? [],
    isUsualName: ({ path }) => !stemOf(path).includes(" ") || !avoidsSpaces(),
    heirs: new Map(),
  };
}

/**
 * The operations by which every link to `loser` leads to `survivor`, in the brain's own tool too. They come after the
 * fold. Nothing where some link can neither be rewritten nor stay.
 */
export function linksFollowing(loser: Note, survivor: Note, merging: Merging): Operation[] | undefined {
  const { brain, strays, heirs } = merging;
  if (isReadOtherwise(loser, survivor, merging)) return undefined;
  const isAffected = (link: Link): boolean => !stillLeadsTo(survivor, link, loser, brain);
  const edges = brain.edgesTo(loser.path).filter(isAffected);
  const isInside = ({ from }: Link): boolean => from === loser.path || from === survivor.path;
  const canMove = (edge: Edge): boolean => (isInside(edge) ? isInBody(edge, brain) : canRepoint(edge, brain));
  const movable = edges.filter(canMove);
  const fixed = [...edges.filter((edge) => !canMove(edge)), ...(strays.get(loser.path) ?? []).filter(isAffected)];
  const isByTitle = ({ reference }: Link): boolean => !reference.isPath && fold(reference.target) === fold(loser.title);
  if (fixed.length > 0 && !(brain.layout.linksByAlias && fixed.every(isByTitle) && !loser.title.includes(",")))
    return undefined;

  // A link in a note that is itself being merged away may be in its heir by the time that this is accepted.
  const inherited = movable.flatMap((edge): Edge[] => {
    const from = edge.from === loser.path ? survivor.path : heirs.get(edge.from);
    return from !== undefined && edge.reference.key === undefined ? [{ ...edge, from }] : [];
  });
  const moved = [...movable.filter(({ from }) => from !== loser.path), ...inherited];
  const alias: Operation = { op: "list", path: survivor.path, key: "alias", add: [loser.title], remove: [] };
  return [...(fixed.length > 0 ? [alias] : []), ...repointing(moved, loser, survivor, brain)];
}

/**
 * Whether a tool may give the loser links that the graph gives to another note. Foam keeps a space at the end of a name,
 * and chooses among namesakes in several folders by their case.
 */
function isReadOtherwise(loser: Note, survivor: Note, { brain, namesakes }: Merging): boolean {
  const stem = fold(stemOf(loser.path));
  const isElsewhere = (path: string): boolean => path !== loser.path && folderOf(path) !== folderOf(survivor.path);
  if (stem === fold(stemOf(survivor.path))) return namesakes(survivor).some(isElsewhere);
  const isPadded = ({ from, reference: { start = 0, end = 0 } }: Edge): boolean =>
    fold(brain.notes.get(from)?.written.slice(start, end) ?? "").includes(stem);
  return stem !== stem.trim() && brain.edgesTo(survivor.path).some(isPadded);
}

/** Whether a link finds the survivor as it is written. */
function stillLeadsTo(survivor: Note, link: Link | Edge, loser: Note, brain: Snapshot): boolean {
  const { target, isPath } = link.reference;
  if (isPath) return false;
  const [name, stem] = [stemOf(target), stemOf(survivor.path)];
  const isBeside = folderOf(loser.path) === folderOf(survivor.path) || !target.includes("/");
  // Every tool finds a file whatever its case.
  if (isBeside && fold(name) === fold(stem)) return true;
  const match = "match" in link ? link.match : "file";
  if (match === "file" && !brain.layout.linksByAlias) return false;
  // The link never depended on a file's name. The survivor gains the loser's aliases.
  const aliases = [...listOf(loser.fields.aliases), ...listOf(loser.fields.alias)];
  if ([...survivor.identifiers, ...aliases].some((each) => fold(each) === fold(target))) return true;
  return match === "description" && [stem, survivor.title].some((each) => slug(each) === slug(target));
}

/** Whether it is a link or a link's definition, in a body that may be edited. */
function isInBody({ from, reference: { role, key, start, end } }: Edge, brain: Snapshot): boolean {
  const referrer = brain.notes.get(from);
  if (!referrer || isEpisode(referrer) || key !== undefined || start === undefined) return false;
  return role === "link" || isDefinition(referrer.written.slice(start, end));
}

/** Whether a reference can be pointed elsewhere. Those in an episode's body or a quotation cannot, nor can tags. */
export function canRepoint(edge: Edge, brain: Snapshot): boolean {
  const { from, to, reference } = edge;
  const referrer = brain.notes.get(from);
  if (!referrer || from === to || !canEdit(referrer)) return false;
  if (reference.key === undefined) return isInBody(edge, brain);
  return listOf(referrer.fields[reference.key]).every((value) => !hasWikilink(value) || isLoneWikilink(value));
}

export function repointing(edges: readonly Edge[], loser: Note, survivor: Note, brain: Snapshot): Operation[] {
  const places = new Map(edges.map(({ from, reference: { key } }) => [`${from}\n${key}`, { path: from, key }]));
  return [...places.values()].flatMap(({ path, key }): Operation[] => {
    const referrer = brain.notes.get(path);
    if (key === undefined || !referrer) return [{ op: "relink", path, from: loser.path, to: survivor.path }];
    const values = listOf(referrer.fields[key]);
    const naming = (note: Note): string[] => values.filter((value) => sourceNote(brain, value, path) === note);
    const remove = naming(loser);
    const name = isWikilink(remove[0] ?? "")
      ? bracketed(listedName(survivor, path, brain))
      : brain.layout.reference(survivor, path, brain);
    const add = path === survivor.path || naming(survivor).length > 0 ? [] : [name];
    const isSingle = values.length === 1 && typeof referrer.fields[key] === "string";
    return [isSingle ? set(referrer, key, add[0] ?? null) : { op: "list", path, key, add, remove }];
  });
}

/** The headings and blocks of a note that links lead to. */
export function anchorsTo({ path }: Note, brain: Snapshot): string[] {
  return brain
    .edgesTo(path)
    .flatMap(
      ({ from, reference: { start = 0, end = 0 } }) =>
        anchorOf(brain.notes.get(from)?.written.slice(start, end) ?? "") ?? [],
    );
}
