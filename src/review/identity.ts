import { hashOf, memoized, oneLine, stemOf } from "../base";
import type { Snapshot } from "../brain/brain";
import type { Moves } from "../brain/moves";
import { holdsBlocks, isArchive } from "../brain/notes/entries";
import { bodyHash, type Note, writtenBody } from "../brain/notes/note";
import { bodyWording, spellingsOf, wording } from "../markdown";
import { coveredBy } from "../search";
import { type Claim, placeOf, quoteHash } from "./claims/claim";
import { withIndexing } from "./operations";
import { claimsOf, type Draft, evidenceOf, type Proposal } from "./proposal";

/** A changed file becomes a new `Note`, so no hash here goes out of date. */
/** A hash that changes when a note says something else, but not when it is stamped, refiled, moved or reformatted. */
export const wordsHash = memoized((note: Note): string => {
  const title = note.title === stemOf(note.path) ? "" : note.title;
  return hashOf(`${wording(title)}\n${bodyWording(writtenBody(note))}`);
});

/** The hash that a record may hold in place of `wordsHash`: of the title and the very body, as they were at `path`. */
export function exactHash(note: Note, path = note.path): string {
  return hashOf(`${note.title === stemOf(note.path) ? stemOf(path) : note.title}\n${bodyHash(note)}`);
}

/** A file of blocks gains entries with every session, and a quotation already names the entry that matters. */
function isGrowing(path: string, { layout }: Snapshot): boolean {
  return holdsBlocks(path, layout) && !isArchive(path, layout);
}

/** How a basis records a source. Empty for one that is no note. */
export function sourceHash(brain: Snapshot, source: string): string {
  const note = brain.notes.get(source);
  if (!note) return "";
  return isGrowing(source, brain) ? hashOf(source) : wordsHash(note);
}

/** Like `sourceHash`, in the form of `exactHash`. `path` is one that the source has had. */
export function exactSourceHash(brain: Snapshot, source: string, path = source): string {
  const note = brain.notes.get(source);
  if (!note) return "";
  return isGrowing(source, brain) ? hashOf(source) : exactHash(note, path);
}

/** Whether a source still says what it did when a record took this hash of it. */
export function isUnchanged(brain: Snapshot, source: string, hash: string, path = source): boolean {
  return hash === sourceHash(brain, source) || hash === exactSourceHash(brain, source, path);
}

/** What makes two proposals the same one: an id, or else a gist and the notes that it is about or quotes. */
export interface Identity {
  readonly id: string;
  readonly gist: string | undefined;
  readonly sources: readonly string[];
}

export function identityOf(draft: Draft): Identity {
  return { id: idOf(draft), gist: gistOf(draft), sources: sourcesOf(draft) };
}

export function identityOfProposal({ id, gist, basis }: Proposal): Identity {
  return { id, gist, sources: Object.keys(basis) };
}

/** The `about` of a draft that is told from others by some text, or by the texts in some data. No formatter changes it. */
export function aboutWords(said: unknown): string {
  return hashOf(JSON.stringify(said, (_, value: unknown) => (typeof value === "string" ? wording(value) : value)));
}

// One sentence may give several claims, so drafts on the same quotations can differ. The next two tell such twins apart.

/** Within a cycle, by each one's rank among its twins. The first has the plain id. */
export function toldApartByRank(draft: Draft, ranks: readonly number[]): Draft {
  return ranks.some((rank) => rank > 0) ? { ...draft, about: [draft.about ?? [], ...ranks].flat().join(" ") } : draft;
}

/** A claim with this share of its words in another only rewords it. */
const SAME_FACT = 0.5;

/** Against a pending twin, by the claims that it lacks. If one of those only rewords a claim of its own, the two are one. */
export function toldApartByFacts(draft: Draft, twin: Proposal, added: readonly Claim[]): Draft {
  const textsOf = (claims: readonly Claim[]): string[] => claims.map(({ text }) => text);
  const isNew = added.length > 0 && !textsOf(added).some(coveredBy(textsOf(claimsOf(twin)), SAME_FACT));
  return isNew ? { ...draft, about: aboutWords(textsOf(added)) } : draft;
}

