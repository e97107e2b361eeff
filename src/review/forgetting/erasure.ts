/**
 * `forgetting/` works out what a brain is without one source. This file goes through the notes in three steps: it takes
 * out what cites the source (`cited-text.ts`), mends the titles and keys that were made of its words (`summaries.ts`),
 * and then the indexes and links (`links.ts`). What the owner wrote is never reworded.
 */

import { attempt, Conflict, fold, isMarkdown, once, stemOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isListing } from "../../brain/cited-notes";
import { bodyOf, isEpisode, isKnowledge, type Note } from "../../brain/notes/note";
import { type Quotation, quotationsIn } from "../../brain/notes/observation";
import { parseNote } from "../../brain/notes/parse-note";
import { parseTranscriptName, quotableBody, sourceNote } from "../../brain/sources";
import { carried, strayLinksTo } from "../../brain/stray-links";
import { referenceIn } from "../../markdown";
import { termSet } from "../../search";
import { CATCH_ALL_TITLE } from "../claims/claim";
import { type FileChange, type ReadFile, WorkingFiles } from "../operations/definition";
import type { NoteText } from "../operations/field-edit";
import { leadsTo } from "../operations/index-lines";
import { type Stripped, withoutCited, withoutReasons } from "./cited-text";
import { isEntry, isMendable, POINTING_KEYS, withLinksMended } from "./links";
import { type AcceptedWording, hashesOf, SourceWords } from "./source-words";
import { bodyIn, pathFor, proseIn, type Renaming, substanceOf, titleFrom, withSummariesMended } from "./summaries";
import { Traces } from "./traces";

/** Only a note with one of these can cite anything. */
const MAY_CITE = /sources?:|superseded:|_reason:|(?:completed|archived): /i;

export class Erasure {
  readonly traces: Traces;
  /** The notes that are left with nothing, and go. */
  readonly gone = new Set<string>();
  readonly renamed = new Map<string, Renaming>();
  /** The source's own text under each of its paths. That of a deleted note is empty. */
  readonly sources: readonly Note[];
  /** The notes in which the owner's own words stay, though they cite the source or stood with a line that did. */
  readonly keepingOwn: string[] = [];
  /** The notes that lose a claim in which the owner may have typed. */
  readonly riskingOwn: string[] = [];
  private readonly words: SourceWords;
  private readonly others: readonly Note[];
  /** By path, the notes that lose something in the first step. */
  private readonly stripped = new Map<string, Stripped>();
  private readonly mended = new Map<string, Note>();
  /** The source's words that stand in claims, which a synthesis or a map may have passed on. */
  private claimed = new Traces([], () => new Set());

  constructor(
    private readonly forgetting: {
      readonly names: readonly string[];
      readonly owners: readonly string[];
      readonly formerWords?: readonly number[];
      readonly accepted?: readonly AcceptedWording[];
    },
    private readonly brain: Snapshot,
    private readonly read: ReadFile,
  ) {
    const { layout, notes } = brain;
    const blank = { text: "", editable: true };
    this.sources = forgetting.names
      .filter(isMarkdown)
      .map((path) => parseNote(path, attempt(() => read(path)) ?? blank, layout));
    this.others = [...notes.values()].filter(({ path }) => !forgetting.names.includes(path));
    const citing = this.others.filter(({ written }) => MAY_CITE.test(written));
    const own = this.sources.map(quotableBody);
    const written = this.sources.flatMap(({ written }) => hashesOf(written));
    this.words = new SourceWords([...written, ...(forgetting.formerWords ?? [])], forgetting.accepted);
    this.claimed = this.claimed.with(own);
    this.claimed = this.claimed.with([...citing.flatMap((note) => this.strip(note, note.written).said)]);
    for (const note of citing) {
      const stripped = this.strip(note, note.written);
      if (stripped.text !== note.written) this.stripped.set(note.path, stripped);
      if (stripped.keepsOwn) this.keepingOwn.push(note.path);
      if (stripped.mayLoseOwn) this.riskingOwn.push(note.path);
    }

    const changed = this.others.filter(({ path }) => this.stripped.has(path));
    const emptied = changed.filter((note) => this.isEmptied(note, this.textOf(note).text));
    const said = [...this.stripped.values()].flatMap((each) => each.said);
    const titles = [...emptied, ...this.sources].map(({ title }) => title);
    this.traces = new Traces(
      [...own, ...said, ...titles],
      once(() => this.keptTerms()),
    );
    for (const note of emptied) if (!this.isLinkedByOwner(note, emptied)) this.gone.add(note.path);
    for (const note of changed.filter((each) => !emptied.includes(each))) this.rename(note, emptied);
    this.traces = this.traces.with(Array.from(this.renamed.values(), ({ was }) => was));
    for (const note of changed) {
      const text = this.withSummaries(note, this.textOf(note).text);
      this.mended.set(note.path, parseNote(this.pathOf(note.path), { text, editable: true }, layout));
    }
    for (const map of this.others.filter(({ type }) => type === "map"))
      if (this.isEmptiedMap(map) && !this.isLinkedByOwner(map, emptied)) this.gone.add(map.path);
  }

