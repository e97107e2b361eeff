// Real SQLite files for tests, written as an agent writes them: with a write-ahead log, and left open.

import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeSync,
} from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import * as SQLite from "@journeyapps/wa-sqlite";
import loadModule from "@journeyapps/wa-sqlite/dist/wa-sqlite.mjs";
import { FacadeVFS } from "@journeyapps/wa-sqlite/src/FacadeVFS.js";

class Files extends FacadeVFS {
  mxPathname = 1024;
  open = new Map<number, number>();

  jOpen(name, handle, flags, granted) {
    this.open.set(handle, openSync(name, constants.O_RDWR | constants.O_CREAT));
    granted.setInt32(0, flags, true);
    return 0;
  }
  jClose(handle) {
    closeSync(this.open.get(handle));
    return 0;
  }
  jAccess(name, _flags, exists) {
    exists.setInt32(0, Number(existsSync(name)), true);
    return 0;
  }
  jDelete(name) {
    rmSync(name, { force: true });
    return 0;
  }
  jFileSize(handle, size) {
    size.setBigInt64(0, BigInt(fstatSync(this.open.get(handle)).size), true);
    return 0;
  }
  jTruncate(handle, size) {
    ftruncateSync(this.open.get(handle), size);
    return 0;
  }
  jRead(handle, target, offset) {
    const bytes = target.subarray().fill(0);
    return readSync(this.open.get(handle), bytes, 0, bytes.length, offset) < bytes.length
      ? SQLite.SQLITE_IOERR_SHORT_READ
      : 0;
  }
  jWrite(handle, source, offset) {
    writeSync(this.open.get(handle), source.subarray(), 0, source.length, offset);
    return 0;
  }
}

const wasm = createRequire(import.meta.url).resolve("@journeyapps/wa-sqlite/dist/wa-sqlite.wasm");
const module = await loadModule({ wasmBinary: readFileSync(wasm) });
const sqlite = SQLite.Factory(module);
sqlite.vfs_register(new Files("files", module), true);

export async function database(file: string, tables: string, journal = "WAL") {
  mkdirSync(dirname(file), { recursive: true });
  const connection = await sqlite.open_v2(file);
  const run = (sql: string) => sqlite.exec(connection, sql);
  await run(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = ${journal}; ${tables}`);
  return {
    file,
    run,
    close: () => sqlite.close(connection),
    /** An object among the values is stored as JSON. */
    async insert(table: string, row: Record<string, unknown>) {
      const values = Object.values(row).map((each) =>
        each && typeof each === "object" && !(each instanceof Uint8Array) ? JSON.stringify(each) : each,
      );
      const sql = `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => "?")})`;
      for await (const statement of sqlite.statements(connection, sql)) {
        sqlite.bind_collection(statement, values);
        await sqlite.step(statement);
      }
    },
  };
}
