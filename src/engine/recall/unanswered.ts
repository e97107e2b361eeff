/** Notes the questions that knowledge could not answer, so that the next cycle reads for them first. */
import { attempt, clipped, fold, oneLine } from "../../base";
import { LONGEST_QUERY, SEARCHES_PAGE, searchSchema } from "../../phases/shared/searches";
import { StoredNotebook } from "../../review/state/notebook";
import type { OpenBrain } from "../open/open-brain";
import type { Recalled } from "../types/recall";

const REMEMBERED = 100;
const REMEMBERED_SOURCES = 5;
/** A passage with less than this share of the best score only shares a word or two with the question. */
const TELLING = 0.6;

export async function rememberIfUnanswered(open: OpenBrain, query: string, found: readonly Recalled[]): Promise<void> {
  const telling = found.filter(({ score }) => score >= TELLING * (found[0]?.score ?? 0));
  if (!telling.every(({ kind }) => kind === "episode" || kind === "transcript")) return;
  await rememberSearch(open, query, [...new Set(telling.map(({ source }) => source))].slice(0, REMEMBERED_SOURCES));
}

/** They are kept oldest first, and each query once a day. It takes no lock, since to lose one costs little. */
export async function rememberSearch(open: OpenBrain, asked: string, sources: readonly string[] = []): Promise<void> {
  const { redact } = await import("../../model/secrets/redact");
  const [query, day] = [clipped(oneLine(await redact(asked)), LONGEST_QUERY), open.today()];
  attempt(() => {
    const notebook = new StoredNotebook(open.state);
    const earlier = searchSchema.array().safeParse(notebook.get(SEARCHES_PAGE)).data ?? [];
    const others = earlier.filter((each) => each.day !== day || fold(each.query) !== fold(query));
    const search = { query, day, ...(sources.length > 0 && { sources }) };
    notebook.set(SEARCHES_PAGE, [...others, search].slice(-REMEMBERED));
    notebook.save();
  });
}
