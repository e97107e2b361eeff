/** Notes the questions that knowledge could not answer, so that the next cycle reads for them first. */
import { attempt, clipped, fold, oneLine } from "../../base";
import { redact } from "../../model/secrets/redact";
import { LONGEST_QUERY, SEARCHES_PAGE, searchSchema } from "../../phases/shared/searches";
import { StoredNotebook } from "../../review/state/notebook";
import type { OpenBrain } from "../open/open-brain";

const REMEMBERED = 100;
const REMEMBERED_SOURCES = 5;

/** They are kept oldest first, and each query once a day. It takes no lock, since to lose one costs little. */
export async function rememberSearch(open: OpenBrain, asked: string, foundIn: readonly string[] = []): Promise<void> {
  const [query, day] = [clipped(oneLine(await redact(asked)), LONGEST_QUERY), open.today()];
  attempt(() => {
    const notebook = new StoredNotebook(open.state);
    const earlier = searchSchema.array().safeParse(notebook.get(SEARCHES_PAGE)).data ?? [];
    const others = earlier.filter((each) => each.day !== day || fold(each.query) !== fold(query));
    const sources = [...new Set(foundIn)].slice(0, REMEMBERED_SOURCES);
    const search = { query, day, ...(sources.length > 0 && { sources }) };
    notebook.set(SEARCHES_PAGE, [...others, search].slice(-REMEMBERED));
    notebook.save();
  });
}
