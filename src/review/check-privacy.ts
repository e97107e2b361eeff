/** The validator's check that tidying never ends a note's privacy, and never uncovers hidden text. */

import { Conflict } from "../base";
import type { Snapshot } from "../brain/brain";
import type { Note } from "../brain/notes/note";
import { parseNote } from "../brain/notes/parse-note";
import { waivesPrivacy } from "../brain/notes/private-mark";
import type { SharedView } from "../brain/shared-view";
import { hiddenRanges, PRIVATE_TAG } from "../markdown";
import { spaced } from "../search";
import type { FileChange, Proposal } from "./proposal";

const TIDYING: readonly Proposal["kind"][] = ["repair", "merge", "remove"];
/** A shorter hidden line may stand in open text by chance. */
const TELLING_WORDS = 3;

/** What the person types is their own decision, and so is a proposal that does nothing else to a note than set the key. */
export function checkPrivacy(
  { kind, operations, edits }: Proposal,
  changes: readonly FileChange[],
  brain: Snapshot,
  shared: SharedView,
): void {
  if (!TIDYING.includes(kind)) return;
  const texts = new Map(changes.map(({ path, after }) => [path, after]));
  for (const { path, base } of edits) texts.set(path, base);
  const heirs = new Map(
    operations.flatMap((each) => ("to" in each && each.op !== "relink" ? [[each.path, each]] : [])),
  );
  const afterAt = (path: string): Note | undefined => {
    const text = texts.get(path);
    return text === undefined ? brain.notes.get(path) : parseNote(path, { text, editable: true }, brain.layout);
  };

  for (const { path, after } of changes) {
    const note = brain.notes.get(path);
    if (!note) continue;
    const to = heirs.get(path)?.to;
    const heir = after === undefined ? to : path;
    const mayMatter = heir !== path || /private/i.test(note.written + after);
    const result = heir !== undefined && mayMatter ? afterAt(heir) : undefined;
    const isAsked = operations.some((each) => each.op === "set" && each.path === path && each.key === "private");
    if (result && !isAsked && endsPrivacy(note, result, brain, shared))
      throw new Conflict(`It would end the privacy of ${path}`);
    if (note.text === note.written) continue;
    for (const each of new Set([heir, to]))
      if (each !== undefined && uncovers(note, brain.notes.get(each), afterAt(each)))
        throw new Conflict(`It would uncover text that is hidden in ${path}`);
  }
}

function endsPrivacy(note: Note, result: Note, brain: Snapshot, shared: SharedView): boolean {
  if (shared.isPrivateOnPurpose(result)) return false;
  const before = brain.notes.get(result.path);
  // Its words may go to a note that stays private for a reason of its own.
  if (before && before !== note && !waivesPrivacy(result) && shared.mayCarry(note, before)) return false;
  if (shared.isPrivateOnPurpose(note)) return true;
  return waivesPrivacy(result) && !(waivesPrivacy(note) && note.editable) && !shared.has(note);
}

function uncovers(note: Note, before: Note | undefined, after: Note | undefined): boolean {
  if (!after) return false;
  const [wasShown, isShown] = [spaced(before?.text ?? note.text), spaced(after.text)];
  const stillHidden = new Set(hiddenLines(after));
  return hiddenLines(note).some(
    (line) =>
      isShown.includes(line) &&
      !wasShown.includes(line) &&
      (!stillHidden.has(line) || line.trim().split(" ").length >= TELLING_WORDS),
  );
}

function hiddenLines({ written, bodyStart }: Note): string[] {
  return hiddenRanges(written, bodyStart)
    .flatMap((range) =>
      written
        .slice(...range)
        .replace(PRIVATE_TAG, "")
        .split("\n"),
    )
    .map(spaced)
    .filter((line) => line.trim() !== "");
}
