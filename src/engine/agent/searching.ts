import { fold } from "../../base/names";
import { Refusal } from "../../base/refusal";
import { clipped, oneLine } from "../../base/wording";
import type { NoteType } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import type { Listed, Page, Paging } from "../types/agent";
import { listed, pageOf, type SharedBrain } from "./view";

const MOST_RESULTS = 200;
const SNIPPET = 240;

export async function search(
  brain: SharedBrain,
  query: string,
  paging?: Paging,
  type?: NoteType,
): Promise<Page<Listed & { snippet: string }>> {
  if (!/[\p{L}\p{N}]/u.test(query)) throw new Refusal("The query has no words. Give a few keywords.");
  const found = brain.shared.find("notes", query, MOST_RESULTS, (note) => type === undefined || note.type === type);
  if (found.length === 0 && (type === undefined || type === "knowledge")) await brain.rememberMiss(query);
  return pageOf(found, paging, async ({ note }) => ({
    ...(await listed(brain, note)),
    snippet: await snippetOf(brain.shared.bodyOf(note), query),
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