function sourcesOf({ targets, evidence = [], operations = [] }: Draft): string[] {
  return [...new Set([...targets, ...evidenceOf({ evidence, operations }).map(({ source }) => source)])];
}

function aboutOf({ about, targets }: Draft): string | undefined {
  return about ? hashOf(targets.reduce((rest, path) => rest.replaceAll(path, ""), about)) : undefined;
}

function gistOf(draft: Draft): string {
  const { kind, evidence = [], operations = [] } = draft;
  const quoted = new Set(evidenceOf({ evidence, operations }).map(quoteHash));
  return hashOf([kind, aboutOf(draft), ...[...quoted].sort()].join("\n"));
}

const MOST_ARRANGEMENTS = 32;

/** The ids that a draft would have had before its notes were moved, or its quotations reformatted. */
export function idsBefore(draft: Draft, moves: Moves): string[] {
  const { kind, about = "", targets, evidence = [], operations = [] } = draft;
  const sources = sourcesOf(draft);
  const quoted = evidenceOf({ evidence, operations }).map((each) => ({ ...each, spellings: spellingsOf(each.quote) }));
  const choices = [...sources.map((source) => moves.pathsOf(source)), ...quoted.map(({ spellings }) => spellings)];
  // The oldest paths come first, since that is where a record with no gist is most likely to have seen its notes.
  const arrangements = choices.reduce<string[][]>(
    (made, options) =>
      made.flatMap((chosen) => options.toReversed().map((each) => [...chosen, each])).slice(0, MOST_ARRANGEMENTS),
    [[]],
  );
  return arrangements.map((chosen) => {
    const before = (path: string): string => chosen[sources.indexOf(path)] ?? path;
    return idOf({
      ...{ kind, title: "", reason: "", targets: targets.map(before) },
      about: targets.reduce((text, path) => text.split(path).join(before(path)), about),
      evidence: quoted.map((each, at) => ({
        ...each,
        source: before(each.source),
        quote: chosen[sources.length + at] ?? "",
      })),
    });
  });
}

/** The first id, from `id` on, that is not taken. */
export function unusedId(id: string, isTaken: (id: string) => boolean): string {
  return isTaken(id) ? unusedId(`${id.split("-")[0]}-${hashOf(id).slice(0, 10)}`, isTaken) : id;
}

export function idOf({ kind, about = "", targets, evidence = [], operations = [] }: Draft): string {
  const places = new Set(evidenceOf({ evidence, operations }).map(placeOf));
  const identity = [kind, about, ...targets.toSorted(), ...[...places].sort()];
  return `${kind}-${hashOf(identity.join("\n")).slice(0, 10)}`;
}

/** Whether the sources are still as they were when a decision was made. */
export function hasSameSources(decided: Proposal["basis"], basis: Proposal["basis"]): boolean {
  return Object.entries(decided).every(([source, hash]) => basis[source] === hash);
}

/** Completes a draft with its identity and the state of its sources. */
export function toProposal(draft: Draft, brain: Snapshot, origin: Pick<Proposal, "phase" | "cycle">): Proposal {
  const { kind, title, reason, targets, losses, obvious } = draft;
  const { evidence = [], operations = [], holds = [], requires = [], choices = [], flags = [] } = draft;
  return {
    id: idOf(draft),
    kind,
    title: oneLine(title),
    reason,
    ...origin,
    targets,
    basis: Object.fromEntries(sourcesOf(draft).map((source) => [source, sourceHash(brain, source)])),
    gist: gistOf(draft),
    about: aboutOf(draft),
    evidence,
    operations: withIndexing(operations, brain),
    losses,
    holds,
    requires,
    choices: choices.map((choice) => ({ ...choice, operations: withIndexing(choice.operations, brain) })),
    flags,
    obvious,
    parts: draft.parts,
    group: draft.group,
    topic: draft.topic,
    worth: draft.worth,
    forgets: draft.forgets,
    dropped: [],
    edits: [],
  };
}

/** A decision is about the sources as they are when it is made, which may be later than the proposal. */
export function withCurrentBasis(proposal: Proposal, brain: Snapshot): Proposal {
  const basis = Object.keys(proposal.basis).map((source) => [source, sourceHash(brain, source)]);
  return { ...proposal, basis: Object.fromEntries(basis) };
}
