import type { Fields, Header } from "../../markdown";
import type { Dividing } from "./entries";
import type { Instructions } from "./instruction-places";
import type { Filing, GlobalStore, NoteIndex, Startup } from "./memory";
import type { NamedDays } from "./named-days";
import type { Note, NoteType, Status } from "./note";
import type { ObservationForm } from "./observation";

/** What a layout is shown of a note that is being read. */
export interface NoteFacts {
  readonly path: string;
  readonly stem: string;
  readonly fields: Fields;
  readonly body: string;
  readonly tags: readonly string[];
}

/** What a layout knows of a note beyond its frontmatter. */
export interface Description {
  readonly type: NoteType;
  readonly status?: Status;
  /** The days that it is named for, in a format that the owner has declared. */
  readonly days?: NamedDays;
  readonly title?: string;
  /** The tool dates every change, so a note with no such date has had none. */
  readonly unchangedSinceCreated?: boolean;
  readonly identifiers?: readonly string[];
  readonly aliases?: readonly string[];
  /** Names of notes that it is tied to without a link. */
  readonly implied?: readonly string[];
}

export interface NewNote {
  readonly path: string;
  readonly title: string;
  readonly type: "knowledge" | "synthesis" | "moc";
  readonly date: string;
}

/** What a layout needs to know of the brain to spell a link. */
export interface Lookup {
  resolve(target: string, from: string): Note | undefined;
  namesakesOf(path: string): readonly string[];
}

/**
 * Work that not every brain has a use for.
 * - `tasks`: notes that stand for work to be done, with parents and statuses.
 * - `overviews`: digests, syntheses and maps, which are made of other notes.
 * - `grades`: the keys that give a knowledge note's sources, consumer, confidence and maturity.
 * - `titles`: notes are found by their names, so a name is worth an alias or a stub when its note is merged away.
 * - `knowledge`: a place for notes of claims.
 * - `upkeep`: the files are notes, which a cycle may mend, link and draw on as episodes.
 */
export type Ability = "tasks" | "overviews" | "grades" | "titles" | "knowledge" | "upkeep";

/** How a tool closes a task. */
export interface ClosingRules {
  /** The status of a finished task. */
  readonly done: string;
  /** The status of one that is given up or merged away, unless the brain's own tasks have a word for that. */
  readonly dropped: string;
  /** Present where the tool drops keys that it does not know. This list is one that it keeps, whatever its items say. */
  readonly remarksKey?: string;
  /** Present where a dropped task keeps its status and moves to an archive. */
  archivePath?(path: string): string | undefined;
  /** Present where finished tasks are cleared off the board into a folder of their own. */
  completedPath?(path: string): string | undefined;
}

/** A name of a note other than its file's. A `slug` is the file's name with other marks between its words. */
export type NameKind = "identifier" | "alias" | "title" | "slug";

/** The links that the tool itself follows. Sleep Cycle follows more, and offers to mend the difference. */
export interface Resolving {
  /** What finds a note for a wikilink, besides its file's name. */
  readonly names: readonly NameKind[];
  /** Whether a Markdown link's path is read from its note only, from the top as well, or as the end of any path. */
  readonly paths: "relative" | "rooted" | "named";
  readonly ignoresCase?: boolean;
  /** Whether `[[a/b]]` is a page of its own, and not the page `b` in a folder. */
  readonly hasNamespaces?: boolean;
  /** A folder of attachments that is found from a note at any depth. */
  readonly assets?: string;
  /** The tool is not known, so the owner's habits may show that it follows more. */
  readonly isGuess?: boolean;
}

/** Where the tool needs a note's id to be that note's alone, and how it gives out another. */
export interface IdRules {
  /** Names the set of notes among which this one's id must differ. Nothing where the tool does not look at its id. */
  realmOf(note: Note): string | undefined;
  /** Orders two notes with one id, so that the one which the tool would have keep it comes first. */
  precedence(one: Note, other: Note): number;
  /** An id that is none of those `taken`, and the path that goes with it. */
  fresh(note: Note, taken: readonly string[]): { readonly id: string; readonly path: string };
}

