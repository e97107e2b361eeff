/** Goes through a brain for the links that have gone astray, in the notes whose bodies may be edited. */

import { posix } from "node:path";
import { fold, groupBy } from "../../base";
import { type Address, addressesIn, withoutCode } from "../../markdown";
import type { Edge, Snapshot } from "../brain";
import { belongsToProgram } from "../generated";
import type { Moves } from "../moves";
import type { Layout } from "../notes/layout";
import { bodyOf, isConflictCopy, isEpisode, isKnowledge, type Note } from "../notes/note";
import { quotationsIn } from "../notes/observation";
import { observationsOf, sourceNote } from "../sources";
import { type Meaning, Meanings } from "./meanings";

export interface AstrayLink extends Meaning {
  readonly note: Note;
  readonly address: Address;
}

/** Nobody leaves more different links than this dead in one way. Some tool of the owner's follows them. */
export const HABIT = 20;

/** Where an address of a file may begin: a path that is not the web's, or an embedded attachment. */
const FILE_ADDRESS = /(?:\]\(|\]: |\b(?:src|href)=["']?)(?!["'<]?(?:https?:|#))|!\[\[[^\]\n.]*\./;

/** Looking for the signs is many times quicker than the pattern. */
function mayAddressFile(text: string): boolean {
  return ["](", "]: ", "=", "![["].some((sign) => text.includes(sign)) && FILE_ADDRESS.test(text);
}

/** One for each address of a note, however often the note repeats it. */
export function astrayLinks(brain: Snapshot, moves: Moves, among: Iterable<Note> = brain.notes.values()): AstrayLink[] {
  const meanings = new Meanings(brain, moves);
  const suspects: AstrayLink[] = [];
  for (const note of among) {
    if (isEpisode(note) || note.type === "template" || !note.editable || !mayHoldAstray(note, brain, moves)) continue;
    if (belongsToProgram(note)) continue;
    for (const address of addressesIn(note.text, brain.layout.labelFirst)) {
      const meaning = meaningIn(note, address, meanings, brain);
      if (meaning) suspects.push({ note, address, ...meaning });
    }
  }
  return [...groupBy(withoutHabits(suspects, brain), ({ note }) => note)].flatMap(([note, links]) => {
    // Finding the code in a note takes far longer than finding its links, so it is done last.
    const starts = new Set(isConflictCopy(note) ? [] : addressesOf(note, brain.layout).map(({ start }) => start));
    const real = links.filter((link) => starts.has(link.address.start) && !isQuotedByName(link, brain));
    return [...groupBy(real, ({ address }) => keyOf(address)).values()].flatMap(([first, ...others]) =>
      first && others.every(({ paths }) => paths[0] === first.paths[0]) ? [first] : [],
    );
  });
}

function withoutHabits(links: readonly AstrayLink[], { layout }: Snapshot): AstrayLink[] {
  const ways: Meaning["by"][] = layout.resolves.isGuess ? ["slug", "name"] : ["slug"];
  const namesBy = (way: Meaning["by"]): string[] =>
    links.flatMap(({ by, address }) => (by === way ? fold(address.target) : []));
  const habits = ways.filter((way) => new Set(namesBy(way)).size > HABIT);
  return links.filter(({ by }) => !habits.includes(by));
}

/** The links in a knowledge note's quotations that work in their source, and not here. */
export function astrayQuotedLinks(note: Note, brain: Snapshot): Address[] {
  if (!isKnowledge(note) || !mayAddressFile(note.text)) return [];
  if (
    !observationsOf(note, brain)
      .flatMap(quotationsIn)
      .some(({ quote = "" }) => mayAddressFile(quote))
  )
    return [];
  const meanings = new Meanings(brain);
  return addressesOf(note, brain.layout).filter((address) => {
    const source = quotedFrom(note, address, brain);
    return source && fromSource(address, note, source, meanings);
  });
}

/** The addresses in a note's body, outside code and hidden text, and those in the links of its frontmatter. */
export function addressesOf(note: Note, { labelFirst }: Layout): Address[] {
  const { text, bodyStart, frontmatter, references } = note;
  const isStated = ({ target }: Address): boolean =>
    frontmatter === "valid" && references.some((each) => each.key !== undefined && each.target === target);
  const all = addressesIn(text.slice(0, bodyStart) + withoutCode(bodyOf(note)), labelFirst);
  return all.filter((address) => address.start >= bodyStart || isStated(address));
}

export function keyOf({ form, written }: Address): string {
  return `${form === "wikilink"} ${written}`;
}

/** A name that finds nothing is a wanted page, unless it holds a folder, an extension, an encoding or an id. */
function mayHoldAstray({ path, text }: Note, brain: Snapshot, moves: Moves): boolean {
  const isSuspect = ({ to, match, reference: { role, target } }: Edge): boolean =>
    match !== "file" && role !== "implied" && (to !== undefined || !moves.isEmpty || /[/.%\d]/.test(target));
  return brain.edgesFrom(path).some(isSuspect) || mayAddressFile(text);
}

function meaningIn(note: Note, address: Address, meanings: Meanings, brain: Snapshot): Meaning | undefined {
  const source = quotedFrom(note, address, brain);
  if (source === undefined) return meanings.of(address, note.path);
  return source ? fromSource(address, note, source, meanings) : undefined;
}

/** A quotation's link means what it means in its source. Any other change to it would be a misquotation. */
function fromSource(address: Address, note: Note, source: Note, meanings: Meanings): Meaning | undefined {
  if (address.form === "wikilink" || meanings.beside(address, note.path)) return undefined;
  const path = meanings.beside(address, source.path);
  return path && !meanings.isFoundAnyway(address) ? { paths: [path], by: "path" } : undefined;
}

/** The note from which an address is quoted. Null where it is quoted from something else, and nothing outside a quotation. */
function quotedFrom(note: Note, { start, written }: Address, brain: Snapshot): Note | null | undefined {
  const claim = observationsOf(note, brain).find((each) => each.start <= start && start < each.end);
  const passage = claim && quotationsIn(claim).find(({ quote }) => quote?.includes(written));
  return passage && (sourceNote(brain, passage.source, note.path) ?? null);
}

/** Whether a claim quotes the link, and would no longer be found in its source once the link has another name. */
function isQuotedByName({ note, address, paths }: AstrayLink, brain: Snapshot): boolean {
  const name = posix.basename(address.target);
  if (paths.some((path) => [name, `${name}.md`].includes(posix.basename(path)))) return false;
  return brain.edgesTo(note.path).some(({ from }) => {
    const citing = brain.notes.get(from);
    const written = posix.basename(address.written);
    return (
      citing &&
      observationsOf(citing, brain)
        .flatMap(quotationsIn)
        .some(({ quote }) => quote?.includes(written))
    );
  });
}