  /** Whether this is the source's name, as evidence has it. */
  readonly isSource = (name: string): boolean => this.forgetting.names.includes(parseTranscriptName(name)?.id ?? name);

  /** Whether a note loses anything but links. */
  hasChanged(path: string): boolean {
    return this.stripped.has(path) || this.gone.has(path);
  }

  /** Whether there is a note at this path, and still will be. */
  keeps(path: string): boolean {
    return this.brain.notes.has(path) && !this.gone.has(path) && !this.isSource(path);
  }

  get names(): readonly string[] {
    return this.forgetting.names;
  }

  /** Where the source's text is not at hand, any word that is left unexplained in a note that it began counts as its. */
  gaveTitle(title: string, besides: string, isFirst: boolean, traces: Traces = this.traces): boolean {
    const isAtHand = this.sources.some(({ text }) => text !== "");
    return traces.isNamedBy(title, besides) || (isFirst && !isAtHand && traces.isUnexplained(title, besides));
  }

  pathOf(path: string): string {
    return this.renamed.get(path)?.path ?? path;
  }

  /** Throws a `Conflict` where a note that must change cannot be edited. */
  changes(): FileChange[] {
    const { brain } = this;
    const changed = [...this.stripped.keys(), ...this.gone, ...this.sources.map(({ path }) => path)];
    const linking = changed.flatMap((path) => brain.edgesTo(path).map(({ from }) => from));
    const facets = (brain.layout.global?.facets ?? [])
      .map(({ path }) => path)
      .filter((path) => attempt(() => this.read(path)));
    const files = new WorkingFiles(brain, this.read);
    return [...new Set([...changed, ...linking, ...facets])].flatMap((path): FileChange[] => {
      const file = this.isSource(path) ? undefined : this.read(path);
      if (!file) return [];
      const before = file.text;
      const after = this.gone.has(path)
        ? undefined
        : facets.includes(path)
          ? this.withoutLines(before)
          : this.without(path, before);
      if (after === before) return [];
      const obstacle = files.obstacleIn(file);
      if (obstacle) throw new Conflict(`${path} cannot be edited safely: ${obstacle}`);
      const to = this.pathOf(path);
      if (to === path) return [{ path, before, after }];
      return [
        { path: to, before: undefined, after },
        { path, before, after: undefined },
      ];
    });
  }

  /** Any version of a note, as it would be had the source never been read. */
  without(path: string, text: string): string {
    const note = parseNote(path, { text, editable: true }, this.brain.layout);
    const rest = this.strip(note, text).text;
    const isChanged = rest !== text || this.stripped.has(path);
    const mended = this.withLinks(note, isChanged ? this.withSummaries(note, rest) : rest);
    return this.renamed.has(path) ? carried(mended, path, this.pathOf(path), this.brain) : mended;
  }

  /** Whether a version of a note that Sleep Cycle made has nothing left. */
  isEmptied(note: Note, text: string): boolean {
    return this.isOurs(note, text) && this.brain.layout.observations.read(text).length === 0;
  }

