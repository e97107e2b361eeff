import * as z from "zod";
import { fold } from "../../base/names";
import { Refusal } from "../../base/refusal";
import { clipped, oneLine } from "../../base/wording";
import type { NoteType } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import { StoredNotebook } from "../cycle/records";
import type { OpenBrain } from "../open/open-brain";
import type { Listed, Page, Paging } from "../types/agent";
import { listed, pageOf } from "./view";

const MOST_RESULTS = 200;
const SNIPPET = 240;
const REMEMBERED_SEARCHES = 100;
const LONGEST_QUERY = 200;

const searchesSchema = z.array(z.object({ query: z.string(), day: z.string() }));

export async function search(
  open: OpenBrain,
  query: string,
  paging?: Paging,
  type?: NoteType,
): Promise<Page<Listed & { snippet: string }>> {
  if (!/[\p{L}\p{N}]/u.test(query)) throw new Refusal("The query has no words. Give a few keywords.");
  const found = open.shared.find("notes", query, MOST_RESULTS, (note) => type === undefined || note.type === type);
  if (found.length === 0 && (type === undefined || type === "knowledge")) await rememberMiss(open, query);
  return pageOf(found, paging, async ({ note }) => ({
    ...(await listed(open, note)),
    snippet: await snippetOf(open.shared.bodyOf(note), query),
  }));
}

/** The line with most of the query's words, from just before the first of them. */
async function snippetOf(body: string, query: string): Promise<string> {
  const stems = (fold(query).match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.slice(0, 6));
  let best = { line: "", places: [] as number[] };
  for (const line of (await redact(body)).split("\n").filter((each) => /^[^#]*\p{L}/u.test(each))) {
    const folded = fold(line);
    const places = stems.map((stem) => folded.indexOf(stem)).filter((at) => at >= 0);
    if (best.line === "" || places.length > best.places.length) best = { line, places };
  }
  const first = best.places.length > 0 ? Math.min(...best.places) : 0;
  const from = first < SNIPPET / 2 ? 0 : first - SNIPPET / 4;
  return clipped(`${from > 0 ? "…" : ""}${oneLine(best.line.slice(from))}`, SNIPPET);
}

/** Oldest first, and each query once a day. */
async function rememberMiss(open: OpenBrain, asked: string): Promise<void> {
  const miss = { query: clipped(oneLine(await redact(asked)), LONGEST_QUERY), day: open.today() };
  await open.writing(() => {
    const notebook = new StoredNotebook(open.state);
    const earlier = searchesSchema.safeParse(notebook.get("searches")).data ?? [];
    const others = earlier.filter(({ query, day }) => day !== miss.day || fold(query) !== fold(miss.query));
    notebook.set("searches", [...others, miss].slice(-REMEMBERED_SEARCHES));
    notebook.save();
  });
}
