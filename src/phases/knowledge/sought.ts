/** What people and agents have looked for lately, and not found in knowledge. It is read first. */
import { addDays, addTo, bestFirst } from "../../base";
import { parseTranscriptName } from "../../brain/sources";
import { type PhaseContext, storedList } from "../shared/phase";
import { SEARCHES_PAGE, type Search, searchSchema } from "../shared/searches";

export function recentSearches({ notebook, settings, today }: PhaseContext): Search[] {
  const horizon = addDays(today, -settings.replayDays);
  return storedList(notebook, SEARCHES_PAGE, searchSchema).filter(({ day }) => day >= horizon);
}

/** The questions that a recall could answer only from raw records, by the note's path or the transcript's id. */
export function recalledFrom(context: PhaseContext): Map<string, string[]> {
  const questions = new Map<string, string[]>();
  for (const { query, sources = [] } of recentSearches(context))
    for (const source of sources) addTo(questions, parseTranscriptName(source)?.id ?? source, query);
  return questions;
}

/** Those that answered the most recalls come first. The rest keep their order. */
export function recalledFirst<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  context: PhaseContext,
): Item[] {
  const questions = recalledFrom(context);
  return bestFirst(items, (item) => questions.get(nameOf(item))?.length ?? 0);
}