  /** The other notes that will still quote the source, in words that Sleep Cycle cannot tell for its own. */
  stillQuoting(changes: readonly FileChange[]): string[] {
    const claims = new Traces(
      [...this.stripped.values()].flatMap(({ said }) => said),
      this.traces.kept,
    );
    const texts = new Map(changes.map(({ path, after }) => [path, after ?? ""]));
    const quotes = (line: string): boolean => claims.quotes(line) && claims.repeats(line);
    return this.others.flatMap(({ path, written }) =>
      (texts.get(path) ?? written).split("\n").some(quotes) ? path : [],
    );
  }

  private strip(note: Note, text: string): Stripped {
    const { brain } = this;
    const names = (written: string): boolean => this.isCitedBy(written, note.path);
    // An episode's body is never edited, whatever it cites.
    if (isEpisode(note)) {
      const isMadeOfIt = (reason: string): boolean =>
        this.names.some((name) => reason.includes(name)) ||
        this.claimed.quotes(reason, `${note.title}\n${bodyOf(note)}`);
      return withoutReasons({ path: note.path, text, layout: brain.layout }, isMadeOfIt);
    }
    const passesOn = ({ source, quote = "" }: Quotation): boolean => {
      const cited = sourceNote(brain, source, note.path);
      return (source === "" || (cited !== undefined && this.cites(cited))) && this.claimed.repeats(quote);
    };
    return withoutCited(
      { path: note.path, text, layout: brain.layout },
      { names, passesOn, hasStatements: note.type === "synthesis", words: this.words },
    );
  }

  private cites({ path, written }: Note): boolean {
    return this.brain.layout.observations
      .read(written)
      .flatMap(quotationsIn)
      .some(({ source }) => this.isCitedBy(source, path));
  }

  /** A deleted note is known only by how a link spells it. */
  private isCitedBy(written: string, from: string): boolean {
    if (this.isSource(written)) return true;
    const reference = referenceIn(written, "link", "source", this.brain.layout.labelFirst);
    const note = sourceNote(this.brain, written, from);
    if (note && this.isSource(note.path)) return true;
    if (note && !reference.isPath) return false;
    return this.sources.some(
      ({ path, title, identifiers, aliases }) =>
        leadsTo(reference, from, path) ||
        (!reference.isPath && [title, ...identifiers, ...aliases].map(fold).includes(fold(reference.target))),
    );
  }

  private textOf({ path, written }: Note): NoteText {
    return { path, text: this.stripped.get(path)?.text ?? written, layout: this.brain.layout };
  }

  /** Whether it holds nothing but what Sleep Cycle writes, in a file that the owner is not known to have made. */
  private isOurs(note: Note, text: string): boolean {
    const { path } = note;
    const { layout } = this.brain;
    if (this.forgetting.owners.includes(path) || layout.divisionOf(path) || !isKnowledge(note)) return false;
    return proseIn({ path, text, layout }).length === 0;
  }

  private isEmptiedMap(map: Note): boolean {
    const listed = this.brain.edgesFrom(map.path).filter(({ reference }) => reference.role === "link");
    if (!listed.some(({ to }) => this.gone.has(to ?? "")) || this.forgetting.owners.includes(map.path)) return false;
    const rest = { ...this.textOf(map), text: this.withLinks(map, map.written) };
    return (
      proseIn(rest).length === 0 &&
      !bodyIn(rest)
        .split("\n")
        .some((line) => isEntry(line, rest.layout))
    );
  }

