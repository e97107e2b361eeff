/**
 * `state/` keeps the files under `.sleep-cycle/`, and is the only code that writes to a brain. `records.ts` says what
 * they hold. `decide.ts` applies and undoes a proposal, in a transaction, under a lock and inside the boundary.
 */

import { type Dirent, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import type * as z from "zod";
import { messageOf, namesIn, Refusal } from "../../base";
import type { FileChange } from "../proposal";
import { type Boundary, STATE_FOLDER } from "./boundary";
import { ifPresent, moveIfPresent, readIfPresent, removeFile, replaceFile } from "./disk";
import {
  fillerFor,
  isPack,
  isStoredRecord,
  newPackIn,
  PACKED_FOLDERS,
  type Records,
  recordsIn,
  SHARED_FOLDERS,
  type StoredRecord,
} from "./packs";

/** The version of every file format under `.sleep-cycle/`. */
export const STATE_VERSION = 1;

/** Says that the state began as a project's, so that the folder stays one. */
export const PROJECT_MARK = "project.json";

const GITIGNORE = "# What quotes a source stays on this machine.\n/.gitignore\n/local/\n*.tmp\n";
const PROJECT_GITIGNORE = "# Sleep Cycle's state is no part of this project.\n*\n";

type Checker<Data> = { safeParse(data: unknown): { success: boolean; data?: Data; error?: z.ZodError } };

const ANY_RECORD: Checker<StoredRecord> = {
  safeParse: (data) => (isStoredRecord(data) ? { success: true, data } : { success: false }),
};

/** The JSON files under `.sleep-cycle/`, by their names within it. What lies in `local/` never reaches git. */
export class State {
  constructor(
    readonly boundary: Boundary,
    readonly notice: (message: string) => void,
    /** A dry run passes over a damaged file and leaves it where it is. */
    private readonly readOnly = false,
    /** A pack never changes, so each is read once. */
    private readonly openedPacks = new Map<string, Records>(),
  ) {}

  file(name: string): string {
    return this.boundary.state(`${STATE_FOLDER}/${name}`);
  }

  /** Whether the brain has a state folder at all. */
  get exists(): boolean {
    return existsSync(join(this.boundary.root, STATE_FOLDER));
  }

  has(name: string): boolean {
    return existsSync(this.file(name)) || this.packed(name) !== undefined;
  }

  /** The same state, for a dry run or a query that must write nothing. */
  withoutWriting(): State {
    return new State(this.boundary, this.notice, true, this.openedPacks);
  }

  /** The names of a folder's records, packed or not, with the folder, in order. */
  list(folder: string): string[] {
    const packed = [...this.packsIn(folder).values()].flatMap((records) => [...records.keys()]);
    return [...new Set([...packed, ...this.listLoose(folder)])].sort();
  }

  /** Like `list`, for the records that have a file of their own. */
  listLoose(folder: string): string[] {
    return jsonIn(this.file(folder)).flatMap(({ name }) => (isPack(name) ? [] : `${folder}/${name}`));
  }

  /** Nothing where the file is missing, or damaged and now set aside. A newer format is refused. */
  read<Data>(name: string, schema: z.ZodType<Data>): Data | undefined {
    const text = readIfPresent(this.file(name));
    return text === undefined ? schema.safeParse(this.packed(name)).data : this.parse(name, text, schema);
  }

  /** Like `read`, for each record that `list` gives, by its name. */
  readEach<Data>(folder: string, schema: z.ZodType<Data>): Map<string, Data> {
    const place = this.file(folder);
    const found = new Map<string, Data>();
    const packs = this.packsIn(folder);
    for (const [name, record] of [...packs.values()].flatMap((records) => [...records])) {
      const { data } = schema.safeParse(record);
      if (data !== undefined) found.set(name, data);
    }
    for (const entry of jsonIn(place).filter(({ name }) => !isPack(name))) {
      const name = `${folder}/${entry.name}`;
      // A regular file lies where its folder does. Anything else may lead out of it.
      const data = this.parse(name, readIfPresent(entry.isFile() ? join(place, entry.name) : this.file(name)), schema);
      if (data !== undefined) found.set(name, data);
    }
    return packs.size === 0 ? found : new Map([...found].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** A file's data with all its fields, whether this version knows them or not. */
  readWhole(name: string): StoredRecord | undefined {
    return this.parse(name, readIfPresent(this.file(name)), ANY_RECORD);
  }

  /** The records in each of a folder's packs, by the pack's name. */
  packsIn(folder: string): Map<string, Records> {
    const packs = new Map<string, Records>();
    for (const entry of PACKED_FOLDERS.includes(folder) ? jsonIn(this.file(folder)) : []) {
      if (!isPack(entry.name)) continue;
      const name = `${folder}/${entry.name}`;
      const records = this.openedPacks.get(name) ?? recordsIn(this.readWhole(name));
      if (records) for (const each of [packs, this.openedPacks]) each.set(name, records);
    }
    return packs;
  }

  private packed(name: string): StoredRecord | undefined {
    return [...this.packsIn(posix.dirname(name)).values()].find((records) => records.has(name))?.get(name);
  }

  private parse<Data>(name: string, text: string | undefined, schema: Checker<Data>): Data | undefined {
    if (text === undefined) return undefined;
    let data: unknown;
    try {
      data = JSON.parse(text.replace(/^\uFEFF/, ""));
    } catch (error) {
      return this.setAside(name, messageOf(error));
    }
    const version = data && typeof data === "object" && "version" in data ? data.version : undefined;
    checkVersion(name, version);
    const parsed = schema.safeParse(data);
    if (parsed.success && version === STATE_VERSION) return parsed.data;
    const issue = parsed.error?.issues[0];
    return this.setAside(name, issue ? `${issue.path.join(".")}: ${issue.message}` : "it has no version");
  }

  readAll<Data>(folder: string, schema: z.ZodType<Data>): Data[] {
    return [...this.readEach(folder, schema).values()];
  }

  write(name: string, data: object, durable = false): void {
    this.writeText(name, serialisedAs(name, data), durable);
  }

  /** Like `write`, for many files of one folder, by their names without `.json`. The folder is resolved once. */
  writeEach(folder: string, files: ReadonlyMap<string, object>): void {
    this.prepare();
    const place = this.file(folder);
    for (const [name, data] of files) replaceFile(join(place, `${name}.json`), serialised(data), { durable: false });
  }

  writeText(name: string, text: string, durable = false): void {
    this.prepare();
    replaceFile(this.file(name), text, { durable });
  }

  remove(name: string): void {
    removeFile(this.file(name));
  }

  /** A write, or with no data a removal, to be made as part of a transaction. */
  change(name: string, data?: object): FileChange {
    return {
      path: `${STATE_FOLDER}/${name}`,
      before: readIfPresent(this.file(name)),
      after: data && serialisedAs(name, data),
    };
  }

  /** The change that makes a new pack. One that takes the place of another needs filler, as a shared record does. */
  packing(folder: string, records: Records, isReplacement = false): FileChange {
    const name = newPackIn(folder);
    const pack = { version: STATE_VERSION, records: Object.fromEntries(records) };
    const filler = isReplacement && SHARED_FOLDERS.includes(folder) ? fillerFor(name, JSON.stringify(pack)) : undefined;
    return { path: `${STATE_FOLDER}/${name}`, before: undefined, after: `${JSON.stringify({ ...pack, filler })}\n` };
  }

  /**
   * Makes the folder, with the `.gitignore` that keeps quotations out of git. It also lists itself: every clone makes
   * its own, and git refuses to pull over an untracked file unless that is ignored. A project's ignores everything.
   */
  prepare(): void {
    if (this.readOnly) throw new Error("A dry run writes nothing");
    const isProject = this.boundary.project !== undefined;
    if (isProject && namesIn(join(this.boundary.root, STATE_FOLDER)).every((name) => name === "config.json"))
      replaceFile(this.file(PROJECT_MARK), serialised({}), { durable: false });
    mkdirSync(this.file("local"), { recursive: true });
    const gitignore = this.file(".gitignore");
    // A power cut can leave a new file empty, or full of zeros.
    if (!/[^\s\0]/.test(readIfPresent(gitignore) ?? ""))
      replaceFile(gitignore, isProject ? PROJECT_GITIGNORE : GITIGNORE, { durable: false });
  }

  /** Makes a `.gitignore` that does not list itself do so, unless git tracks it, in which case it stops no pull. */
  ignoreGitignore(isUntracked: (path: string) => boolean): void {
    const text = readIfPresent(this.file(".gitignore")) ?? "";
    if (!text.includes("/local/") || text.includes("/.gitignore") || !isUntracked(`${STATE_FOLDER}/.gitignore`)) return;
    this.writeText(".gitignore", text.replace("/local/", "/.gitignore\n/local/"));
  }

  setAside(name: string, cause: string): undefined {
    const stem = `local/damaged/${name.replaceAll("/", "-")}`;
    let aside = stem;
    for (let copy = 2; existsSync(this.file(aside)); copy++) aside = `${stem}.${copy}`;
    if (!this.readOnly) {
      this.prepare();
      moveIfPresent(this.file(name), this.file(aside));
    }
    const outcome = this.readOnly ? "" : ` and was set aside as ${STATE_FOLDER}/${aside}`;
    this.notice(`${STATE_FOLDER}/${name} is damaged (${cause})${outcome}.`);
    return undefined;
  }
}

function jsonIn(folder: string): Dirent[] {
  const entries = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter(({ name }) => name.endsWith(".json")).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function checkVersion(name: string, version: unknown): void {
  if (typeof version !== "number" || version <= STATE_VERSION) return;
  throw new Refusal(
    `${STATE_FOLDER}/${name} has format version ${version}, and this Sleep Cycle reads up to ${STATE_VERSION}. Update Sleep Cycle; the file is untouched.`,
  );
}

function serialised(data: object): string {
  return `${JSON.stringify({ version: STATE_VERSION, ...data }, undefined, 2)}\n`;
}

function serialisedAs(name: string, data: object): string {
  const text = serialised(data);
  return SHARED_FOLDERS.includes(posix.dirname(name)) ? serialised({ ...data, filler: fillerFor(name, text) }) : text;
}

/** The index that `recall` reads. It holds the words of notes and transcripts, and can always be made again. */
export const RECALL_FOLDER = "local/recall";

/** The journal of a write that is under way. See `transaction.ts`. */
export const JOURNAL = "local/transaction.json";

export function isInterrupted(state: State): boolean {
  return existsSync(state.file(JOURNAL));
}
