/**
 * This file decides what is private, for the shared view. A note is private by its own mark, by its place, by a place
 * that it has left, as the copy of a private note, or for having been made from one. What is true today is read from
 * the notes. Where a source has gone, its words are looked for, and then its past is asked.
 */

import { conflictOriginalOf, groupBy, hashOf, memoized, once } from "../base";
import { hiddenRanges, referenceIn, searchIn, withoutLinkFolders } from "../markdown";
import { containedIn, phrasesOf, spaced } from "../search";
import type { Brain } from "./brain";
import { type Citation, citationBy, citationsOf, citedName, isListing } from "./cited-notes";
import { ANY_NOTE, type Exclusions } from "./exclusions";
import { bodyOf, isKnowledge, type Note } from "./notes/note";
import type { PlacedObservation } from "./notes/observation";
import { parseNote } from "./notes/parse-note";
import { asksForPrivacy, waivesPrivacy } from "./notes/private-mark";
import type { ExcludedSample, Past, Placed, PrivacyMemory, Quoted } from "./past";
import { findCopies, stillHas } from "./private-copies";
import { findSamples, lostSamples } from "./renamed-exclusions";
import { holdsClaims, observationsOf, parseTranscriptName } from "./sources";
import { foldersAbove, gatheringFolders, placedAs, recognise } from "./strays";

/** A changed file becomes a new `Note`, so nothing here goes out of date. */
const inText = memoized((note: Note) => searchIn(note.text));
const inWords = memoized((note: Note) => searchIn(spaced(withoutLinkFolders(note.text))));

/** Judges the brain as it is now. A changed brain needs a new one. */
export class Privacy {
  private readonly verdicts = new WeakMap<Note, boolean>();
  private readonly marks: ReadonlySet<string>;
  private readonly paths: ReadonlySet<string>;
  private readonly rules: readonly string[];
  private readonly doubted: ReadonlySet<string>;
  private readonly lost: readonly ExcludedSample[];
  private foundStrays: Map<string, Placed> | undefined;
  private foundCopies: Map<string, Placed> | undefined;
  /** By folder, the hash of the rule that covered it under an earlier name. */
  private readonly renamedFolders = new Map<string, string | undefined>();
  private privateWords: ((passage: string) => boolean) | undefined;
  private removedByName: Map<string, string[]> | undefined;

  /** `leftUnmarked` has the paths of the notes that were seen to go. `isPrivateAbove` asks the brain that this one lies in. */
  constructor(
    private readonly brain: Brain,
    private readonly exclusions: Exclusions,
    private readonly past: Past,
    private readonly leftUnmarked: ReadonlySet<string>,
    private readonly isPrivateAbove?: (path: string) => boolean,
  ) {
    this.marks = new Set(past.memory.marks);
    this.paths = new Set(past.memory.paths);
    this.doubted = new Set(past.memory.doubted);
    this.lost = lostSamples(past.memory, brain, exclusions);
    this.rules = [
      ...[...exclusions.privateRules, ...past.elsewhere.rules.flatMap(({ rules }) => rules)].map(hashOf),
      ...new Set(this.lost.map(({ placed }) => placed.rule)),
    ];
  }

  /** What is made from a private note is private too, and so is an archive that a private file fills. */
  isPrivate(note: Note): boolean {
    const verdict = this.verdicts.get(note) ?? this.reachesPrivate(note);
    this.verdicts.set(note, verdict);
    return verdict;
  }

  /** Whether it is private only for repeating a private note. An edit may end that, so it takes no private words. */
  isCopy(note: Note): boolean {
    return this.copies.has(note.path);
  }

  /** Whether it is private only because nothing shows what a source was when it went. */
  isInDoubt(note: Note): boolean {
    if (!holdsClaims(note) || waivesPrivacy(note) || !this.isPrivate(note) || this.isMarked(note)) return false;
    const withheld = citationsOf(note, this.brain).filter((citation) => this.isPrivateCitation(citation));
    return withheld.length > 0 && withheld.every((citation) => this.isOnlyDoubted(citation));
  }

