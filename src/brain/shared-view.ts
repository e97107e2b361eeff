import ignore, { type Ignore } from "ignore";
import type { Settings } from "../phases/shared/settings";
import { evidenceOf, filesOf, type Proposal } from "../review/proposal";
import type { Snapshot } from "./brain";
import { asksForPrivacy, isKnowledge, type Note } from "./notes/note";
import { originsOf } from "./notes/store";

/** What decides whether a note is private. */
export interface Privacy {
  readonly brain: Snapshot;
  readonly settings: Settings;
}

const patterns = new WeakMap<Settings, Ignore>();

/**
 * Whether no word of a note, not even its title, may go to a model. Knowledge that quotes such a note is private too,
 * and so is the archive that it fills.
 */
export function isPrivate(note: Note, { brain, settings }: Privacy): boolean {
  const folders = patterns.get(settings) ?? ignore().add(settings.private);
  patterns.set(settings, folders);
  const isMarked = (each: Note): boolean =>
    asksForPrivacy(each) || (settings.private.length > 0 && folders.ignores(each.path));

  const { store } = brain.layout;
  const reached = new Set([note]);
  for (const each of reached) {
    if (isMarked(each)) return true;
    for (const { reference, to } of isKnowledge(each) ? brain.edgesFrom(each.path) : []) {
      const source = reference.key === "sources" && brain.notes.get(to ?? "");
      if (source) reached.add(source);
    }
    for (const path of store ? originsOf(store, each.path) : []) reached.add(brain.notes.get(path) ?? each);
  }
  return false;
}

/** Whether a path names a private note. A transcript's name, or a file yet to be made, does not. */
export function isPrivatePath(path: string, context: Privacy): boolean {
  const note = context.brain.notes.get(path);
  return note !== undefined && isPrivate(note, context);
}

/** Whether a proposal quotes, changes or names a private note, so that none of it may go to a model. */
export function touchesPrivate(proposal: Proposal, context: Privacy): boolean {
  return [proposal, ...proposal.choices]
    .flatMap((change) => [
      ...filesOf(change),
      ...evidenceOf(change).map(({ source }) => source),
      ...change.operations.flatMap((each) => (each.op === "claims" ? [each.consumer] : [])),
    ])
    .concat(proposal.targets)
    .some((path) => isPrivatePath(path, context));
}
