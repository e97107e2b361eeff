/** Keeps track of the notes that the state names, so that each is found again after a move. */

import { posix } from "node:path";
import * as z from "zod";
import { folderOf, groupBy, hashOf, isMarkdown, stemOf } from "../../base";
import { type Fingerprint, fingerprintOf, type Missing, Moves, recognise } from "../../brain/moves";
import { bodyHash, type Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { citationsIn, holdsClaims } from "../../brain/sources";
import { gitDepartures } from "../../git/departures";
import type { Decision } from "../../review/decision";
import { exactHash, wordsHash } from "../../review/identity";
import { effectsOf } from "../../review/operations";
import { type Proposal, pathsIn } from "../../review/proposal";
import type { CycleRecord } from "../../review/state/records";
import { STATE_VERSION } from "../../review/state/state";
import type { OpenBrain } from "../open/open-brain";

/** It names private notes too, so it stays on this machine. Another machine has git to go by. */
const FILE = "local/notes.json";

const text = z.string();
const printSchema = z.object({
  text,
  sample: z.array(z.number()),
  runs: z.number(),
  title: text,
  id: text.optional(),
  date: text.optional(),
});
const trackSchema = z.object({
  /** Every note that there was at the last look. */
  present: z.array(text),
  /** The notes that the state names. Null for one that was missing when it was first looked for. */
  prints: z.record(text, printSchema.nullable()),
  wentTo: z.record(text, text),
});

/** The records that name notes. */
export interface Naming {
  readonly pending: Iterable<Proposal>;
  readonly decisions: readonly Decision[];
  readonly cycles?: readonly CycleRecord[];
}

/** A path, with the hash that a record has of its note, and the other notes of that record. */
type Mention = { readonly path: string; readonly hash?: string; readonly beside?: Proposal["basis"] };

/** One look at where the notes are now. */
export class Tracker {
  readonly moves: Moves;
  private readonly present: ReadonlySet<string>;
  private readonly prints: Map<string, Fingerprint | null>;
  private readonly wentTo: Map<string, string>;
  private readonly mentions: Map<string, Mention[]>;

  constructor(
    private readonly open: OpenBrain,
    naming: Naming,
  ) {
    const { brain, state } = open;
    const stored = state.withoutWriting().read(FILE, trackSchema);
    this.present = new Set(stored?.present);
    this.prints = new Map(Object.entries(stored?.prints ?? {}));
    this.wentTo = new Map(Object.entries(stored?.wentTo ?? {}));
    const mentions = [...mentionsIn(naming), ...(naming.cycles ? citedIn(open) : [])];
    this.mentions = groupBy(
      mentions.filter(({ path }) => isMarkdown(path) && !open.forgotten.hasName(path)),
      ({ path }) => path,
    );
    this.findMissing();
    this.moves = new Moves(brain, this.wentTo);
  }

  /** Remembers where the notes are and what they look like, with those of `queued`. Callers hold the write lock. */
  save(queued: Iterable<Proposal>, read: Iterable<string> = []): void {
    const { brain, state } = this.open;
    const named = new Set([...this.prints.keys(), ...this.mentions.keys(), ...[...queued].flatMap(pathsIn), ...read]);
    for (const path of new Set([...named].map(this.moves.now))) {
      const note = brain.notes.get(path);
      if (this.open.forgotten.hasName(path)) continue;
      if (note && this.prints.get(path)?.text !== hashOf(note.written)) this.prints.set(path, fingerprintOf(note));
      if (!note && isMarkdown(path) && !this.prints.has(path)) this.prints.set(path, null);
    }
    const [prints, wentTo] = [Object.fromEntries(this.prints), Object.fromEntries(this.wentTo)];
    state.writeText(FILE, JSON.stringify({ version: STATE_VERSION, present: [...brain.notes.keys()], prints, wentTo }));
  }

  /** Looks for each missing note by its fingerprint, then in git, and last by the hashes that records have of it. */
  private findMissing(): void {
    const { brain, layout, root } = this.open;
    const isNew = (path: string): boolean => !this.present.has(path);
    const arrivals = [...brain.notes.values()].filter(({ path }) => isNew(path));
    const lost = (): string[] => {
      const { now } = new Moves(brain, this.wentTo);
      const named = new Set([...this.prints.keys(), ...this.mentions.keys()]);
      // What was looked for before can only have turned up among the new notes.
      return [...named].filter(
        (path) => !brain.notes.has(now(path)) && (arrivals.length > 0 || !this.prints.has(path)),
      );
    };
    const unclaimed = (notes: Iterable<Note>): Note[] => [...notes].filter(({ path }) => !claimed.has(path));
    const claimed = new Set<string>();
    const learn = (found: Iterable<readonly [string, string]>): void => {
      for (const [from, to] of found) {
        this.wentTo.set(from, to);
        this.prints.delete(from);
        claimed.add(to);
      }
    };

    const printed = [...this.prints].flatMap(([path, print]): Missing[] =>
      print && !brain.notes.has(path) ? [{ path, print, mayBe: isNew }] : [],
    );
    learn(recognise(printed, arrivals));
    // Git is asked about a note once: when it is first found missing.
    const unasked = lost().filter((path) => this.present.has(path) || !this.prints.has(path));
    if (unasked.length === 0) return;

    const { renames, removed } = gitDepartures(root, unasked);
    learn(renames);
    const remembered = removed
      .filter(({ path }) => !brain.notes.has(path))
      .map(({ path, text, isLater }): Missing => {
        const print = fingerprintOf(parseNote(path, { text, editable: true }, layout));
        return { path, print, mayBe: (other) => isLater(other) && (isNew(other) || isNew(path)) };
      });
    for (const { path, print } of remembered) if (!this.prints.get(path)) this.prints.set(path, print);
    learn(recognise(remembered, unclaimed(brain.notes.values())));

    const unseen = lost().filter((path) => !this.prints.has(path));
    for (const path of unseen) this.prints.set(path, null);
    if (unseen.length > 0) learn(this.byHashes(unseen, unclaimed(arrivals)));
  }

  /** Finds the notes that say exactly what a record's hash was made of. A title may have come from the file's name. */
  private byHashes(paths: readonly string[], notes: readonly Note[]): [string, string][] {
    const byBody = groupBy(notes, bodyHash);
    const byHash = new Map([...byBody, ...groupBy(notes, wordsHash), ...groupBy(notes, (note) => exactHash(note))]);
    return paths.flatMap((path): [string, string][] => {
      const fitting = (this.mentions.get(path) ?? []).flatMap(({ hash, beside = {} }) => {
        const alike = hash ? (byHash.get(hash) ?? notes.filter((note) => exactHash(note, path) === hash)) : [];
        return alike.flatMap((note) => (note.path in beside ? [] : [note.path]));
      });
      const namesakes = fitting.filter((each) => stemOf(each) === stemOf(path));
      const [only, ...others] = new Set(namesakes.length > 0 ? namesakes : fitting);
      return only !== undefined && others.length === 0 ? [[path, only]] : [];
    });
  }
}

function mentionsIn({ pending, decisions, cycles = [] }: Naming): Mention[] {
  const proposals = [...pending];
  return [
    ...[...proposals, ...decisions].flatMap(({ basis }) =>
      Object.entries(basis).map(([path, hash]) => ({ path, hash, beside: basis })),
    ),
    ...proposals.flatMap(existingIn).map((path) => ({ path })),
    ...cycles.flatMap(({ readings }) => readings.map(({ source, mark }) => ({ path: source, hash: mark }))),
  ];
}

/** Each knowledge note that cites others, and the notes that it cites. */
function citedIn({ brain }: OpenBrain): Mention[] {
  return [...brain.notes.values()].filter(holdsClaims).flatMap((note) => {
    const cited = citationsIn(note, brain).flatMap(
      ({ to, reference }) => to ?? (reference.isPath ? posix.join(folderOf(note.path), reference.target) : []),
    );
    return (cited.length > 0 ? [note.path, ...cited] : []).map((path) => ({ path }));
  });
}

/** The paths in a proposal, less those of the notes that it would make. */
function existingIn(proposal: Proposal): string[] {
  const made = [proposal, ...proposal.choices].flatMap(({ operations }) =>
    operations.map((each) => effectsOf(each).creates?.note),
  );
  return pathsIn(proposal).filter((path) => !made.includes(path));
}