  /** The items filed into an ordinary page that make it private, where it is not so in itself. */
  privateItemsOf(note: Note): PlacedObservation[] {
    const { brain } = this;
    if (isKnowledge(note) || !holdsClaims(note) || !this.isPrivate(note) || this.isMarked(note)) return [];
    return observationsOf(note, brain).filter(({ filed, source, quote = "" }) => {
      const { target } = referenceIn(source, "link", "source", brain.layout.labelFirst);
      return (
        filed &&
        this.isPrivateCitation({ name: citedName(target), note: brain.resolve(target, note.path), quotes: [quote] })
      );
    });
  }

  /** Whether it cites something private that no earlier look has met. */
  hasNewCitation(note: Note): boolean {
    return citationsOf(note, this.brain).some(
      (citation) => this.isPrivateCitation(citation) && !marksOf(citation).some((mark) => this.marks.has(mark)),
    );
  }

  /** For any path, also one that no note has yet or has any more. */
  isPrivateAt(path: string): boolean {
    const note = this.brain.notes.get(path);
    return note ? this.isPrivate(note) : this.isSetApart(path) || this.paths.has(hashOf(path));
  }

  /** Whether one of the owner's rules covers this path. A path outside the brain has none. */
  isSetApart(path: string): boolean {
    if (/^\.{0,2}\/|^[a-z]:/i.test(path)) return false;
    return this.ruleFor(path) !== undefined || this.exclusions.excludes(path);
  }

  /** Whether words that were once quoted from a path may be private by now. With their note gone, they may. */
  isPrivateQuote(path: string, quote: string): boolean {
    const note = this.brain.notes.get(path);
    if (!note || this.isPrivate(note)) return true;
    return !says(note, quote) && (this.paths.has(hashOf(path)) || this.isPrivateText(quote));
  }

  isPrivateCitation(citation: Citation): boolean {
    return (citation.note !== undefined && this.isPrivate(citation.note)) || this.wasPrivate(citation);
  }

  /** The private notes and the hidden passages of the others. */
  privateTexts(): string[] {
    return [...this.brain.notes.values()].flatMap((note) => {
      if (this.isMarked(note)) return note.written;
      if (note.text === note.written) return [];
      return hiddenRanges(note.written, note.bodyStart).map((range) => note.written.slice(...range));
    });
  }

  /** What a later look needs in order to know all that is private now, wherever it has gone by then. */
  memory(): PrivacyMemory {
    const { brain, past } = this;
    const [paths, marks] = [new Set(this.paths), new Set(this.marks)];
    const placed = new Map<string, Placed>();
    const [sharedFolders, doubted, certain] = [new Set<string>(), new Set(this.doubted), new Set<string>()];
    const excluded = [...this.lost, ...past.samples.filter(({ path }) => brain.surroundings.has(path))];
    const hasRules = this.rules.length + excluded.length > 0;
    for (const note of brain.notes.values()) {
      const rule = this.ruleFor(note.path);
      const stray = this.strays.get(note.path);
      if (rule !== undefined) placed.set(hashOf(note.path), this.placed(note, hashOf(rule)));
      else if (stray && this.isMarked(note)) {
        placed.set(hashOf(note.path), this.placed(note, stray.rule, stray.waived ?? false));
        marks.add(strayMark(note.path, stray.rule));
      } else if (hasRules) for (const folder of foldersAbove(note.path)) sharedFolders.add(folder);
      if (this.isMarked(note)) paths.add(hashOf(note.path));
      const listed = isListing(note) ? brain.edgesFrom(note.path).map((edge) => citationBy(edge, brain)) : [];
      for (const citation of [...citationsOf(note, brain), ...listed]) {
        if (!this.isPrivateCitation(citation)) continue;
        const sort = this.isOnlyDoubted(citation) ? doubted : certain;
        for (const mark of marksOf(citation)) {
          marks.add(mark);
          sort.add(mark);
          if (citation.note && waivesPrivacy(note) && this.isPrivate(citation.note)) marks.add(unwaived(mark));
        }
      }
    }
    // A note that is away, as on another branch, may come back under any name.
    const present = once(() => new Set(Array.from(brain.notes.keys(), hashOf)));
    const away = past.memory.placed.filter(({ path, rule }) => !present().has(path) && this.rules.includes(rule));
    for (const [folder, rule] of this.renamedFolders) if (rule) marks.add(strayMark(folder, rule));
    const left = new Set([...past.memory.leftUnmarked, ...Array.from(this.leftUnmarked, hashOf)]);
    return {
      placed: [...placed.values(), ...away],
      paths: [...paths],
      marks: [...marks],
      doubted: [...doubted].filter((mark) => !certain.has(mark)),
      excluded,
      copies: [...this.copies.values()],
      sharedFolders: Array.from(sharedFolders, hashOf),
      leftUnmarked: [...left].filter((path) => !present().has(path)),
    };
  }

