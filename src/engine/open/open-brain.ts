/** `open/` opens a folder as a brain: it reads the settings and picks the layout. Every engine method starts here. */

import { realpathSync, statSync } from "node:fs";
import { type Decoded, isMarkdown, localDay, Refusal, readNoteFile } from "../../base";
import type { Brain, Snapshot } from "../../brain/brain";
import { Exclusions } from "../../brain/exclusions";
import { Folder } from "../../brain/folder";
import { Forgotten } from "../../brain/forgotten";
import { measureHealth } from "../../brain/health/health";
import type { Health } from "../../brain/health/metrics";
import { probeOf } from "../../brain/layouts";
import { isFolder } from "../../brain/layouts/checkouts";
import { toolRulesOf } from "../../brain/layouts/tool-rules";
import { loadBrain, reload } from "../../brain/load";
import type { Layout } from "../../brain/notes/layout";
import { MEMORY_ROOT } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import { Privacy } from "../../brain/privacy";
import { SharedView } from "../../brain/shared-view";
import { type IndexName, indexesOf } from "../../brain/text-indexes";
import { outerIgnoreFiles } from "../../git/ignore-files";
import type { Settings } from "../../phases/shared/settings";
import { Boundary } from "../../review/state/boundary";
import { withLock } from "../../review/state/lock";
import { isInterrupted, State } from "../../review/state/state";
import { recover } from "../../review/state/transaction";
import type { TextIndex } from "../../search";
import type { EngineOptions } from "../types/engine";
import { readSettings } from "./config";
import { forgottenSignature, readForgotten } from "./forgotten-marks";
import { layoutOf } from "./kept-layout";
import { newlyWithheld } from "./newly-withheld";
import { outerBrainOf } from "./outer-brain";
import { StoredDates } from "./stored-dates";
import { StoredPast } from "./stored-past";

/** A brain's folder with its settings, layout and state. The notes are read at first use, and kept. */
export class OpenBrain {
  readonly root: string;
  readonly settings: Settings;
  readonly layout: Layout;
  readonly state: State;
  readonly exclusions: Exclusions;
  readonly folder: Folder;
  readonly dates: StoredDates;

  /** The brain that this folder lies in. What is private or excluded there is so here. */
  readonly outer: { readonly below: string; readonly open: OpenBrain } | undefined;
  /** Claude's memory of this project, where it is granted. What is private or excluded in it by itself is private here. */
  readonly memory: OpenBrain | undefined;
  private readonly leftUnmarked = new Set<string>();
  private hasPrivacyNews = true;
  private storedPast: StoredPast | undefined;
  private judged: { readonly version: number; readonly privacy: Privacy } | undefined;
  private loaded: Brain | undefined;
  /** The marks of forgotten sources that were there when they were last read. */
  private marksRead: string | undefined;
  private view: SharedView | undefined;
  private indexes: { readonly version: number; readonly of: (name: IndexName) => TextIndex } | undefined;

  constructor(readonly options: EngineOptions) {
    if (!statSync(options.root, { throwIfNoEntry: false })?.isDirectory())
      throw new Refusal(`The brain ${options.root} is not a folder.`);
    this.root = realpathSync(options.root);
    this.settings = readSettings(this.root, options.settings ?? {}, this.notice);
    const memory = options.memoryFolder && isFolder(options.memoryFolder) ? options.memoryFolder : undefined;
    this.layout = layoutOf(this.root, this.settings, memory !== undefined);
    this.memory = memory && this.layout.instructions ? new OpenBrain({ root: memory, now: options.now }) : undefined;
    const above = outerBrainOf(this.root);
    this.outer = above && { below: above.below, open: new OpenBrain({ root: above.root, now: options.now }) };
    this.exclusions = new Exclusions(this.root, this.layout, {
      exclude: this.settings.exclude,
      private: this.settings.private,
      tools: toolRulesOf(probeOf(this.root)),
      git: outerIgnoreFiles(this.root),
      outer: this.outer && { below: this.outer.below, exclusions: this.outer.open.exclusions },
    });
    this.folder = new Folder(this.root, this.layout, this.exclusions, () => this.dates.read(), this.memory?.root);
    const [folder, global] = [options.connections?.globalStore, this.layout.global];
    const globalStore = folder && global ? { folder, paths: global.facets.map(({ path }) => path) } : undefined;
    const { instructions } = this.layout;
    this.state = new State(
      new Boundary(
        this.root,
        this.layout.dotFolders,
        globalStore,
        instructions && { instructions, memoryFolder: this.memory?.root },
      ),
      this.notice,
    );
    this.dates = new StoredDates(this.root, this.state);
  }

  readonly notice = (message: string): void => this.options.onNotice?.(message);

  /** A file as it is on disk now, for a proposal. */
  readonly read = (path: string): Decoded | undefined => readNoteFile(this.state.boundary.note(path));

  get brain(): Brain {
    if (this.marksRead === undefined) this.takeInForgotten([]);
    this.loaded ??= loadBrain(this.folder, this.layout);
    return this.loaded;
  }

  /** The forgotten sources. Which notes on disk those are is known once `brain` has been read. */
  get forgotten(): Forgotten {
    if (this.marksRead === undefined) this.takeInForgotten([]);
    return this.folder.forgotten;
  }

  /** Whether a source has been forgotten since the notes were read, by another process or another clone. */
  get hasMissedForgetting(): boolean {
    return this.marksRead !== undefined && this.marksRead !== forgottenSignature(this.state);
  }

  /** Reads the marks of forgotten sources again, and then these notes. */
  takeInForgotten(paths: readonly string[]): void {
    const hidden = [...this.folder.forgotten.hidden.keys()];
    this.marksRead = forgottenSignature(this.state);
    this.folder.forgotten = new Forgotten(readForgotten(this.state));
    this.reload([...hidden, ...paths]);
  }

