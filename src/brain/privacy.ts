/**
 * This file decides what is private, for the shared view. A note is private by its own mark, by its place, by a place
 * that it has left, as the copy of a private note, or for having been made from one. What is true today is read from
 * the notes. private-places.ts follows notes that have left a private place, and gone-sources.ts judges what cites a
 * source that is no longer there.
 */

import { conflictOriginalOf, hashOf, once } from "../base";
import { hiddenRanges, referenceIn } from "../markdown";
import { containedIn } from "../search";
import type { Brain } from "./brain";
import { type Citation, citationBy, citationsOf, citedName, isListing } from "./cited-notes";
import type { Exclusions } from "./exclusions";
import { GoneSources, marksOf, says } from "./gone-sources";
import { bodyOf, isKnowledge, type Note } from "./notes/note";
import type { PlacedObservation } from "./notes/observation";
import { asksForPrivacy, waivesPrivacy } from "./notes/private-mark";
import type { Past, Placed, PrivacyMemory } from "./past";
import { findCopies, stillHas } from "./private-copies";
import { PrivatePlaces, strayMark } from "./private-places";
import { holdsClaims, observationsOf, parseTranscriptName } from "./sources";
import { foldersAbove, placedAs } from "./strays";

/** Judges the brain as it is now. A changed brain needs a new one. */
export class Privacy {
  private readonly verdicts = new WeakMap<Note, boolean>();
  private readonly marks: ReadonlySet<string>;
  private readonly paths: ReadonlySet<string>;
  private readonly places: PrivatePlaces;
  private readonly gone: GoneSources;
  private foundCopies: Map<string, Placed> | undefined;

  /** `leftUnmarked` has the paths of the notes that were seen to go. `isPrivateAbove` asks the brain that this one lies in. */
  constructor(
    private readonly brain: Brain,
    exclusions: Exclusions,
    private readonly past: Past,
    private readonly leftUnmarked: ReadonlySet<string>,
    private readonly isPrivateAbove?: (path: string) => boolean,
  ) {
    this.marks = new Set(past.memory.marks);
    this.paths = new Set(past.memory.paths);
    this.places = new PrivatePlaces(brain, exclusions, past, this.marks);
    this.gone = new GoneSources(brain, past, leftUnmarked, this.marks, {
      isMarked: (note) => this.isMarked(note),
      wasPrivateAt: (path) => this.isPrivateAt(path) || this.places.strayRuleOf(path) !== undefined,
      privateTexts: () => this.privateTexts(),
    });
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
    return withheld.length > 0 && withheld.every((citation) => this.gone.isOnlyDoubted(citation));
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
    return this.places.isSetApart(path);
  }

  /** Whether words that were once quoted from a path may be private by now. With their note gone, they may. */
  isPrivateQuote(path: string, quote: string): boolean {
    const note = this.brain.notes.get(path);
    if (!note || this.isPrivate(note)) return true;
    return !says(note, quote) && (this.paths.has(hashOf(path)) || this.gone.isPrivateText(quote));
  }

  isPrivateCitation(citation: Citation): boolean {
    return (citation.note !== undefined && this.isPrivate(citation.note)) || this.gone.wasPrivate(citation);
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
    const [sharedFolders, doubted, certain] = [new Set<string>(), new Set(past.memory.doubted), new Set<string>()];
    const excluded = [...this.places.lost, ...past.samples.filter(({ path }) => brain.surroundings.has(path))];
    const hasRules = this.places.rules.length + excluded.length > 0;
    for (const note of brain.notes.values()) {
      const rule = this.places.ruleFor(note.path);
      const stray = this.places.strays.get(note.path);
      if (rule !== undefined) placed.set(hashOf(note.path), this.places.placed(note, hashOf(rule)));
      else if (stray && this.isMarked(note)) {
        placed.set(hashOf(note.path), this.places.placed(note, stray.rule, stray.waived ?? false));
        marks.add(strayMark(note.path, stray.rule));
      } else if (hasRules) for (const folder of foldersAbove(note.path)) sharedFolders.add(folder);
      if (this.isMarked(note)) paths.add(hashOf(note.path));
      if (!isListing(note) && !holdsClaims(note)) continue;
      const listed = isListing(note) ? brain.edgesFrom(note.path).map((edge) => citationBy(edge, brain)) : [];
      for (const citation of [...citationsOf(note, brain), ...listed]) {
        if (!this.isPrivateCitation(citation)) continue;
        const sort = this.gone.isOnlyDoubted(citation) ? doubted : certain;
        for (const mark of marksOf(citation)) {
          marks.add(mark);
          sort.add(mark);
          if (citation.note && waivesPrivacy(note) && this.isPrivate(citation.note)) marks.add(unwaived(mark));
        }
      }
    }
    // A note that is away, as on another branch, may come back under any name.
    const present = once(() => new Set(Array.from(brain.notes.keys(), hashOf)));
    const away = past.memory.placed.filter(
      ({ path, rule }) => !present().has(path) && this.places.rules.includes(rule),
    );
    for (const [folder, rule] of this.places.renamedFolders) if (rule) marks.add(strayMark(folder, rule));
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

  private reachesPrivate(note: Note): boolean {
    const { brain } = this;
    const reached = new Set([note]);
    for (const each of reached) {
      if (this.isMarked(each)) return true;
      const citations = citationsOf(each, brain);
      const isWaived = (citation: Citation): boolean =>
        waivesPrivacy(each) && !marksOf(citation).some((mark) => this.marks.has(unwaived(mark)));
      if (citations.some((citation) => !isWaived(citation) && this.gone.wasPrivate(citation))) return true;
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

  /** Whether it is private in itself, whatever it cites. */
  private isMarked(note: Note): boolean {
    return this.isOriginal(note) || this.isCopy(note);
  }

  /** Whether it is private by its mark, its place or its name, whatever words it shares with another note. */
  private isOriginal(note: Note): boolean {
    if (asksForPrivacy(note) || this.places.ruleFor(note.path) !== undefined || this.isPrivateAbove?.(note.path))
      return true;
    if (this.past.elsewhere.marked.has(note.path) && !waivesPrivacy(note)) return true;
    const stray = this.places.strays.get(note.path);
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
}

/** Of a source that turned private when the citing note said `private: false` already. That key was not meant for it. */
function unwaived(mark: string): string {
  return hashOf(`unwaived\n${mark}`);
}
