/** The validator's check on the one edit that an episode's body may have: being united with another version of itself. */

import type { Snapshot } from "../brain/brain";
import { originalOf } from "../brain/copies/conflict-copies";
import { cutShortOf, sayingOf, sidesOf } from "../markdown";
import { effectsOf } from "./operations";
import type { FileChange, Operation, Proposal } from "./proposal";

/**
 * Whether a change only unites a note with its own conflict copy, or the two sides of its own merge conflict, and every
 * line of the note's body is in the result. Nothing may have been typed into it.
 */
export function isFolding(path: string, proposal: Proposal, changes: readonly FileChange[], brain: Snapshot): boolean {
  const isOwnVersion = (operation: Operation): boolean => {
    if (operation.op === "resolve") return true;
    const copy = brain.notes.get(operation.path);
    const isCopy = (operation.op === "fold" || operation.op === "move") && copy;
    return !!isCopy && originalOf(copy, brain) === operation.to;
  };
  const operations = proposal.operations.filter((each) => effectsOf(each).writes.includes(path));
  const [first] = operations;
  if (!first || !operations.every(isOwnVersion)) return false;
  const heir = "to" in first ? first.to : path;
  if (proposal.edits.some((edit) => edit.path === heir)) return false;

  const sayings = (text = ""): string[] =>
    text.slice(brain.layout.readHeader(text).bodyStart).split("\n").map(sayingOf).filter(Boolean);
  const result = changes.find((change) => change.path === heir)?.after ?? brain.notes.get(heir)?.written;
  const kept = new Set(sayings(result));
  const versionsOf = (text: string): string[] =>
    (first.op === "resolve" && sidesOf(text)?.flatMap(versionsOf)) || [text];
  const before = changes.find((change) => change.path === path)?.before ?? "";
  const isCutShort = cutShortOf([...kept]);
  const isKept = (line: string, at: number, all: readonly string[]): boolean =>
    kept.has(line) || (at === all.length - 1 && isCutShort(line));
  return versionsOf(before).every((version) => sayings(version).every(isKept));
}
