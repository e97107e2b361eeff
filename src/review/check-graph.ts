/** The validator's checks on the graph: no change breaks a link, takes one from another note, or makes a parent cycle. */

import { Conflict } from "../base";
import type { Snapshot } from "../brain/brain";
import { isSpelledOut, type Link, strayLinksFrom, strayLinksTo } from "../brain/stray-links";
import { isOwnAncestor } from "../brain/tree";
import type { Reference } from "../markdown";
import type { FileChange } from "./proposal";

/** A brain on which new texts can be tried, and taken off again. */
export interface TrialBrain extends Snapshot {
  trial<Result>(texts: ReadonlyMap<string, string | undefined>, look: (brain: Snapshot) => Result): Result;
}

/** `heirs` are the notes that may take over the links of one that goes, besides those that change. */
export function checkGraph(changes: readonly FileChange[], heirs: readonly string[], brain: TrialBrain): void {
  if (changes.length === 0) return;
  const texts = new Map(changes.map(({ path, after }) => [path, after]));
  const resolved = changes
    .flatMap(({ path }) => [...brain.edgesTo(path), ...brain.edgesFrom(path)])
    .filter((edge) => edge.to !== undefined);
  const removed = changes.filter(({ after }) => after === undefined).map(({ path }) => path);
  const orphaned = [...removed.flatMap((path) => brain.edgesTo(path)), ...strayLinksTo(removed, brain)].map((link) => ({
    ...link,
    wasSpelledOut: isSpelledOut(link, brain),
  }));
  const looping = new Set([...texts.keys()].filter((path) => isOwnAncestor(brain, path)));
  const created = changes.filter((change) => change.before === undefined).map((change) => change.path);
  const broken = ({ from, reference }: Link): Conflict =>
    // Nothing of a file that the owner has excluded is repeated, since this may be shared.
    new Conflict(
      brain.notes.has(from)
        ? `It would break the link to "${reference.target}" in ${from}`
        : "It would break a link on a canvas or in an ignored file",
    );

  const taken = brain.trial(texts, (after) => {
    const edgeFor = finder((from) => after.edgesFrom(from));
    const strayFor = finder((from) => strayLinksFrom(from, after).map((reference) => ({ from, reference })));
    for (const link of resolved) {
      const edge = edgeFor(link);
      if (edge && edge.to === undefined) throw broken(link);
    }
    for (const link of orphaned) {
      if (!edgeFor(link) && !strayFor(link)) continue;
      const to = after.resolve(link.reference.target, link.from, link.reference.isPath)?.path;
      const isHeir = to !== undefined && (texts.has(to) || heirs.includes(to));
      if (!isHeir || (link.wasSpelledOut && !isSpelledOut(link, after))) throw broken(link);
    }
    const loop = [...texts.keys()].find((path) => !looping.has(path) && isOwnAncestor(after, path));
    if (loop) throw new Conflict(`It would make ${loop} its own ancestor`);
    return created.flatMap((path) => after.edgesTo(path));
  });
  const formerEdgeFor = finder((from) => brain.edgesFrom(from));
  for (const edge of taken) {
    const former = formerEdgeFor(edge)?.to;
    if (former === undefined || texts.has(former)) continue;
    throw new Conflict(
      `${edge.to} would take the link to "${edge.reference.target}" in ${edge.from} away from ${former}`,
    );
  }
}

/** Gives a function that finds, among the links of a file, one that is written as a given link is. */
function finder<Found extends Link>(linksFrom: (path: string) => readonly Found[]): (link: Link) => Found | undefined {
  const files = new Map<string, Map<string, Found>>();
  const keyOf = ({ role, isPath, target }: Reference): string => `${role} ${isPath} ${target}`;
  return ({ from, reference }: Link): Found | undefined => {
    const links = files.get(from) ?? new Map(linksFrom(from).map((each) => [keyOf(each.reference), each]));
    files.set(from, links);
    return links.get(keyOf(reference));
  };
}
