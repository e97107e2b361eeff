/**
 * The shared view is the brain less all that is private. `privacy.ts` decides for it which notes those are.
 * The hidden passages of the other notes were taken out when they were read.
 *
 * Whatever leaves the engine, for a model, an agent, a mail server or git, must be of a `Shared` type, and only the
 * view gives those out. So code that forgets to go through the view does not compile.
 */

import { isMarkdown } from "../base";
import { type Range, referenceLinksTo, withoutBlocksAt } from "../markdown";
import { phrasesOf, spaced, type TextDocument, type TextIndex, termSet } from "../search";
import type { Snapshot } from "./brain";
import { type Citation, citationBy, citedName, isListing } from "./cited-notes";
import { withGeneratedReplaced } from "./generated";
import { bodyOf, type Note, writtenBody } from "./notes/note";
import type { PlacedObservation } from "./notes/observation";
import { asksForPrivacy } from "./notes/private-mark";
import type { Privacy } from "./privacy";
import { noteNamed } from "./sources";
import type { IndexName } from "./text-indexes";

const GENERATED = "[Left out: text that a program generated or recalled. The person did not write it.]\n";

declare const SHARED: unique symbol;

/** Something that the view has found to hold nothing private. The mark exists only for the compiler. */
export type Shared<Item> = Item & { readonly [SHARED]: true };

/** Words from a source. With their quotation, they are followed when they leave it. */
type Sourced = { readonly source: string; readonly quote?: string };

/** A note, or something that says which note or source its words come from. */
export type Traceable = Note | { readonly note: Note } | Sourced;

export class SharedView {
  /**
   * `privacy` gives the judge of the brain as it is at that moment, so the view follows later changes. The brain is
   * read at first need, which a transcript's words never have.
   */
  constructor(
    private readonly readBrain: () => Snapshot,
    private readonly privacy: () => Privacy,
    private readonly index: (name: IndexName) => TextIndex,
  ) {}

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

  /**
   * What a program generated or recalled in a note is not its writer's, and may repeat private notes, so a remark stands
   * in its place. An index or a map repeats the titles of the notes that it lists, so it loses its blocks on private ones.
   */
  bodyOf(note: Shared<Note>): string {
    if (!isListing(note)) return withGeneratedReplaced(bodyOf(note), writtenBody(note), GENERATED);
    const isPrivate = (citation: Citation): boolean => this.privacy().isPrivateCitation(citation);
    const direct = this.brain
      .edgesFrom(note.path)
      .filter((edge) => edge.reference.role === "link" && isPrivate(citationBy(edge, this.brain)))
      .map(({ reference: { start = 0, end = 0 } }): Range => [start - note.bodyStart, end - note.bodyStart]);
    const defined = referenceLinksTo(bodyOf(note), (path) =>
      isPrivate({ name: citedName(path), note: this.brain.resolve(path, note.path, true), quotes: [] }),
    );
    return withoutBlocksAt(bodyOf(note), [...direct, ...defined]);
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
      if (!note || !keep(note)) return false;
      if (typeof query !== "string" || this.bodyOf(note) === bodyOf(note)) return true;
      // A note must not be found by the lines that it has lost.
      const shown = termSet([note.title, ...note.tags, this.bodyOf(note).replaceAll(GENERATED, "")].join("\n"));
      return [...termSet(query)].some((term) => shown.has(term));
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
  onlyFrom<Item>(items: Iterable<Item>, sourcesOf: (item: Item) => readonly (string | Sourced)[]): Shared<Item>[] {
    return [...items].filter((item): item is Shared<Item> =>
      sourcesOf(item).every((source) => this.has(typeof source === "string" ? { source } : source)),
    );
  }

  has<Item extends Traceable>(item: Item): item is Shared<Item> {
    const traced: Traceable = item;
    if ("note" in traced) return !this.isPrivate(traced.note);
    if (!("source" in traced)) return !this.isPrivate(traced);
    const { source, quote } = traced;
    if (!isMarkdown(source)) return true;
    return !(quote === undefined ? this.privacy().isPrivateAt(source) : this.privacy().isPrivateQuote(source, quote));
  }

  /** Whether one note's words may be written in another. Private words go only into private notes. */
  mayCarry(from: Note, to: Note | undefined): boolean {
    if (to && this.leavesVault(from.path, to.path)) return false;
    return !this.isPrivate(from) || (to !== undefined && this.keepsPrivate(to));
  }

  /** Like `mayCarry`, for any source and for a note that may be new. `isMarked` says that it will have `private: true`. */
  mayWrite(source: string, path: string, isMarked = false): boolean {
    return (
      !this.leavesVault(source, path) &&
      (isMarked || this.has({ source }) || this.isPrivatePlace(path) || this.isPrivateNote(path))
    );
  }

  /** Whether it is private only because a source was deleted unseen. */
  isInDoubt(note: Note): boolean {
    return this.privacy().isInDoubt(note);
  }

  /** The filed items for whose sake an ordinary page is private. */
  privateItemsOf(note: Note): PlacedObservation[] {
    return this.privacy().privateItemsOf(note);
  }

  /** Whether any note at this path would be private, whatever it says. */
  isPrivatePlace(path: string): boolean {
    return this.privacy().isSetApart(path);
  }

  /** Whether its owner has made it private, by a mark or by its place, and not only by what it cites or repeats. */
  isPrivateOnPurpose(note: Note): boolean {
    return asksForPrivacy(note) || this.isPrivatePlace(note.path);
  }

  /** The hash of each phrase of the private notes and of the others' hidden passages, in order. */
  withheldPhrases(): number[] {
    const notes = [...this.brain.notes.values()].filter((note) => this.isPrivate(note));
    const texts = new Set([...this.privacy().privateTexts(), ...notes.map(({ written }) => written)]);
    return [...Int32Array.from(new Set([...texts].flatMap(phrasesOf))).sort()];
  }

  /** Gives a test of whether typed text is free of the titles of private notes, and of any `least` of their words in a row. */
  typedTextTest(least: number): (typed: string) => boolean {
    const notes = [...this.brain.notes.values()].filter((note) => this.isPrivate(note));
    const titles = notes.map(({ title }) => spaced(title));
    const texts = [...this.privacy().privateTexts(), ...notes.map(({ text }) => text)].map(spaced);
    return (typed: string): boolean => {
      const said = spaced(typed);
      const words = said.trim().split(" ");
      const runs = words.slice(least - 1).map((_, at) => ` ${words.slice(at, at + least).join(" ")} `);
      return (
        !titles.some((title) => said.includes(title)) && !texts.some((text) => runs.some((run) => text.includes(run)))
      );
    };
  }

  private get brain(): Snapshot {
    return this.readBrain();
  }

  private ifShared(note: Note | undefined): Shared<Note> | undefined {
    return note && this.has(note) ? note : undefined;
  }

  private isPrivate(note: Note): boolean {
    return this.privacy().isPrivate(note);
  }

  private isPrivateNote(path: string): boolean {
    const note = this.brain.notes.get(path);
    return note !== undefined && this.keepsPrivate(note);
  }

  private keepsPrivate(note: Note): boolean {
    return this.isPrivate(note) && !this.privacy().isCopy(note);
  }

  private leavesVault(from: string, to: string): boolean {
    const vault = this.brain.notes.has(from) ? this.brain.layout.vaultOf?.(from) : undefined;
    return vault !== undefined && vault !== this.brain.layout.vaultOf?.(to);
  }
}
