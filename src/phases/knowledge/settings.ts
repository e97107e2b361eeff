import { count } from "../setting";

export const knowledgeSettings = {
  episodeAgeDays: count(7, "An episode is consolidated once it is older than this many days."),
  consolidateSources: count(10, "Sources that a model reads per cycle. Short ones are batched and count as one."),
  consolidateMinutes: count(10, "Minutes after which `consolidate` starts nothing new."),
  markedNotes: count(10, "Notes made per cycle, with no model, from what the writer marked."),
  digests: count(5, "Digests made per cycle, with no model, for topics that have no page."),
  digestDailies: count(3, "How many dailies must link to a topic with no page for it to get a digest."),
};
