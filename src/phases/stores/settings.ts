import { count, share } from "../setting";

export const storeSettings = {
  storeLogDays: count(0, "In a memory store, a daily log is consolidated once it is older than this many days."),
  startupCharacters: count(10_000, "Above this size, sections of a free-form MEMORY.md move to topic files."),
  patternEntries: count(3, "The fewest journal entries on one topic that make a pattern."),
  patternSessions: count(2, "The fewest of the agent's sessions that those entries must span."),
  patternSimilarity: share(0.2, "How alike journal entries must be to count as one topic without sharing a tag."),
  patternTopics: count(4, "Journal topics that a model reads per cycle."),
  sessionGapMinutes: count(30, "A session marker parts two journal entries only if they are this far apart."),
  journalArchiveDays: count(14, "Days after which a journal entry that was not promoted moves to the archive."),
  journalKeepDays: count(30, "The latest days of a journal, which always stay in it."),
  entrySimilarity: share(0.7, "The share of words that two entries must have in common to be near-duplicates."),
  entryConflictSimilarity: share(0.2, "How alike two entries must be to be checked for contradiction."),
  entryTokens: count(2000, "Above this many tokens, a store's oldest cluster of entries moves to the archive."),
  globalProjects: count(3, "In how many projects a pattern must be seen to be proposed for the global store."),
  staleMemories: count(10, "Questions per cycle about memories whose date has passed or whose file is gone."),
};
