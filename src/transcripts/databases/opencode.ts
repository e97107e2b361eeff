import type { HeldSession, Reading } from "../formats/format";
import { opencodeUtterances } from "../formats/opencode";
import { asList, asObject, asString, asTime, type Json, parsedObject } from "../input/json";
import type { Database } from "../input/sqlite";
import type { DatabaseSchema } from "./schema";

/**
 * OpenCode 1 has a row for each message and each of its parts. OpenCode 2 has one for each whole message, and copies
 * the sessions of version 1 into its own tables, with their ids. The old tables stay, and version 1 may go on in them.
 */
export const opencode: DatabaseSchema = {
  name: "opencode",
  recognise: (tables) => versionsIn(tables).length > 0,
  sessions,
  read,
};

interface Version {
  readonly sessions: string;
  readonly messages: string;
  /** Where each message's parts are, if not in its own row. */
  readonly parts?: string;
}

/** Oldest first. The first builds of version 2 still kept sessions in the old table. */
const VERSIONS: readonly Version[] = [
  { sessions: "session", messages: "message", parts: "part" },
  { sessions: "session", messages: "session_message" },
  { sessions: "session_v2", messages: "session_message" },
];

function versionsIn(tables: ReadonlySet<string>): Version[] {
  return VERSIONS.filter((version) => Object.values(version).every((table) => tables.has(table)));
}

interface Stored {
  readonly version: Version;
  readonly row: Json;
}

/** Each session that has messages, or just the one with this id, from the tables that have its latest prompt. */
async function storedSessions(database: Database, id?: string): Promise<Stored[]> {
  const found = new Map<unknown, Stored>();
  for (const version of versionsIn(database.tables)) {
    const { sessions, messages, parts } = version;
    const partCount = parts ? `(SELECT count(*) FROM ${parts} WHERE session_id = s.id)` : "0";
    const query = `SELECT s.*, total(octet_length(m.data)) + ${partCount} AS bytes,
        max(m.time_created) ${parts ? "" : "FILTER (WHERE m.type IN ('user', 'assistant'))"} AS last_said,
        max(s.time_updated, max(m.time_updated)) AS last_changed
      FROM ${sessions} s JOIN ${messages} m ON m.session_id = s.id ${id ? "WHERE s.id = ?" : ""} GROUP BY s.id`;
    for await (const row of database.rows(query, ...(id ? [id] : []))) {
      const older = found.get(row.id)?.row;
      if (row.last_said === null || Number(row.last_said) < Number(older?.last_said)) continue;
      found.set(row.id, { version, row: { ...row, permission: row.permission ?? older?.permission } });
    }
  }
  return [...found.values()];
}

async function sessions(database: Database): Promise<Omit<HeldSession, "format">[]> {
  return (await storedSessions(database)).map(({ row }) => ({
    id: String(row.id),
    began: asTime(row.time_created),
    workingFolder: asString(row.directory),
    ...((row.parent_id || isHeadless(row)) && { ignored: "program" as const }),
    bytes: Number(row.bytes),
    modifiedMs: Number(row.last_changed),
  }));
}

/** `opencode run` denies its session the tools that would wait for a person. */
function isHeadless({ permission }: Json): boolean {
  const rules = asList(parsedObject(`{"rules":${permission ?? null}}`).rules).map(asObject);
  return ["question", "plan_enter"].every((tool) =>
    rules.some((rule) => rule.permission === tool && rule.action === "deny"),
  );
}

async function read(database: Database, id: string): Promise<Reading> {
  const [stored] = await storedSessions(database, id);
  if (!stored) throw new Error(`its session ${id} has been deleted`);
  const { messages: table, parts: partsTable } = stored.version;
  let damagedLines = 0;
  const dataOf = (row: Json): Json => {
    const data = parsedObject(row.data);
    if (Object.keys(data).length === 0) damagedLines++;
    return data;
  };

  // What the person has undone stays in the tables until their next prompt.
  const undoneFrom = parsedObject(stored.row.revert).messageID;
  const said: Reading["said"][] = [];
  const order = partsTable ? "time_created, id" : "seq";
  for await (const row of database.rows(`SELECT * FROM ${table} WHERE session_id = ? ORDER BY ${order}`, id)) {
    if (row.id === undoneFrom) break;
    const data = dataOf(row);
    const parts = typeof data.text === "string" ? [{ type: "text", text: data.text }] : asList(data.content);
    const ofMessage = `SELECT data FROM ${partsTable} WHERE message_id = ? ORDER BY id`;
    for await (const part of partsTable ? database.rows(ofMessage, String(row.id)) : []) parts.push(dataOf(part));
    const message = { role: row.type, time: { created: row.time_created }, ...data };
    said.push(opencodeUtterances(message, parts));
  }
  return { said: said.flat(), damagedLines };
}