  /** Whether a link to it must stay as it is written, so that the note must keep its name. */
  private isLinkedByOwner({ path }: Note, emptied: readonly Note[]): boolean {
    const { brain } = this;
    const isKept = (from: string): boolean =>
      from !== path && !this.isSource(from) && !emptied.some((each) => each.path === from);
    const linking = new Set(brain.edgesTo(path).flatMap(({ from }) => (isKept(from) && brain.notes.get(from)) || []));
    const holds = (note: Note): boolean => {
      const { text } = this.textOf(note);
      const { references } = parseNote(note.path, { text, editable: true }, brain.layout);
      return references.some(({ target, isPath, role, key, start = 0 }) => {
        if (brain.resolve(target, note.path, isPath)?.path !== path || role === "implied") return false;
        const line = text.slice(text.lastIndexOf("\n", start) + 1).split(/\r?\n/, 1)[0] ?? "";
        return key === undefined ? !isMendable(line, note, brain.layout) : !POINTING_KEYS.includes(key);
      });
    };
    return [...linking].some(holds) || strayLinksTo(path, brain).some(({ from }) => isKept(from));
  }

  private rename(note: Note, emptied: readonly Note[]): void {
    const { layout, surroundings } = this.brain;
    const rest = this.textOf(note);
    const claims = layout.observations.read(rest.text);
    const sources = claims
      .flatMap(quotationsIn)
      .flatMap(({ source }) => sourceNote(this.brain, source, note.path)?.text ?? []);
    const besides = [substanceOf(rest), ...sources].join("\n");
    const [first] = layout.observations.read(note.written);
    const isFirst = first !== undefined && quotationsIn(first).some(({ source }) => this.isCitedBy(source, note.path));
    const isTelling = this.gaveTitle(note.title, besides, isFirst) || this.traces.tells(stemOf(note.path), besides);
    if (!claims[0] || !isTelling || note.title === CATCH_ALL_TITLE) return;
    if (!this.isOurs(note, rest.text) || this.isLinkedByOwner(note, emptied)) return;
    const taken = new Set([...this.renamed.values()].map(({ path }) => path));
    for (let copy = 1; !this.renamed.has(note.path); copy++) {
      const title = `${titleFrom(claims[0])}${copy > 1 ? ` ${copy}` : ""}`;
      const path = pathFor(note.path, title, layout);
      const isTaken =
        taken.has(path) ||
        surroundings.has(path) ||
        [title, stemOf(path)].some((name) => this.brain.resolve(name, path));
      if (!isTaken || copy > 20) this.renamed.set(note.path, { was: note.title, title, path });
    }
  }

  private withSummaries(note: Note, text: string): string {
    const { path } = note;
    const { layout } = this.brain;
    return withSummariesMended({ path, text, layout }, this.traces, this.isOurs(note, text), this.renamed.get(path));
  }

  private withLinks(note: Note, text: string): string {
    const { brain } = this;
    // An index's line on a memory is made of that memory's words.
    const isUnlisted = (path: string): boolean =>
      isListing(note) && this.sources.some((each) => each.path === path && isKnowledge(each));
    const fateOf = (path: string): Note | "gone" | undefined =>
      this.gone.has(path) || isUnlisted(path) ? "gone" : this.mended.get(path);
    const tells = (entry: string, listed: Note): boolean =>
      this.traces.tells(entry, substanceOf({ path: listed.path, text: listed.written, layout: brain.layout }));
    return withLinksMended(note, text, fateOf, tells, brain);
  }

  /** The global store holds one statement to a line, with the name of its source. */
  private withoutLines(text: string): string {
    const goes = (line: string): boolean => {
      const [said] = this.brain.layout.global?.read(line) ?? [];
      return said !== undefined && line.includes("(Source: ") && this.claimed.repeats(said.text);
    };
    return text
      .split(/(?<=\n)/)
      .filter((line) => !goes(line))
      .join("");
  }

  /** The terms of all that the brain says apart from the source, and from the names and summaries that may be made of it. */
  private keptTerms(): Set<string> {
    const { brain } = this;
    const linking = new Set([...this.stripped.keys()].flatMap((path) => brain.edgesTo(path).map(({ from }) => from)));
    const texts = this.others.map((note) => {
      if (this.stripped.has(note.path)) return substanceOf(this.textOf(note));
      const lines = linking.has(note.path)
        ? bodyOf(note)
            .split("\n")
            .filter((line) => !isMendable(line, note, brain.layout))
        : [bodyOf(note)];
      return [note.path, note.title, ...lines].join("\n");
    });
    return termSet(texts.join("\n"));
  }
}
