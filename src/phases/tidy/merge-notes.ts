/** The proposal that merges one knowledge note into another. Code makes it, so no model's words reach a file. */

import { clipped, counted, fold, hashOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { indexFiles } from "../../brain/notes/layout";
import { bodyOf, isConflictCopy, isSetAside, type Note } from "../../brain/notes/note";
import { strayLinksTo } from "../../brain/stray-links";
import { headingLevel, listOf, openingLine } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import {
  CONFIDENCES,
  confidenceFrom,
  independentSources,
  MATURITIES,
  maturityFrom,
  statedConfidence,
} from "../../review/claims/confidence";
import { listedName } from "../../review/operations/claims";
import type { Draft, Operation } from "../../review/proposal";
import { lineKey } from "../../review/validate";
import { set } from "../shared/changes";
import { titleLine, uniqueFields, uniqueHooks, uniqueText } from "./carry-over";
import { canRepoint, repointing } from "./following-links";

/** The note to keep comes first: the better evidenced, else the one that a model prefers, else the more linked. */
export function survivorFirst(a: Note, b: Note, brain: Snapshot, argued?: Note): readonly [Note, Note] {
  const merits = (note: Note): number[] => [
    -Number(isConflictCopy(note, brain)),
    Math.max(independentSources(brain.layout.observations.read(note.text)), listOf(note.fields.sources).length),
    Number(note === argued),
    brain.edgesTo(note.path).length,
    -Number(COPY.test(note.title)),
    bodyOf(note).trim().length,
    filingDepth(note),
    -note.path.length,
  ];
  const theirs = merits(b);
  const leads = merits(a).map((merit, index) => merit - (theirs[index] ?? 0));
  return (leads.find(Boolean) ?? 0) < 0 ? [b, a] : [a, b];
}

/** Of two copies the deeper one has been filed, unless it has been set aside. */
export function filingDepth(note: Note): number {
  return isSetAside(note) ? 0 : note.path.split("/").length;
}

/** What file managers add to the name of a copy. */
export const COPY = /[ -]*(\(\d+\)|\(?\bcopy( \d+)?\)?)$/i;

/** A key that gives only a note's name. */
const NAME = /^(?:id|permalink|name): /;

/** The lost lines that say more than a name. */
export function lostWords(losses: readonly string[] = []): string[] {
  return losses.filter((line) => !NAME.test(line) && headingLevel(line) !== 1);
}

export type MergeDraft = Draft & { operations: Operation[] };

/**
 * The survivor gains what only the loser says, and links are repointed. The loser is deleted, or stays as a stub.
 * `repeated` is the loser's text, where that says the same in other words and so is not carried over.
 */
export function noteMergeDraft(
  survivor: Note,
  loser: Note,
  why: string,
  brain: Snapshot,
  repeated?: readonly string[],
): MergeDraft {
  const { layout } = brain;
  const text = repeated ? "" : uniqueText(loser, survivor, brain);
  const fields = uniqueFields(loser, survivor, brain);
  const incoming = brain.edgesTo(loser.path);
  const movable = incoming.filter((edge) => canRepoint(edge, brain));
  const needsStub = fields.mustStay || movable.length < incoming.length || strayLinksTo(loser.path, brain).length > 0;
  const heading = titleLine(loser);
  const kept = new Set(`${bodyOf(survivor)}\n${text}`.split("\n").map(lineKey));
  const isKept = (line: string): boolean => kept.has(lineKey(line));
  const isOutline = layout.readHeader(survivor.text).form === "properties";
  const aliasKey = "alias" in survivor.fields || isOutline ? "alias" : "aliases";
  const isNewName =
    !needsStub && !layout.lacks.titles && fold(loser.title) !== fold(survivor.title) && !loser.title.includes(",");
  const gap = /\n\r?\n$/.test(survivor.text) || isOutline ? "" : "\n";

  const operations: Operation[] = [
    ...fields.operations,
    ...(isNewName ? [{ op: "list" as const, path: survivor.path, key: aliasKey, add: [loser.title], remove: [] }] : []),
    ...regraded(survivor, text, brain),
    ...repointing(movable, loser, survivor, brain),
    ...(text ? [{ op: "append" as const, path: survivor.path, text: gap + text }] : []),
    { op: "delete", path: loser.path, hash: hashOf(loser.written) },
    ...(needsStub ? stub(loser, survivor, brain) : []),
  ];
  const fate = needsStub ? "stays as a stub, since not all that points to it or is in it can be moved" : "is deleted";
  const losses = [
    ...(needsStub ? [] : fields.losses),
    ...(heading && !isKept(heading) ? [heading] : []),
    ...(repeated ?? []).filter((line) => !isKept(line)),
    ...uniqueHooks(loser, survivor, brain),
  ];
  const lost = lostWords(losses).map((line) => `“${clipped(line, 160)}”`);
  const gains = lost.length > 0 ? "the text that only the other has" : "all that only the other says";
  const says = lost.length > 0 && !repeated ? "has all the other's text" : "says all that the other does";
  const left = lost.length > 0 ? ` Not carried over: ${lost.join("; ")}.` : "";
  // A line in the layout's index is removed, not repointed.
  const listings = indexFiles(layout);
  const repointed = movable.filter(({ from }) => !listings.includes(from)).length;
  const links = repointed > 0 ? ` It repoints ${counted(repointed, "link")}.` : "";
  const merged = loser.title === survivor.title ? "two notes called" : `“${loser.title}” into`;
  return {
    kind: "merge",
    title: `Merge ${merged} “${survivor.title}”`,
    reason: `${why} ${survivor.path} ${text ? `gains ${gains}` : says}, and ${loser.path} ${fate}.${links}${left}`,
    targets: [survivor.path, loser.path],
    holds: [survivor.path, loser.path],
    evidence: [survivor, loser].flatMap(opening),
    operations,
    losses,
  };
}

/** What is left of a loser that cannot be deleted: a pointer, and its frontmatter, so that its names still resolve. */
function stub(loser: Note, survivor: Note, brain: Snapshot): Operation[] {
  const { path, written: text, bodyStart } = loser;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = [titleLine(loser), `Merged into ${brain.layout.link(survivor, path, brain)}.`].filter(Boolean);
  const head = text.slice(0, bodyStart) + (loser.frontmatter === "none" ? "" : eol);
  return [
    { op: "create", path, text: head + lines.join(eol + eol) + eol },
    ...["alias", "aliases"].filter((key) => key in loser.fields).map((key) => set(loser, key, null)),
    set(loser, "superseded_by", listedName(survivor, path, brain)),
  ];
}

/** Raises the survivor's confidence and maturity, where the observations of both notes together earn more. */
function regraded(survivor: Note, carried: string, { layout }: Snapshot): Operation[] {
  const gained = layout.observations.read(carried);
  if (gained.length === 0 || layout.lacks.grades) return [];
  const all = [...layout.observations.read(survivor.text), ...gained];
  const [confidence, maturity] = [confidenceFrom(all), maturityFrom(all, survivor.fields)];
  const stated = statedConfidence(survivor.fields);
  const surer = !stated || CONFIDENCES.indexOf(confidence) > CONFIDENCES.indexOf(stated);
  const grown = MATURITIES.indexOf(maturity) > (MATURITIES as readonly unknown[]).indexOf(survivor.fields.maturity);
  return [
    ...(surer ? [set(survivor, "confidence", confidence)] : []),
    ...(grown ? [set(survivor, "maturity", maturity)] : []),
  ];
}

function opening(note: Note): Evidence[] {
  const found = openingLine(bodyOf(note));
  return found ? [{ source: note.path, origin: "note", quote: found.text.slice(0, 200), start: found.start }] : [];
}
