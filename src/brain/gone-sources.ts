/**
 * Judges a citation whose source has gone, or no longer says what is quoted. The words are looked for among the notes,
 * and then the source's past is asked.
 */
import { groupBy, hashOf, memoized, once } from "../base";
import { searchIn, withoutLinkFolders } from "../markdown";
import { containedIn, phrasesOf, spaced } from "../search";
import type { Brain } from "./brain";
import { type Citation, citationsOf, citedName, isListing } from "./cited-notes";
import { bodyOf, type Note } from "./notes/note";
import { parseNote } from "./notes/parse-note";
import { asksForPrivacy } from "./notes/private-mark";
import { lastVersions, type Past, type Quoted } from "./past";
import { holdsClaims } from "./sources";
import { placedAs, recognise } from "./strays";

/** A changed file becomes a new `Note`, so nothing here goes out of date. */
const inText = memoized((note: Note) => searchIn(note.text));
const inWords = memoized((note: Note) => searchIn(spaced(withoutLinkFolders(note.text))));

/** What is private among the notes that are there. */
export interface PrivateNow {
  /** Whether a note is private in itself, whatever it cites. */
  isMarked(note: Note): boolean;
  /** Whether a note at this path is or was private. */
  wasPrivateAt(path: string): boolean;
  privateTexts(): string[];
}

export class GoneSources {
  private readonly doubted: ReadonlySet<string>;
  private privateWords: ((passage: string) => boolean) | undefined;
  private removedByName: Map<string, string[]> | undefined;

  constructor(
    private readonly brain: Brain,
    private readonly past: Past,
    private readonly leftUnmarked: ReadonlySet<string>,
    private readonly marks: ReadonlySet<string>,
    private readonly now: PrivateNow,
  ) {
    this.doubted = new Set(past.memory.doubted);
  }

  /** For a citation whose source has gone, or no longer says what is quoted. Words that a shared note says are free. */
  wasPrivate(citation: Citation): boolean {
    const { note, name } = citation;
    const missing = citation.quotes.filter((quote) => !note || !says(note, quote));
    if (note && missing.length === 0) return false;
    const isForgotten = this.quotesForgotten(citation);
    if (isForgotten !== undefined) return isForgotten;
    const quotes = note || missing.length > 0 ? missing : this.onceQuoted(name);
    const isSuspect =
      marksOf({ ...citation, quotes: missing }).some((mark) => this.marks.has(mark)) ||
      quotes.some((quote) => this.isPrivateText(quote)) ||
      (!note && this.wentPrivately(name, quotes));
    if (!isSuspect) return this.wentUnseen(citation);
    return !(quotes.length > 0 && quotes.every((quote) => this.isSaidOpenly(quote)));
  }

  private onceQuoted(name: string): string[] {
    return this.past.quoted.get(name)?.flatMap(({ quote }) => quote ?? []) ?? [];
  }

  /** Whether its source went unseen, and nothing else speaks for its having been private, forgotten or excluded. */
  isOnlyDoubted(citation: Citation): boolean {
    if (this.quotesForgotten(citation) !== undefined || !this.wentUnseen(citation)) return false;
    if (marksOf(citation).some((mark) => this.marks.has(mark) && !this.doubted.has(mark))) return false;
    const quotes = citation.quotes.length > 0 ? citation.quotes : this.onceQuoted(citation.name);
    return !quotes.some((quote) => this.isPrivateText(quote)) && !this.wentPrivately(citation.name, quotes);
  }

  /**
   * Whether a source that was quoted has gone, and nothing shows how it was at the end: it may have been marked just
   * before. The editor, a trash folder, or its words in a shared note would show that. A commit would not.
   */
  private wentUnseen({ note, name, quotes }: Citation): boolean {
    const { past } = this;
    const quoted = note ? [] : (past.quoted.get(name) ?? []).filter(({ source }) => !this.brain.notes.has(source));
    const wasSeen = ({ source }: Quoted): boolean =>
      this.leftUnmarked.has(source) || past.memory.leftUnmarked.includes(hashOf(source));
    if (quoted.every(wasSeen)) return false;
    const said = quotes.length > 0 ? quotes : quoted.flatMap(({ quote }) => quote ?? []);
    const isInTrash = containedIn(past.trashed.get(name) ?? []);
    if (said.some((quote) => isInTrash(quote) || this.isSaidOpenly(quote))) return false;
    return !quoted.every((each) => wasSeen(each) || this.movedOpenly().has(each.source));
  }