  private placed(note: Note, rule: string, waived?: boolean): Placed {
    const folders = foldersAbove(note.path).filter(
      (folder) => this.ruleFor(`${folder}${ANY_NOTE}`) !== undefined || this.formerRuleOf(folder) !== undefined,
    );
    return { ...placedAs(note, rule, waived), folders: folders.map(hashOf) };
  }

  private reachesPrivate(note: Note): boolean {
    const { brain } = this;
    const reached = new Set([note]);
    for (const each of reached) {
      if (this.isMarked(each)) return true;
      const citations = citationsOf(each, brain);
      const isWaived = (citation: Citation): boolean =>
        waivesPrivacy(each) && !marksOf(citation).some((mark) => this.marks.has(unwaived(mark)));
      if (citations.some((citation) => !isWaived(citation) && this.wasPrivate(citation))) return true;
      if (this.citesForgottenSession(each)) return true;
      for (const cited of citations) reached.add(cited.note ?? each);
      for (const path of [...brain.layout.originsOf(each.path), this.originalOf(each) ?? each.path])
        if (path !== each.path) reached.add(brain.notes.get(path) ?? each);
    }
    return false;
  }

  /** A stash or an older branch brings back the claims that `forget` took out. */
  private citesForgottenSession(note: Note): boolean {
    const { forgotten } = this.past;
    if (forgotten.isEmpty || !holdsClaims(note)) return false;
    return observationsOf(note, this.brain).some(({ source }) =>
      forgotten.hasName(parseTranscriptName(source)?.id ?? ""),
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

  /** Whether it is private in itself, whatever it cites. */
  private isMarked(note: Note): boolean {
    return this.isOriginal(note) || this.isCopy(note);
  }

  /** Whether it is private by its mark, its place or its name, whatever words it shares with another note. */
  private isOriginal(note: Note): boolean {
    if (asksForPrivacy(note) || this.ruleFor(note.path) !== undefined || this.isPrivateAbove?.(note.path)) return true;
    if (this.past.elsewhere.marked.has(note.path) && !waivesPrivacy(note)) return true;
    const stray = this.strays.get(note.path);
    if (stray && (stray.waived || !waivesPrivacy(note))) return true;
    const original = this.originalOf(note);
    if (original === undefined) return false;
    const first = this.brain.notes.get(original);
    return first
      ? this.isOriginal(first)
      : !waivesPrivacy(note) && (this.isPrivateAt(original) || this.isPrivateElsewhere(note));
  }

  /** By their paths. A copy stays one after its original has changed or gone, for as long as it keeps those words. */
  private get copies(): Map<string, Placed> {
    if (this.foundCopies) return this.foundCopies;
    const { brain, past } = this;
    const [originals, others]: [Note[], Note[]] = [[], []];
    for (const note of brain.notes.values()) {
      if (this.isOriginal(note)) originals.push(note);
      else if (!waivesPrivacy(note) || note.type === "template") others.push(note);
    }
    for (const [path, note] of past.elsewhere.marked) if (!brain.notes.has(path)) originals.push(note);
    this.foundCopies = this.rememberedCopies(others);
    for (const { note, original, phrases } of findCopies(originals, others))
      if (!this.cameFirst(note, original))
        this.foundCopies.set(note.path, { ...placedAs(note, hashOf(original.path)), phrases });
    // A mark that was made on another machine may have reached only the conflict copy.
    for (const copy of originals.filter(asksForPrivacy)) {
      const note = brain.notes.get(this.originalOf(copy) ?? "");
      if (note && !waivesPrivacy(note) && !this.isOriginal(note))
        this.foundCopies.set(note.path, placedAs(note, hashOf(copy.path)));
    }
    return this.foundCopies;
  }

  private rememberedCopies(others: readonly Note[]): Map<string, Placed> {
    const { copies } = this.past.memory;
    if (copies.length === 0) return new Map();
    const byHash = new Map(Array.from(this.brain.notes.values(), (note) => [hashOf(note.path), note]));
    return new Map(
      copies.flatMap((copy) => {
        const [here, original] = [byHash.get(copy.path), byHash.get(copy.rule)];
        if (original && !this.isOriginal(original)) return [];
        return others
          .filter((note) => (note === here || !here) && !waivesPrivacy(note) && stillHas(note, copy.phrases))
          .map(({ path }): [string, Placed] => [path, { ...copy, path: hashOf(path) }]);
      }),
    );
  }

  /** Whether the private note took its words from the other one, as a citation or git shows. That changes nothing. */
  private cameFirst(note: Note, hidden: Note): boolean {
    const { brain } = this;
    const cites = (from: Note, to: Note): boolean => citationsOf(from, brain).some((each) => each.note === to);
    if (cites(hidden, note) || cites(note, hidden)) return true;
    const [changed, made] = [
      brain.surroundings.committed(note.path)?.modified,
      brain.surroundings.committed(hidden.path)?.created,
    ];
    return changed !== undefined && made !== undefined && changed < made;
  }

  private originalOf({ path }: Note): string | undefined {
    return conflictOriginalOf(path, (each) => this.brain.notes.has(each));
  }

  /** Whether a copy's original lives on, under another name, as a private note. */
  private isPrivateElsewhere(copy: Note): boolean {
    const originals = [...this.brain.notes.values()].filter((note) => !this.originalOf(note) && this.isOriginal(note));
    return containedIn(originals.map(bodyOf))(bodyOf(copy));
  }

  private ruleFor(path: string): string | undefined {
    if (this.rules.length === 0) return undefined;
    return (
      this.exclusions.privateRuleFor(path) ?? this.past.elsewhere.rules.map((each) => each.ruleFor(path)).find(Boolean)
    );
  }

  /** By their paths. A note stays one for as long as the rule that it has slipped out of stands. */
  private get strays(): Map<string, Placed> {
    this.foundStrays ??= this.rules.length === 0 ? new Map() : this.findStrays();
    return this.foundStrays;
  }

  private findStrays(): Map<string, Placed> {
    const { brain, past } = this;
    const present = new Set(Array.from(brain.notes.keys(), hashOf));
    const remembered = new Map(past.memory.placed.map((each) => [each.path, each]));
    const removed = past.removed.flatMap((path) => {
      if (brain.notes.has(path) || remembered.has(hashOf(path))) return [];
      const rule = this.ruleFor(path);
      const hash = rule === undefined ? this.strayRuleOf(path) : hashOf(rule);
      return hash === undefined ? [] : [{ path, hash }];
    });
    const last = this.lastVersions(removed.map(({ path }) => path));
    const fromGit = new Map(last.map((note, at) => [this.placed(note, removed[at]?.hash ?? ""), note.path]));
    const away = past.memory.placed.filter(({ path, rule }) => !present.has(path) && this.rules.includes(rule));
    const found = recognise([...away, ...fromGit.keys()], brain.notes.values());
    for (const [note, placed] of findSamples(this.lost, past.memory, brain)) found.set(note, placed);
    for (const [folder, placed] of gatheringFolders(found, brain.notes.keys())) {
      const old = fromGit.get(placed);
      const wasThere = past.memory.sharedFolders.includes(hashOf(folder)) || (old && past.hadFolder(folder, old));
      if (!wasThere && this.ruleFor(`${folder}${ANY_NOTE}`) === undefined) this.renamedFolders.set(folder, placed.rule);
    }
    const strays = new Map(Array.from(found, ([{ path }, placed]) => [path, placed]));
    for (const note of this.marks.size + strays.size === 0 ? [] : brain.notes.values()) {
      const rule = this.strayRuleOf(note.path);
      if (rule && !strays.has(note.path))
        strays.set(note.path, remembered.get(hashOf(note.path)) ?? placedAs(note, rule, false));
    }
    return strays;
  }

  private strayRuleOf(path: string): string | undefined {
    return this.rules.find((rule) => this.marks.has(strayMark(path, rule))) ?? this.formerRuleOf(path);
  }

  /** The hash of the rule that covered this folder, or one above this path, before it was renamed. */
  private formerRuleOf(path: string): string | undefined {
    for (const folder of foldersAbove(path)) {
      if (!this.renamedFolders.has(folder))
        this.renamedFolders.set(
          folder,
          this.rules.find((rule) => this.marks.has(strayMark(folder, rule))),
        );
      const rule = this.renamedFolders.get(folder);
      if (rule) return rule;
    }
    return undefined;
  }

  /** For a citation whose source has gone, or no longer says what is quoted. Words that a shared note says are free. */
  private wasPrivate(citation: Citation): boolean {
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
  private isOnlyDoubted(citation: Citation): boolean {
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
    const lost = this.lastVersions(gone).map((note) => placedAs(note, note.path));
    const isOpen = (note: Note): boolean =>
      !isListing(note) && !this.isMarked(note) && citationsOf(note, brain).every((citation) => citation.note);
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
    if (paths.some((path) => this.isPrivateAt(path) || this.strayRuleOf(path))) return true;
    const last = this.lastVersions(removed.filter((path) => paths.includes(path)));
    if (last.length > 0)
      return last.some(
        (note) => asksForPrivacy(note) || quotes.some(hiddenIn(note)) || this.isPrivateText(bodyOf(note)),
      );
    // It was quoted on another machine, and has been kept out of git.
    return quoted.length > 0 && quoted.every(({ quote }) => quote === undefined);
  }

  private lastVersions(paths: readonly string[]): Note[] {
    const texts = paths.length > 0 ? this.past.lastTexts(paths) : [];
    return texts.map((text, at) => parseNote(paths[at] ?? "", { text, editable: true }, this.brain.layout));
  }

  private isPrivateText(passage: string): boolean {
    // A quotation's links are respelled for the folder of the note that holds it, so it is also sought without folders.
    const forms = (text: string): string[] => [...new Set([text, withoutLinkFolders(text)])];
    this.privateWords ??= containedIn([...this.privateTexts(), ...this.past.excluded.values()].flatMap(forms));
    return forms(passage).some(this.privateWords);
  }

  /** Knowledge does not count, since it may only be repeating a private source. */
  private isSaidOpenly(quote: string): boolean {
    const wanted = spaced(withoutLinkFolders(quote));
    return [...this.brain.notes.values()].some(
      (note) => !holdsClaims(note) && !isListing(note) && inWords(note)(wanted) && !this.isMarked(note),
    );
  }
}

function says(note: Note, quote: string): boolean {
  return inText(note)(quote) || inWords(note)(spaced(withoutLinkFolders(quote)));
}

function hiddenIn(note: Note): (quote: string) => boolean {
  return (quote) => !says(note, quote) && spaced(note.written).includes(spaced(quote));
}

/** They are made only of what the citing note says itself. */
function marksOf({ name, quotes }: Citation): string[] {
  return (quotes.length > 0 ? quotes : [""]).map((quote) => hashOf(`${name}\n${spaced(quote)}`));
}

/** Of a source that turned private when the citing note said `private: false` already. That key was not meant for it. */
function unwaived(mark: string): string {
  return hashOf(`unwaived\n${mark}`);
}

function strayMark(path: string, rule: string): string {
  return hashOf(`${rule}\n${path}`);
}
