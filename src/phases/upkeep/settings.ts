import { count, share } from "../setting";

export const upkeepSettings = {
  replaySources: count(300, "How many changed notes, and how many unread episodes, `replay` ranks. The newest count."),
  replayDays: count(30, "Days for which a search that found nothing counts, and that a first `replay` looks back."),
  syntheses: count(3, "Topics that a model is asked to synthesise per cycle."),
  synthesisObservations: count(3, "The fewest observations that a synthesis builds on."),
  synthesisSimilarity: share(0.25, "How alike two knowledge notes must be to count as one topic for a synthesis."),
  maps: count(1, "Maps of content made or updated per cycle."),
  mapNotes: count(5, "The fewest related knowledge notes that make a map of content."),
  mapLargest: count(60, "A project, tag or folder with more knowledge notes than this is too broad for a map."),
  reconcilePairs: count(120, "Pairs of statements that a model checks for contradiction per cycle."),
  reconcileNeighbours: count(4, "How many of the nearest statements each new one is checked against."),
  reconcileSimilarity: share(0.08, "How alike two statements must be to be checked for contradiction."),
  pruneMerges: count(10, "Merges of knowledge notes proposed in one pass of `prune`."),
  prunePairs: count(12, "Pairs of knowledge notes that a model compares in one pass of `prune`."),
  pruneSimilarity: share(0.4, "How alike two knowledge notes must be for a model to compare them."),
  selfCheckMinutes: count(2, "Minutes after which `self-check` starts nothing new."),
};
