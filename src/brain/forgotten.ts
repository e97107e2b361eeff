/** The sources that the owner has had forgotten. They are known only by hashes, and are never read again. */
import { conflictOriginalOf, type Decoded, fold, hashOf, stemOf } from "../base";
import { phrasesOf } from "../search";
import type { Layout } from "./notes/layout";
import { bodyOf, type Note } from "./notes/note";
import { parseNote } from "./notes/parse-note";

/** A forgotten source as it was at one time. It holds only hashes, and goes into git. */
export interface ForgottenMark {
  /** The same in all marks of one source. */
  readonly id: string;
  /** Of each path that it has had and its `linkNameOf`, or of a transcript's id. */
  readonly names: readonly string[];
  /** A sample of a note's phrases that no other note had. */
  readonly phrases: readonly number[];
  /** It held claims itself. */
  readonly hasClaims?: boolean;
  /** The keys of a transcript's turns, which a resumed or forked session repeats. */
  readonly turns: readonly string[];
}

const SAMPLE = 32;
/** The share of a forgotten note's sample by which it is known under another path. */
const ALIKE = 1 / 3;

/** A sample of the phrases that only this text has, so that a template's lines never make another note look like it. */
export function ownPhrasesOf(text: string, others: Iterable<string>): number[] {
  const own = new Set(phrasesOf(text));
  for (const other of others) for (const phrase of phrasesOf(other)) own.delete(phrase);
  return [...Int32Array.from(own).sort().subarray(0, SAMPLE)];
}

/** How a mark spells the name by which a link cites a note. No path is spelled like it. */
export function linkNameOf(path: string): string {
  return `link\n${fold(stemOf(path))}`;
}

export class Forgotten {
  /** The notes on disk that are forgotten, by their paths, each with the id of its marks. */
  readonly hidden = new Map<string, { readonly note: Note; readonly id: string }>();
  private readonly byName = new Map<string, string>();
  private readonly turns = new Set<string>();

  constructor(private readonly marks: readonly ForgottenMark[]) {
    for (const { id, names, turns } of marks) {
      for (const name of names) this.byName.set(name, id);
      for (const turn of turns) this.turns.add(turn);
    }
  }

  /** For a note's path or a transcript's id. */
  hasName(name: string): boolean {
    return this.byName.size > 0 && this.byName.has(hashOf(name));
  }

  get isEmpty(): boolean {
    return this.marks.length === 0;
  }

  /** The texts on disk of the forgotten notes that are cited by this name. Undefined if none has had that name. */
  textsCitedAs(name: string): string[] | undefined {
    const wanted = linkNameOf(`${name}.md`);
    const id = this.byName.get(hashOf(wanted));
    const notes = [...this.hidden.values()].filter((each) => each.id === id || linkNameOf(each.note.path) === wanted);
    return id === undefined && notes.length === 0 ? undefined : notes.map(({ note }) => note.written);
  }

  hasTurn(key: string): boolean {
    return this.turns.has(key);
  }

  /** Whether a link's target names a forgotten note that is still on disk, so that the link is not broken. */
  isLinkedBy(target: string): boolean {
    if (this.hidden.size === 0) return false;
    const wanted = [target, stemOf(target)].map(fold);
    return [...this.hidden.values()].some(({ note: { path, title, identifiers, aliases } }) =>
      [stemOf(path), title, ...identifiers, ...aliases].some((name) => wanted.includes(fold(name))),
    );
  }

  /**
   * Of notes that have just been read, those that are not forgotten. A note is known by its path, as a sync tool's copy,
   * or by its words where it has left its path. A note that cites its sources may only be quoting it.
   */
  sift(notes: readonly Note[], layout: Layout): readonly Note[] {
    if (this.marks.length === 0) return notes;
    for (const note of notes) {
      const original = conflictOriginalOf(note.path, (path) => this.hasName(path));
      const id = this.byName.get(hashOf(note.path)) ?? this.byName.get(hashOf(original ?? ""));
      if (id !== undefined) this.hidden.set(note.path, { note, id });
    }
    // Another note may have taken its path, so only its own words show that it is still there.
    const placed = [...this.hidden.values()].filter(({ note, id }) =>
      this.marks.some((mark) => mark.id === id && isLike(mark, new Set(phrasesOf(bodyOf(note))))),
    );
    const lost = this.marks.filter(({ id, phrases }) => phrases.length > 0 && !placed.some((each) => each.id === id));
    const sought = new Set(lost.flatMap(({ phrases }) => phrases));
    for (const note of lost.length > 0 ? notes : []) {
      const found = new Set(phrasesOf(bodyOf(note)).filter((phrase) => sought.has(phrase)));
      const mark = lost.find((each) => isLike(each, found));
      if (mark && (mark.hasClaims || layout.observations.read(note.text).length === 0))
        this.hidden.set(note.path, { note, id: mark.id });
    }
    return notes.filter(({ path }) => !this.hidden.has(path));
  }

  /** Like `sift`, for files that have changed. A forgotten one counts as absent. */
  siftFiles(files: ReadonlyMap<string, Decoded | undefined>, layout: Layout): ReadonlyMap<string, Decoded | undefined> {
    if (this.marks.length === 0) return files;
    for (const path of files.keys()) this.hidden.delete(path);
    this.sift(
      [...files].flatMap(([path, file]) => (file ? parseNote(path, file, layout) : [])),
      layout,
    );
    return new Map([...files].map(([path, file]) => [path, this.hidden.has(path) ? undefined : file]));
  }

  /** The forgotten notes that have moved, or been much rewritten, since their last marks. */
  drifted(): { readonly note: Note; readonly id: string }[] {
    return [...this.hidden.values()].filter(({ note, id }) => {
      const own = new Set(phrasesOf(bodyOf(note)));
      const fits = ({ names, phrases }: ForgottenMark): boolean =>
        names.includes(hashOf(note.path)) &&
        phrases.filter((each) => own.has(each)).length >= phrases.length * (1 - ALIKE);
      return !this.marks.some((mark) => mark.id === id && fits(mark));
    });
  }
}

function isLike({ phrases }: ForgottenMark, held: ReadonlySet<number>): boolean {
  return phrases.length > 0 && phrases.filter((phrase) => held.has(phrase)).length >= phrases.length * ALIKE;
}
