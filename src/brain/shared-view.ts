/**
 * The shared view is the brain less all that is private. This file alone decides what is private.
 *
 * Whatever leaves the engine, for a model, an agent, a mail server or git, must be of a `Shared` type, and only the
 * view gives those out. So code that forgets to go through the view does not compile.
 */

import ignore, { type Ignore } from "ignore";
import { fold } from "../base";
import type { TextDocument, TextIndex } from "../search";
import type { Snapshot } from "./brain";
import { bodyOf, isKnowledge, type Note } from "./notes/note";
import { asksForPrivacy } from "./notes/private-mark";
import { noteNamed } from "./sources";
import type { IndexName } from "./text-indexes";

declare const SHARED: unique symbol;

/** Something that the view has found to hold nothing private. The mark exists only for the compiler. */
export type Shared<Item> = Item & { readonly [SHARED]: true };

/** A note, or something that says which note or source its words come from. */
export type Traceable = Note | { readonly note: Note } | { readonly source: string };

export class SharedView {
  private readonly patterns: Ignore | undefined;

  /** `patterns` is the brain's setting `private`. The view follows later changes to the brain. */
  constructor(
    private readonly brain: Snapshot,
    patterns: readonly string[],
    private readonly index: (name: IndexName) => TextIndex,
  ) {
    this.patterns = patterns.length > 0 ? ignore().add(patterns) : undefined;
  }

  get notes(): Shared<Note>[] {
    return this.only(this.brain.notes.values());
  }

  note(path: string): Shared<Note> | undefined {
    return this.ifShared(this.brain.notes.get(path));
  }

  /** By a path, a name or a wikilink. */
  named(name: string): Shared<Note> | undefined {
    return this.ifShared(noteNamed(this.brain, name));
  }

  parentOf(path: string): Shared<Note> | undefined {
    return this.ifShared(this.brain.parentOf(path));
  }

  childrenOf(path: string): Shared<Note>[] {
    return this.only(this.brain.childrenOf(path));
  }

  /** An index or a map repeats the titles of the notes that it lists, so it loses its lines on private ones. */
  bodyOf(note: Shared<Note>): string {
    if (note.type !== "index" && note.type !== "map") return bodyOf(note);
    const hidden = this.brain
      .edgesFrom(note.path)
      .flatMap(({ reference, to }) => (to && !this.note(to) ? (reference.start ?? []) : []))
      .map((start) => start - note.bodyStart);
    return bodyOf(note).replace(/.+/g, (line: string, offset: number): string =>
      hidden.some((at) => at >= offset && at < offset + line.length) ? "" : line,
    );
  }

  /** The notes that best match a few words, or that are most like a document. Best first. */
  find(
    index: IndexName,
    query: string | TextDocument,
    limit: number,
    keep: (note: Shared<Note>) => boolean = (): boolean => true,
  ): { note: Shared<Note>; score: number }[] {
    const isKept = (path: string): boolean => {
      const note = this.note(path);
      return note !== undefined && keep(note);
    };
    const texts = this.index(index);
    const found = typeof query === "string" ? texts.search(query, limit, isKept) : texts.similar(query, limit, isKept);
    return found.map(({ key, score }) => ({ note: this.note(key) as Shared<Note>, score }));
  }

  /** The items whose words come from nothing private. */
  only<Item extends Traceable>(items: Iterable<Item>): Shared<Item>[] {
    return [...items].filter((item) => this.has(item));
  }

  /** Like `only`, for items that draw on several sources. A name that is no note's, such as a transcript's, is shared. */
  onlyFrom<Item>(items: Iterable<Item>, sourcesOf: (item: Item) => readonly string[]): Shared<Item>[] {
    return [...items].filter((item): item is Shared<Item> => sourcesOf(item).every((source) => this.has({ source })));
  }

  has<Item extends Traceable>(item: Item): item is Shared<Item> {
    const traced: Traceable = item;
    const note = "note" in traced ? traced.note : "source" in traced ? this.brain.notes.get(traced.source) : traced;
    return note === undefined || !this.isPrivate(note);
  }

  /** Whether one note's words may be written in another. Private words go only into private notes. */
  mayCarry(from: Note, to: Note | undefined): boolean {
    return !this.isPrivate(from) || (to !== undefined && this.isPrivate(to));
  }

  /** Gives a test of whether typed text is free of the titles of private notes, and of any `least` of their words in a row. */
  typedTextTest(least: number): (typed: string) => boolean {
    const hidden = [...this.brain.notes.values()]
      .filter((note) => this.isPrivate(note))
      .map(({ title, text }) => ({ title: spaced(title), text: spaced(text) }));
    return (typed: string): boolean => {
      const said = spaced(typed);
      const words = said.trim().split(" ");
      const runs = words.slice(least - 1).map((_, at) => ` ${words.slice(at, at + least).join(" ")} `);
      return !hidden.some(({ title, text }) => said.includes(title) || runs.some((run) => text.includes(run)));
    };
  }

  private ifShared(note: Note | undefined): Shared<Note> | undefined {
    return note && this.has(note) ? note : undefined;
  }

  /** Knowledge that quotes a private note is private too, and so is an archive that a private file fills. */
  private isPrivate(note: Note): boolean {
    const { brain } = this;
    if (this.isMarked(note)) return true;
    if (!isKnowledge(note) && brain.layout.originsOf(note.path).length === 0) return false;
    const reached = new Set([note]);
    for (const each of reached) {
      if (this.isMarked(each)) return true;
      const cited = (isKnowledge(each) ? brain.edgesFrom(each.path) : []).flatMap(
        ({ reference, to }) => (reference.key === "sources" && to) || [],
      );
      for (const path of [...cited, ...brain.layout.originsOf(each.path)]) reached.add(brain.notes.get(path) ?? each);
    }
    return false;
  }

  private isMarked(note: Note): boolean {
    return asksForPrivacy(note) || this.patterns?.ignores(note.path) === true;
  }
}

/** Words with one space around each, so that `includes` matches whole words. Han and kana count singly. */
function spaced(text: string): string {
  const words = fold(text)
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}
