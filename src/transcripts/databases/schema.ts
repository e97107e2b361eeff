import type { HeldSession, Reading, TranscriptFormat } from "../formats/format";
import type { Database } from "../input/sqlite";

/** How one agent keeps sessions in SQLite. A reader asks only for those tables: others hold the agent's keys. */
export interface DatabaseSchema {
  readonly name: TranscriptFormat;
  recognise(tables: ReadonlySet<string>): boolean;
  sessions(database: Database): Promise<Omit<HeldSession, "format">[]>;
  read(database: Database, id: string): Promise<Reading>;
}