  /** The quoted sources whose last version in git lives on as a shared note, though the quoted words may have changed. */
  private readonly movedOpenly = once((): Set<string> => {
    const { brain, past } = this;
    const gone = past.removed.filter((path) => !brain.notes.has(path) && past.quoted.has(citedName(path)));
    // With its path in place of a rule, each says which source was found.
    const lost = lastVersions(past, this.brain.layout, gone).map((note) => placedAs(note, note.path));
    const isOpen = (note: Note): boolean =>
      !isListing(note) && !this.now.isMarked(note) && citationsOf(note, brain).every((citation) => citation.note);
    const found = [...recognise(lost, brain.notes.values())];
    return new Set(found.flatMap(([note, { rule }]) => (isOpen(note) ? rule : [])));
  });

  /** Whether the note of this name was private when it was last known, or cannot be shown to have been shared. */
  private wentPrivately(name: string, quotes: readonly string[]): boolean {
    const { past } = this;
    if ([...past.excluded.keys()].some((path) => citedName(path) === name)) return true;
    const parse = (text: string): Note => parseNote(`${name}.md`, { text, editable: true }, this.brain.layout);
    const trashed = (past.trashed.get(name) ?? []).map(parse);
    if (trashed.some((note) => asksForPrivacy(note) || quotes.some(hiddenIn(note)))) return true;
    this.removedByName ??= groupBy(past.removed, citedName);
    const quoted = (past.quoted.get(name) ?? []).filter(({ source }) => !this.brain.notes.has(source));
    const removed = this.removedByName.get(name) ?? [];
    const paths = quoted.length > 0 ? quoted.map(({ source }) => source) : removed;
    if (paths.some(this.now.wasPrivateAt)) return true;
    const last = lastVersions(
      past,
      this.brain.layout,
      removed.filter((path) => paths.includes(path)),
    );
    if (last.length > 0)
      return last.some(
        (note) => asksForPrivacy(note) || quotes.some(hiddenIn(note)) || this.isPrivateText(bodyOf(note)),
      );
    // It was quoted on another machine, and has been kept out of git.
    return quoted.length > 0 && quoted.every(({ quote }) => quote === undefined);
  }

  isPrivateText(passage: string): boolean {
    // A quotation's links are respelled for the folder of the note that holds it, so it is also sought without folders.
    const forms = (text: string): string[] => [...new Set([text, withoutLinkFolders(text)])];
    this.privateWords ??= containedIn([...this.now.privateTexts(), ...this.past.excluded.values()].flatMap(forms));
    return forms(passage).some(this.privateWords);
  }

  /** Knowledge does not count, since it may only be repeating a private source. */
  private isSaidOpenly(quote: string): boolean {
    const wanted = spaced(withoutLinkFolders(quote));
    return [...this.brain.notes.values()].some(
      (note) => !holdsClaims(note) && !isListing(note) && inWords(note)(wanted) && !this.now.isMarked(note),
    );
  }

  /** Undefined unless its source was forgotten. A line of the owner's own, which only cites that, is free. */
  private quotesForgotten({ note, name, quotes }: Citation): boolean | undefined {
    const texts = note || this.past.forgotten.isEmpty ? undefined : this.past.forgotten.textsCitedAs(name);
    if (!texts) return undefined;
    const [phrases, isContained] = [new Set(texts.flatMap(phrasesOf)), containedIn(texts)];
    const isQuoted = (quote: string): boolean =>
      isContained(quote) || phrasesOf(quote).some((each) => phrases.has(each));
    return texts.length === 0 || quotes.length === 0 || quotes.some(isQuoted);
  }
}

export function says(note: Note, quote: string): boolean {
  return inText(note)(quote) || inWords(note)(spaced(withoutLinkFolders(quote)));
}

function hiddenIn(note: Note): (quote: string) => boolean {
  return (quote) => !says(note, quote) && spaced(note.written).includes(spaced(quote));
}

/** They are made only of what the citing note says itself. */
export function marksOf({ name, quotes }: Citation): string[] {
  return (quotes.length > 0 ? quotes : [""]).map((quote) => hashOf(`${name}\n${spaced(quote)}`));
}
