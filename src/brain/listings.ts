/** Which memories an agent can find from its index: those that it lists, and those in the hubs that it leads to. */

import { memoized } from "../base";
import {
  allLinksIn,
  firstText,
  isListItem,
  linksIn,
  type Reference,
  referenceTo,
  withoutBullet,
  withoutCode,
} from "../markdown";
import type { Snapshot } from "./brain";
import { indexFiles } from "./notes/layout";
import { bodyOf, type Note } from "./notes/note";

const FILE_NAME = /(?<![\w./:-])[\w./-]{1,200}\.md\b/g;
/** A line with this many links is a list, however it is written. */
const LISTED_IN_A_LINE = 3;

export interface IndexLine {
  /** With its line end. */
  readonly text: string;
  /** Offsets are into the line. */
  readonly links: readonly Reference[];
  /** A list item that opens with its only link. Anything else is the owner's prose. */
  readonly isEntry: boolean;
}

export function indexLines(text: string): IndexLine[] {
  const prose = withoutCode(text);
  let at = 0;
  return text.split(/(?<=\n)/).map((line) => {
    const links = linksIn(prose.slice(at, at + line.length), 0, false).filter(({ role }) => role === "link");
    at += line.length;
    const lead = withoutBullet(line.slice(0, links[0]?.start).trimStart());
    return { text: line, links, isEntry: links.length === 1 && isListItem(line.trimStart()) && /^[*_]*$/.test(lead) };
  });
}

/** The paths of notes that a text spells out, in a link or not. */
export function notePathsIn(text: string): string[] {
  return text.match(/[\w./-]{1,200}\.md\b/g) ?? [];
}

export function isMemoryType(name: string): boolean {
  return ["user", "feedback", "project", "reference"].includes(name);
}

/** The type that a memory states, such as "feedback". */
export function memoryTypeOf({ fields }: Note): string | undefined {
  const { metadata } = fields;
  return (
    firstText(typeof metadata === "object" && metadata ? { ...metadata } : {}, "type") ?? firstText(fields, "type")
  );
}

/** By the path of each note that can be found, the nearest file that lists it. */
export function listingsOf(brain: Snapshot): Map<string, string> {
  const listings = new Map<string, string>();
  const reached = new Set(indexFiles(brain.layout));
  for (const from of reached) {
    for (const path of listedIn(from, brain)) {
      if (!listings.has(path)) listings.set(path, from);
      reached.add(path);
    }
  }
  return listings;
}

/** Whether the index reaches a note only through a hub. */
export function isInHub(path: string, brain: Snapshot): boolean {
  const listing = brain.notes.has(path) ? listingsOf(brain).get(path) : undefined;
  return listing !== undefined && !indexFiles(brain.layout).includes(listing);
}

/** The other notes that a note lists. */
export function listedIn(from: string, brain: Snapshot): string[] {
  const note = brain.notes.get(from);
  return (note ? listedNames(note) : []).flatMap(({ target, isPath }) => {
    const path = brain.resolve(target, from, isPath)?.path;
    return path === undefined || path === from ? [] : [path];
  });
}

/** A memory lists only what its items and rows open with, since its prose links in passing. A mere hub lists all it names. */
const listedNames = memoized((note: Note): Reference[] => {
  const body = bodyOf(note);
  if (!isMemoryType(memoryTypeOf(note) ?? "")) {
    // An agent also names a memory from above its folder.
    const names = (body.match(FILE_NAME) ?? []).flatMap((name) => [name, ...(/(?<=memory\/).+/.exec(name) ?? [])]);
    const named = names.map((name) => referenceTo(name, "link", true));
    return [...allLinksIn(body, false), ...named];
  }
  return indexLines(body).flatMap(({ text, links }) => {
    const lead = text.slice(0, links[0]?.start);
    const opensItem = isListItem(text) && !/\p{L}/u.test(withoutBullet(lead));
    return opensItem || lead.startsWith("|") || links.length >= LISTED_IN_A_LINE ? links : [];
  });
});