/** One tool's conventions for a brain. Other code asks it these questions, and never asks for its name. */
export interface Layout extends Dividing {
  readonly name: string;
  /** The dot-folders that hold its notes. */
  readonly dotFolders: readonly string[];
  /** Gitignore patterns for what the tool keeps for itself. */
  readonly ignored: readonly string[];
  /** Whether a wikilink to an unwritten page is normal. */
  readonly wantedPages: boolean;
  /** Its tool lists or searches all its notes, so one that has no links is found as well as any. */
  readonly listsNotes?: boolean;
  /** What stands between `[[` and `]]` as an instruction to the tool, and names no page. */
  readonly directives?: RegExp;
  /** `[[label|note]]` rather than `[[note|label]]`. */
  readonly labelFirst: boolean;
  /** A link to one of a page's aliases leads to that page. Most tools only suggest an alias while a link is typed. */
  readonly linksByAlias?: boolean;
  /** Every line of a page is an item of an outline, its headings too. */
  readonly isOutline?: boolean;
  /** Whether a source with no frontmatter is given some, to be stamped. */
  readonly stampsEverySource: boolean;
  /** The keys that it writes. */
  readonly keys: {
    readonly parent: string;
    readonly dependencies: string;
    /** For the tasks that are better done first. Absent where the tool would drop such a key. */
    readonly softDependencies?: string;
    readonly tags: string;
  };
  /** How the line opens on which a body links to related notes, and whether each of them gets such a line. */
  readonly related: { readonly lead: string; readonly isOneToALine: boolean };
  readonly resolves: Resolving;
  readonly ids: IdRules;
  readonly closing: ClosingRules;
  readonly observations: ObservationForm;
  /** The abilities that it does without, each with the sentence that says why. */
  readonly lacks: Readonly<Partial<Record<Ability, string>>>;
  /** It changes with every session of an agent. So its logs are read sooner, its naps are short, and the newer of two statements leads. */
  readonly isFastMoving: boolean;
  /** The tool shows under each page, written or not, the blocks that link to it. A copy of them there adds nothing. */
  readonly showsLinkingBlocks?: boolean;
  /** Present where claims are written as entries of a kind, and not as a note's observations. */
  readonly filing?: Filing;
  readonly startup?: Startup;
  /** Present where the startup file lists the notes. */
  readonly index?: NoteIndex;
  /** Files that hold what is in hand, not what lasts. */
  readonly workingMemory: readonly string[];
  /** The folder of the project that the brain lies in and is about, from the brain's own. */
  readonly project?: string;
  /** Present in a repository of code. Only what its agents load is read, and only their own files are written. */
  readonly instructions?: Instructions;
  readonly global?: GlobalStore;
  /** Its notes are usually kept out of git, so `.gitignore` hides none of them, or only those that fail this test. */
  readonly readsGitIgnored?: true | ((path: string, isIgnored: (path: string) => boolean) => boolean);
  /** What the person should know where detection may have chosen wrongly. */
  readonly caveat?: string;

  readHeader(text: string): Header;
  describe(note: NoteFacts): Description;
  /** Whether a tool's settings name this note as a template. */
  declaresTemplate(path: string): boolean;
  /** What a task's status word means here. Nothing for a word that is not known. */
  statusOf(word: string): Status | undefined;
  /** The day that a value or a link's target spells, in a usual way or in a format that the owner has declared. */
  readDay(written: string): string | "ambiguous" | undefined;
  /** Another spelling to try for a name that resolves to nothing. */
  respell(target: string): string | undefined;
  /** How frontmatter names a note, as in `parent:`. */
  reference(to: Note, from: string, brain: Lookup): string;
  /** How a body links to a note. */
  link(to: Note, from: string, brain: Lookup): string;
  /** Where a new knowledge note goes. `wanted` means that links already await a page of this very title. */
  knowledgePath(note: {
    readonly title: string;
    readonly topic: string;
    readonly wanted: boolean;
    readonly vault?: string;
  }): string;
  /** The folder of the separate vault that a note lies in. Nothing in the main one. A vault's words stay in it. */
  vaultOf?(path: string): string | undefined;
  /** A new note with its title and nothing else. */
  blankNote(note: NewNote): string;
  /** The times, in milliseconds, at which this note says that one of the agent's sessions ended. */
  sessionEnds?(note: Note): number[];
  /** The tool's own request for a cycle, while it stands. `occasion` changes with each of the agent's sessions. */
  raisedFlag?(probe: Probe): RaisedFlag | undefined;
}

export interface RaisedFlag {
  readonly file: string;
  readonly occasion: string;
}

/** A folder, as seen by detection. Paths are relative to it. */
export interface Probe {
  /** The folder's own path. */
  readonly root: string;
  /** The names in a folder; none where it is missing. */
  list(folder: string): readonly string[];
  read(file: string): string | undefined;
}

export interface PathRule {
  readonly name: string;
  matches(path: string): boolean;
}

/** What the owner has set apart in a tool's settings: notes that are never sent, and notes that are not read. */
export interface ToolRules {
  readonly private: readonly PathRule[];
  readonly unread: readonly PathRule[];
}

export interface LayoutDefinition {
  readonly name: string;
  /** The files that `detect` and `open` read. When one of them changes, the brain is read afresh. */
  readonly watchedFiles?: readonly string[];
  detect(probe: Probe): boolean;
  /** How this folder's layout differs from plain Markdown. */
  open(probe: Probe): Partial<Layout>;
}

/** The paths of the index and of its overflow. None where the layout has no index. */
export function indexFiles({ index }: Layout): string[] {
  return index ? [index.path, index.overflow] : [];
}
