/** The one validator: invariants 3 to 5, when a proposal is queued and again when it is applied. */
import type { Edge, Snapshot } from "../brain/brain";
import { bodyOf, isEpisode, type Note } from "../brain/note";
import { isOwnAncestor } from "../brain/tree";
import { Conflict } from "./conflict";
import { claimsOf, type Evidence, evidenceOf, type FileChange, type Proposal } from "./proposal";
import { comparable, findQuotation } from "./quotation";

export interface Triable extends Snapshot {
  trial<Result>(texts: ReadonlyMap<string, string | undefined>, look: (brain: Snapshot) => Result): Result;
}

/** Throws a `Conflict` that names the first promise that the changes would break. */
export function validate(proposal: Proposal, changes: readonly FileChange[], brain: Triable): void {
  for (const evidence of evidenceOf(proposal)) checkQuotation(evidence, brain);
  const isKnowledge = proposal.kind === "note" || proposal.kind === "synthesis";
  if (isKnowledge && claimsOf(proposal).length === 0)
    throw new Conflict("A knowledge note needs a claim with its quotation");
  for (const change of changes) checkEpisode(change, proposal, changes, brain);
  checkLosses(proposal, changes, brain);
  checkGraph(changes, brain);
}

/** Where a note's quotation stands now, as offsets into its text. */
export function locate(evidence: Pick<Evidence, "quote" | "start">, note: Note): readonly [number, number] | undefined {
  return findQuotation(note.text, evidence.quote, note.bodyStart + evidence.start);
}

export function checkQuotation(evidence: Evidence, brain: Snapshot): void {
  const note = brain.notes.get(evidence.source);
  if (!note && evidence.origin !== "note") return;
  if (!note) throw new Conflict(`Its source ${evidence.source} is gone`);
  if (!locate(evidence, note))
    throw new Conflict(`${evidence.source} no longer says "${comparable(evidence.quote).slice(0, 60).normalize()}"`);
}

function checkEpisode(
  { path, before, after }: FileChange,
  proposal: Proposal,
  changes: readonly FileChange[],
  brain: Snapshot,
): void {
  const note = brain.notes.get(path);
  if (before === undefined || !note || !isEpisode(note)) return;
  const move = proposal.operations.find((operation) => operation.op === "move" && operation.path === path);
  const text = move?.op === "move" ? changes.find((change) => change.path === move.to)?.after : after;
  const body = (of: string): string => of.slice(brain.layout.readHeader(of).bodyStart);
  // New page properties need a blank line beneath them.
  const kept = text !== undefined && (body(text) === body(before) || body(text).replace(/^\r?\n/, "") === body(before));
  if (!kept) throw new Conflict(`${path} is an episode, and an episode's body is never edited`);
}

/** In a merge, and wherever a file is removed, each line that goes must turn up again or be listed. */
function checkLosses(proposal: Proposal, changes: readonly FileChange[], brain: Snapshot): void {
  const typed = new Set(proposal.edits.map((edit) => edit.path));
  const losing = changes.filter(
    ({ before, after }) => before !== undefined && (after === undefined || proposal.kind === "merge"),
  );
  if (losing.length === 0) return;
  const untyped = (change: FileChange): string =>
    proposal.edits.find((edit) => edit.path === change.path)?.base ?? change.after ?? "";
  const replaced = proposal.operations.flatMap((operation) => (operation.op === "replace" ? [operation] : []));
  const kept = comparable([...changes.map(untyped), ...(proposal.losses ?? [])].join("\n"));
  for (const { path } of losing) {
    const note = brain.notes.get(path);
    const isRelinked = (line: string): boolean =>
      replaced.some(
        (each) => each.path === path && wordsOf(each.find) === wordsOf(each.text) && each.find.includes(line.trim()),
      );
    const lost =
      note &&
      !typed.has(path) &&
      bodyOf(note)
        .split("\n")
        .find((line) => !kept.includes(comparable(line)) && !isRelinked(line));
    if (lost) throw new Conflict(`It would lose this line of ${path}: "${lost.trim().slice(0, 60)}"`);
  }
}

/** Text without its links, so that repointing one does not count as losing the line. */
function wordsOf(text: string): string {
  return text.replace(/\[\[[^[\]]*\]\]|\[[^[\]]*\]\([^()]*\)/g, "");
}

function checkGraph(changes: readonly FileChange[], brain: Triable): void {
  if (changes.length === 0) return;
  const texts = new Map(changes.map(({ path, after }) => [path, after]));
  const resolved = changes
    .flatMap(({ path }) => [...brain.edgesTo(path), ...brain.edgesFrom(path)])
    .filter((edge) => edge.to !== undefined);
  const looping = new Set([...texts.keys()].filter((path) => isOwnAncestor(brain, path)));
  const created = changes.filter((change) => change.before === undefined).map((change) => change.path);
  const same = (a: Edge, b: Edge): boolean =>
    a.reference.target === b.reference.target && a.reference.role === b.reference.role;

  const taken = brain.trial(texts, (after) => {
    for (const edge of resolved) {
      if (!after.edgesFrom(edge.from).some((each) => same(each, edge) && each.to === undefined)) continue;
      throw new Conflict(`It would break the link to "${edge.reference.target}" in ${edge.from}`);
    }
    const loop = [...texts.keys()].find((path) => !looping.has(path) && isOwnAncestor(after, path));
    if (loop) throw new Conflict(`It would make ${loop} its own ancestor`);
    return created.flatMap((path) => after.edgesTo(path));
  });
  for (const edge of taken) {
    const former = brain.edgesFrom(edge.from).find((each) => same(each, edge))?.to;
    if (former === undefined || texts.has(former)) continue;
    throw new Conflict(
      `${edge.to} would take the link to "${edge.reference.target}" in ${edge.from} away from ${former}`,
    );
  }
}