  /** The brain less all that is private, for whatever leaves this machine. */
  get shared(): SharedView {
    this.view ??= new SharedView(
      () => this.brain,
      this.privacy,
      (name) => this.index(name),
    );
    return this.view;
  }

  readonly privacy = (): Privacy => {
    const { brain, outer, memory } = this;
    if (this.judged?.version !== brain.version) {
      const isPrivateAtHome = (path: string): boolean => {
        const own = memory && path.startsWith(MEMORY_ROOT) ? path.slice(MEMORY_ROOT.length) : undefined;
        if (memory && own) return memory.keepsPrivate(own) || memory.exclusions.excludes(own);
        return outer?.open.keepsPrivate(outer.below + path) ?? false;
      };
      const above = (outer ?? memory) && isPrivateAtHome;
      this.judged = {
        version: brain.version,
        privacy: new Privacy(brain, this.exclusions, this.past, this.leftUnmarked, above),
      };
    }
    return this.judged.privacy;
  };

  /** Notes what is private now, so that it stays so wherever it goes. Only a command that writes anyway tells clones. */
  rememberPrivate({ withClones }: { readonly withClones: boolean }): void {
    const [before, privacy] = [this.past.memory, this.privacy()];
    const memory = privacy.memory();
    this.past.save(memory, withClones);
    if (!this.options.connections?.ci)
      for (const news of newlyWithheld(this.brain, privacy, before, memory)) this.notice(news);
  }

  /** Like `reload`, for a watcher, which reports each change as it happens. So a note that goes was last seen as it went. */
  reloadWatched(paths: readonly string[]): void {
    const notes = this.loaded?.notes ?? new Map<string, Note>();
    const notesAt = (path: string): Note | Note[] =>
      notes.get(path) ??
      (isMarkdown(path) ? [] : [...notes.values()].filter((note) => note.path.startsWith(`${path}/`)));
    const before = paths.flatMap(notesAt);
    this.reload(paths);
    const gone = before.filter(({ path }) => !notes.has(path));
    for (const note of gone) if (!hidesAnything(note)) this.leftUnmarked.add(note.path);
    for (const note of paths.flatMap(notesAt)) {
      this.leftUnmarked.delete(note.path);
      this.hasPrivacyNews ||= hidesAnything(note) || this.exclusions.privateRuleFor(note.path) !== undefined;
    }
    this.hasPrivacyNews ||= gone.length > 0;
  }

  /** Remembers what a watcher's reports may have made private. A folder with no state is given none. */
  rememberWatched(): void {
    if (this.hasPrivacyNews && this.state.exists) this.rememberPrivate({ withClones: false });
    this.hasPrivacyNews = false;
  }

  /** For a brain inside this one. A folder that only has a tool's settings is not read for it. */
  private keepsPrivate(path: string): boolean {
    const { outer } = this;
    if (this.exclusions.privateRuleFor(path) !== undefined || outer?.open.keepsPrivate(outer.below + path)) return true;
    if (!this.state.exists) return false;
    return this.brain.notes.has(path) ? !this.shared.note(path) : this.forgotten.hidden.has(path);
  }

  private get past(): StoredPast {
    this.storedPast ??= new StoredPast(this.state, this.folder, this.layout, this.dates);
    return this.storedPast;
  }

  now(): Date {
    return this.options.now?.() ?? new Date();
  }

  today(): string {
    return localDay(this.now());
  }

  health(brain: Snapshot = this.brain): Health {
    return measureHealth(brain, this.today(), this.settings.staleDays);
  }

  index(name: IndexName): TextIndex {
    if (this.indexes?.version !== this.brain.version)
      this.indexes = { version: this.brain.version, of: indexesOf(this.brain) };
    return this.indexes.of(name);
  }

  reload(paths: Iterable<string>): void {
    if (!this.loaded) return;
    const { notes } = this.loaded;
    const named = [...paths];
    const held = named.filter((path) => notes.has(path) || !isMarkdown(path));
    const hadMark = held.flatMap((path) => notes.get(path) ?? []).some(hidesAnything);
    reload(this.loaded, this.folder, named);
    // Where a note, a folder or a mark may have gone, the past has to be read again.
    if (hadMark || held.some((path) => !notes.has(path))) this.storedPast = undefined;
  }

  /** The notes whose text differs in another `OpenBrain` of this folder, as when an edit went unreported. */
  differingFrom(other: OpenBrain): string[] {
    const [ours, theirs] = [this.loaded?.notes, other.loaded?.notes];
    if (!ours || !theirs) return [];
    return [...new Set([...ours.keys(), ...theirs.keys()])].filter(
      (path) => ours.get(path)?.written !== theirs.get(path)?.written,
    );
  }

  /** Runs `work` as the only writer, after reversing anything that a crash left half done. */
  async writing<Result>(work: () => Result): Promise<Result> {
    return withLock(this.state, "write", () => {
      this.reload(recover(this.state, this.notice));
      return work();
    });
  }

  /** Makes sure that no change is half done, before the queue is read. */
  async settle(): Promise<void> {
    if (isInterrupted(this.state)) await this.writing(() => undefined);
  }
}

function hidesAnything(note: Note): boolean {
  return asksForPrivacy(note) || note.text !== note.written;
}

/** A note as it is on disk now. */
export function noteAt(open: OpenBrain, path: string): Note {
  if (open.brain.notes.has(path)) open.reload([path]);
  const note = open.brain.notes.get(path);
  if (!note) throw new Refusal(`${path} is not a note of this brain.`);
  return note;
}
