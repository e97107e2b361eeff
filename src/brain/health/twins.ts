/**
 * Keeps track of the notes that repeat another: conflict copies, duplicates and holders of one id. Finding them means
 * comparing texts, so that is done only among the few notes that are alike at a glance, and only when one of those changes.
 */
import { conflictOriginalOf, folderOf, possibleOriginalsOf, sketch } from "../../base";
import type { Snapshot } from "../brain";
import { conflictCopiesIn } from "../copies/conflict-copies";
import { glancesAt, isRedirect, samePagesIn } from "../copies/same-pages";
import { idKeyOf, isOnRecord, sharedIdsIn } from "../duplicate-ids";
import { type Note, writtenBody } from "../notes/note";
import type { Findings, HealthFinding } from "./metrics";

export type TwinFindings = Pick<Findings, "conflict_copies" | "duplicates" | "duplicate_ids">;

export class Twins {
  /** By a hash, the only note seen with it, or null once there has been a second. */
  private readonly names = new Map<number, Note | null>();
  private readonly texts = new Map<number, Note | null>();
  private readonly ids = new Map<number, Note | null>();
  /** The first note seen with each name, text or id. One that has changed since is at worst suspected in vain. */
  private readonly firsts = new Map<string, string>();
  private readonly suspects = new Set<string>();
  /** The paths of which a suspect may be a copy, whether or not a note is there. */
  private readonly originals = new Set<string>();
  /** Whether some copy's original is not where its name says. It may then be any note, under a new name. */
  private hasStray = false;
  private found: TwinFindings | undefined;

  constructor(private readonly brain: Snapshot) {}

  /** Takes in a note that is new, has changed or is gone. */
  notice(path: string, note: Note | undefined): void {
    if (note) {
      const { name, text } = glancesAt(note);
      if (name !== undefined) this.glance(this.names, name, note, (each) => `${folderOf(each.path)}${name}`);
      if (text !== undefined) this.glance(this.texts, text, note, writtenBody);
      const { layout } = this.brain;
      const id = note.id !== undefined && layout.ids.realmOf(note) !== undefined && idKeyOf(note, layout);
      if (id) this.glance(this.ids, sketch(id), note, (each) => idKeyOf(each, layout) ?? "");
      const marked = conflictOriginalOf(path, () => true);
      for (const original of marked ? [marked] : possibleOriginalsOf(path)) {
        this.originals.add(original);
        this.suspects.add(path);
      }
    }
    if (this.hasStray || this.suspects.has(path) || this.originals.has(path)) this.forget();
  }

  /** Has the next question compare the texts again. */
  forget(): void {
    this.found = undefined;
  }

  findings(): TwinFindings {
    if (this.found) return this.found;
    const { brain } = this;
    const among = [...this.suspects].sort().flatMap((path) => brain.notes.get(path) ?? []);
    const conflicts = conflictCopiesIn(brain, among);
    this.hasStray = among.some(({ path }) => {
      const original = conflictOriginalOf(path);
      return original !== undefined && !brain.notes.has(original);
    });
    const seconds = (sets: readonly (readonly Note[])[], relation: string): HealthFinding[] =>
      sets.flatMap(([first, ...others]) =>
        others.map((note) => ({ ...finding(note, `${relation} ${first?.path}`), twin: first?.path })),
      );
    this.found = {
      conflict_copies: conflicts.flatMap(({ original, copies }) =>
        copies.map((note) => finding(note, `of ${original}`)),
      ),
      duplicates: seconds(
        samePagesIn(brain, among).filter((notes) => !isRedirect(notes, brain)),
        "same page as",
      ),
      duplicate_ids: sharedIdsIn(brain, among).flatMap((notes) =>
        seconds([notes], "same id as").map((each) => (notes.every(isOnRecord) ? { ...each, normal: true } : each)),
      ),
    };
    return this.found;
  }

  /** Only notes that share a hash get the closer look of `keyOf`. */
  private glance(seen: Map<number, Note | null>, hash: number, note: Note, keyOf: (note: Note) => string): void {
    const only = seen.get(hash);
    const isAlone = only === undefined || only?.path === note.path;
    seen.set(hash, isAlone ? note : null);
    if (!isAlone) for (const each of only ? [only, note] : [note]) this.enter(keyOf(each), each.path);
  }

  private enter(key: string, path: string): void {
    const first = this.firsts.get(key);
    if (first === undefined) this.firsts.set(key, path);
    else if (first !== path) this.suspects.add(first).add(path);
  }
}

function finding({ path, title }: Note, detail: string): HealthFinding {
  return { path, title, detail };
}
