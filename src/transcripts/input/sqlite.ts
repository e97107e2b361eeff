/**
 * Reads an SQLite database that its agent may have open. SQLite runs in WebAssembly and reads only the pages that it
 * needs, from the file and from its write-ahead log. Nothing is written or locked, so the agent is never held up.
 * Instead, a reading is repeated if the agent moved pages meanwhile. Load this file with `import()`.
 */

import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as SQLite from "@journeyapps/wa-sqlite";
import loadModule from "@journeyapps/wa-sqlite/dist/wa-sqlite.mjs";
import { FacadeVFS } from "@journeyapps/wa-sqlite/src/FacadeVFS.js";
import { attempt, messageOf, once } from "../../base";
import type { Json } from "./json";

export interface Database {
  readonly tables: ReadonlySet<string>;
  /** The rows of a query, one at a time, each by its columns' names. */
  rows(sql: string, ...values: string[]): AsyncGenerator<Json>;
}

const TRIES = 5;
const PAUSE_MS = 100;
const LOG_HEADER_BYTES = 32;
/** What SQLite is told that the database is called. It adds `-wal` for the log. */
const NAME = "database";

/** The files that SQLite sees: one database and its log, which can only be read. */
class ReadOnlyFiles extends FacadeVFS {
  /** The descriptors for the reading that is under way, by SQLite's names. */
  readonly descriptors = new Map<string, number>();
  private readonly names = new Map<number, string>();

  jOpen(name: string, handle: number, flags: number, granted: DataView): number {
    this.names.set(handle, name);
    granted.setInt32(0, flags, true);
    return SQLite.SQLITE_OK;
  }

  jAccess(name: string, _flags: number, exists: DataView): number {
    exists.setInt32(0, Number(this.descriptors.has(name)), true);
    return SQLite.SQLITE_OK;
  }

  jFileSize(handle: number, size: DataView): number {
    const descriptor = this.descriptorOf(handle);
    size.setBigInt64(0, BigInt(descriptor === undefined ? 0 : fstatSync(descriptor).size), true);
    return SQLite.SQLITE_OK;
  }

  jRead(handle: number, target: Uint8Array, offset: number): number {
    const descriptor = this.descriptorOf(handle);
    const bytes = target.subarray();
    const length = descriptor === undefined ? 0 : attempt(() => readSync(descriptor, bytes, 0, bytes.length, offset));
    if (length === undefined) return SQLite.SQLITE_IOERR_READ;
    bytes.fill(0, length);
    return length < bytes.length ? SQLite.SQLITE_IOERR_SHORT_READ : SQLite.SQLITE_OK;
  }

  jWrite(): number {
    return SQLite.SQLITE_READONLY;
  }

  private descriptorOf(handle: number): number | undefined {
    return this.descriptors.get(this.names.get(handle) ?? "");
  }
}

const engine = once(async () => {
  const wasm = require.resolve("@journeyapps/wa-sqlite/dist/wa-sqlite.wasm");
  const module: unknown = await loadModule({ wasmBinary: readFileSync(wasm), locateFile: () => wasm });
  const sqlite = SQLite.Factory(module);
  const files = new ReadOnlyFiles("read-only", module);
  sqlite.vfs_register(files as unknown as SQLiteVFS, true);
  return { sqlite, files };
});

/** The last connection. Opening one reads the whole log, so it serves again for as long as its files are unchanged. */
let kept: { readonly state: string; readonly connection: number } | undefined;
let lastReading: Promise<unknown> = Promise.resolve();

/** Runs `read` on the database as it stood at one moment. `read` may be run again. Rejects with the cause. */
export function withDatabase<T>(file: string, read: (database: Database) => Promise<T>): Promise<T> {
  const reading = lastReading.then(() => readSteadily(realpathSync(file), read));
  lastReading = reading.catch(() => undefined);
  return reading;
}

async function readSteadily<T>(file: string, read: (database: Database) => Promise<T>): Promise<T> {
  for (let tries = 0; tries < TRIES; tries++) {
    if (tries > 0) await sleep(PAUSE_MS * tries);
    // A database with no log is written in place, while its journal holds the old pages.
    if (headOf(`${file}-journal`, 1).some(Boolean)) continue;
    const before = pagesStateOf(file);
    try {
      const result = await readOnce(file, before, read);
      if (pagesStateOf(file) === before) return result;
    } catch (cause) {
      if (pagesStateOf(file) === before) throw explained(cause);
    }
  }
  throw new Error("the SQLite database is locked by a write that has not finished; try again, or restart its agent");
}

/** Changes when pages are overwritten. A log only grows until it starts again, and then its header changes. */
function pagesStateOf(file: string): string {
  return `${file} ${stampOf(file)} ${headOf(`${file}-wal`, LOG_HEADER_BYTES).toString("hex")}`;
}

function stampOf(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeNs}`;
}

function headOf(file: string, length: number): Buffer {
  const head = Buffer.alloc(length);
  const descriptor = attempt(() => openSync(file, "r"));
  if (descriptor === undefined) return head;
  attempt(() => readSync(descriptor, head));
  closeSync(descriptor);
  return head;
}

async function readOnce<T>(file: string, pages: string, read: (database: Database) => Promise<T>): Promise<T> {
  const { sqlite, files } = await engine();
  const state = `${pages} ${stampOf(`${file}-wal`)}`;
  if (kept && kept.state !== state) {
    await sqlite.close(kept.connection);
    kept = undefined;
  }
  try {
    files.descriptors.set(NAME, openSync(file, "r"));
    if (existsSync(`${file}-wal`)) files.descriptors.set(`${NAME}-wal`, openSync(`${file}-wal`, "r"));
    kept ??= { state, connection: await sqlite.open_v2(NAME, SQLite.SQLITE_OPEN_READONLY) };
    const { connection } = kept;
    // In this mode SQLite indexes the log in its own memory, and needs no file that it shares with the agent.
    await sqlite.exec(connection, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY");

    async function* rows(sql: string, ...values: string[]): AsyncGenerator<Json> {
      for await (const statement of sqlite.statements(connection, sql)) {
        sqlite.bind_collection(statement, values);
        const columns = sqlite.column_names(statement);
        while ((await sqlite.step(statement)) === SQLite.SQLITE_ROW)
          yield Object.fromEntries(sqlite.row(statement).map((value, at) => [columns[at], value]));
      }
    }

    const tables = new Set<string>();
    for await (const { name } of rows("SELECT name FROM sqlite_master WHERE type = 'table'")) tables.add(String(name));
    return await read({ tables, rows });
  } finally {
    for (const descriptor of files.descriptors.values()) closeSync(descriptor);
    files.descriptors.clear();
  }
}

function explained(cause: unknown): unknown {
  if (!(cause instanceof SQLite.SQLiteError)) return cause;
  const problems: Readonly<Record<number, string>> = {
    [SQLite.SQLITE_ERROR]: "the SQLite database's tables are of a version that is not known",
    [SQLite.SQLITE_IOERR]: "the SQLite database is locked, or its disk failed",
  };
  return new Error(`${problems[cause.code] ?? "the SQLite database is damaged"} (${messageOf(cause)})`, { cause });
}
