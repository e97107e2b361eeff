import { decompress } from "fzstd";
import { attempt } from "../../base";
import type { HeldSession, Reading } from "../formats/format";
import { openclaw, PROGRAM_SESSION_KEY } from "../formats/openclaw";
import { asString, asTime, isObject, type Json } from "../input/json";
import type { Database } from "../input/sqlite";
import type { DatabaseSchema } from "./schema";

/** OpenClaw's store for one agent. Each row of `transcript_events` is what a line of its JSONL logs is. */
export const openclawDatabase: DatabaseSchema = {
  name: "openclaw",
  recognise: (tables) => tables.has("transcript_events"),
  sessions,
  read,
};

/** Columns come and go between versions, so they are not named. */
const EVENTS = "SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq";
/** The table that says what started each session, by its name now and before. */
const STARTS = ["session_windows", "sessions"];

async function sessions(database: Database): Promise<Omit<HeldSession, "format">[]> {
  const found = new Map<string, Omit<HeldSession, "format">>();
  const sizes = `SELECT session_id, count(*) + total(octet_length(event_json)) AS bytes, min(created_at) AS first,
    max(created_at) AS last FROM transcript_events GROUP BY session_id`;
  for await (const { session_id, bytes, first, last } of database.rows(sizes)) {
    const id = String(session_id);
    const head: Json[] = [];
    for await (const row of database.rows(`${EVENTS} LIMIT 1`, id)) head.push(eventIn(row) ?? {});
    const { began = asTime(first), workingFolder } = openclaw.recognise(head, id) ?? {};
    found.set(id, { id, began, workingFolder, bytes: Number(bytes), modifiedMs: Number(last) });
  }
  const starts = STARTS.find((table) => database.tables.has(table));
  for await (const row of starts ? database.rows(`SELECT * FROM ${starts}`) : []) {
    const id = String(row.session_id);
    if (!row.spawned_by && !row.hook_external_content_source && !PROGRAM_SESSION_KEY.test(String(row.session_key)))
      continue;
    // One with no events here is listed too, since they may be in a cold archive, which does not say who spoke.
    found.set(id, { id, bytes: 0, modifiedMs: 0, ...found.get(id), ignored: "program" });
  }
  return [...found.values()];
}

async function read(database: Database, id: string): Promise<Reading> {
  const reader = openclaw.reader(id);
  let damagedLines = 0;
  for await (const row of database.rows(EVENTS, id)) {
    const event = eventIn(row);
    if (event) reader.add(event);
    else damagedLines++;
  }
  return { said: reader.finish(), damagedLines };
}

function eventIn({ event_json, event_zstd }: Json): Json | undefined {
  const event = attempt((): unknown =>
    JSON.parse(
      event_zstd instanceof Uint8Array ? Buffer.from(decompress(event_zstd)).toString() : (asString(event_json) ?? ""),
    ),
  );
  return isObject(event) ? event : undefined;
}
