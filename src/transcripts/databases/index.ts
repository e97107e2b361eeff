/** `databases/` reads the agents that keep their sessions in SQLite. Each is one file, and one entry in the list below. */
import type { Listing, Reading } from "../formats/format";
import { type Database, withDatabase } from "../input/sqlite";
import { openclawDatabase } from "./openclaw";
import { opencode } from "./opencode";
import type { DatabaseSchema } from "./schema";

const SCHEMAS: readonly DatabaseSchema[] = [opencode, openclawDatabase];

export function list(file: string): Promise<Listing> {
  return withDatabase(file, async (database) => {
    const schema = schemaOf(database);
    return { sessions: (await schema.sessions(database)).map((session) => ({ ...session, format: schema.name })) };
  });
}

export function read(file: string, id: string): Promise<Reading> {
  return withDatabase(file, (database) => schemaOf(database).read(database, id));
}

function schemaOf({ tables }: Database): DatabaseSchema {
  const schema = SCHEMAS.find(({ recognise }) => recognise(tables));
  if (!schema) throw new Error("it is an SQLite database with neither OpenCode's tables nor OpenClaw's");
  return schema;
}
