/** Every setting that a brain may have, with its default and its description. The docs are generated from these. */

import * as z from "zod";
import { LAYOUT_NAMES } from "../../brain/layouts";
import { INSTRUCTION_TOKENS } from "../../brain/layouts/project";

/** One key of `.sleep-cycle/config.json`. A schema is made only when there is a value to check, to keep starts fast. */
export interface Setting<Value> {
  readonly fallback: Value;
  readonly description: string;
  schema(): z.ZodType<Value>;
}

/** A whole number. */
function count(fallback: number, description: string, least = 0): Setting<number> {
  return { fallback, description, schema: (): z.ZodNumber => z.number().int().min(least) };
}

/** A number from 0 to 1. */
function share(fallback: number, description: string): Setting<number> {
  return { fallback, description, schema: (): z.ZodNumber => z.number().min(0).max(1) };
}

function names(fallback: string[], description: string): Setting<string[]> {
  return { fallback, description, schema: (): z.ZodType<string[]> => z.array(z.string()) };
}

function setting<Value>(fallback: NoInfer<Value>, description: string, schema: () => z.ZodType<Value>): Setting<Value> {
  return { fallback, description, schema };
}

/** All that a brain may say about itself. Keys, endpoints, commands and outside folders never belong here. */
export const SETTINGS = {
  // The brain, and the use of a model.
  layout: setting("auto", "The conventions that the brain follows.", () => z.enum(["auto", ...LAYOUT_NAMES])),
  exclude: names([], "Gitignore patterns for files that are not read at all."),
  private: names([], "Gitignore patterns for notes that are read but never sent to a model, like `private: true`."),
  excludeSessions: names(
    [],
    "Sessions that are not read: each an id, or a gitignore pattern for an id, a day, a transcript's file or its working folder.",
  ),
  staleDays: count(7, "Days without a change after which a task in progress is stale."),
  tokenCap: count(400_000, "The most tokens, in and out, that one cycle may use."),
  concurrentCalls: count(3, "How many model calls run at once.", 1),
  toolRounds: count(3, "How many rounds of `search` and `read` the model gets before it must answer."),
  contextTokens: count(0, "The size of the model's context window. Zero asks the server."),
  callSeconds: count(900, "Seconds after which a call to the model has failed.", 1),
  modelFailures: count(3, "Failures in a row after which a cycle stops calling the model.", 1),

  // How much waits for review.
  newQuestions: count(5, "New questions per cycle, over all phases. Those about tasks that you flagged do not count."),
  waitingQuestions: count(10, "Unanswered questions at which a cycle asks no more."),
  waitingProposals: count(50, "Unreviewed proposals of one kind at which the phase that made them rests.", 1),

  // `consolidate`: from episodes to knowledge.
  episodeAgeDays: count(7, "An episode is consolidated once it is older than this many days."),
  consolidateSources: count(10, "Sources that a model reads per cycle. Short ones are batched and count as one."),
  consolidateMinutes: count(10, "Minutes after which `consolidate` starts nothing new."),
  markedNotes: count(10, "Notes made per cycle, with no model, from what the writer marked."),
  digests: count(5, "Digests made per cycle, with no model, for topics that have no page."),
  digestDailies: count(3, "How many dailies must link to a topic with no page for it to get a digest."),

  // `backfill` and `mine`: reading transcripts.
  backfillTranscripts: count(
    5,
    "Transcripts that `backfill` reads per cycle. With zero, `mine` makes no summaries either.",
  ),
  backfillPieces: count(10, "Pieces of about 6,000 tokens that `backfill` reads per cycle, over all transcripts."),
  backfillMinutes: count(5, "Minutes after which `backfill` starts nothing new."),
  mineTranscripts: count(5, "Transcripts mined per cycle."),
  mineInsights: count(100, "Claims taken from one transcript per cycle. The next cycle goes on from there."),
  minePieces: count(15, "Pieces of about 6,000 tokens that `mine` reads per cycle, over all transcripts."),
  mineMinutes: count(5, "Minutes after which `mine` starts nothing new."),

  // Looking after knowledge: ranking, overviews, contradictions and overlaps.
  replaySources: count(
    300,
    "How many changed notes, and how many unread episodes, `replay` ranks: the newest, or a sixth of them with no model.",
  ),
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
  pruneMerges: count(10, "Merges of notes proposed in one pass of `prune`."),
  prunePairs: count(12, "Pairs of notes that a model compares in one pass of `prune`."),
  pruneSimilarity: share(0.4, "How alike two notes must be for a model to compare them."),
  selfCheckMinutes: count(2, "Minutes after which `self-check` starts nothing new."),

  // An agent's memory store: its logs, its journal and its size.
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

  // A project's instruction files.
  instructionTokens: count(
    INSTRUCTION_TOKENS,
    "In a project, the most tokens of instructions that an agent should load into every session.",
    1,
  ),

  // `dream`: links, patterns, feedback rules and affect.
  dreams: setting(2, "Speculative connections kept in a cycle's journal.", () => z.number().int().min(0).max(2)),
  dreamDays: count(30, "Days back from which `dream` takes transcripts, unless the cycle names a period."),
  dreamTranscripts: count(5, "Transcripts that `dream` reads per cycle."),
  dreamEpisodes: count(8, "Episodes that `dream` shows the model: the newest, and older ones like them."),
  dreamNotes: count(8, "Other notes that `dream` shows the model: new ones, and those nearest to what is new."),
  dreamNoteCharacters: count(6000, "Characters of notes and episodes in the dream request. A deep cycle doubles it."),
  dreamTurnCharacters: count(5000, "Characters of transcripts in the dream request. A deep cycle doubles it."),
  dreamLinks: count(5, "Links between notes that `dream` proposes per cycle."),
  dreamLoops: count(12, "Open loops that the model is asked about per cycle. The others are carried all the same."),
  patternEpisodes: count(2, "Episodes that a pattern must be quoted from.", 2),
  driftSessions: count(2, "Sessions with one drift that make it a feedback rule.", 2),
  affectBaseline: share(0, "The level to which each affect scalar decays."),
  affectRise: share(0.25, "The share of the distance to 1 by which one correction raises an affect scalar."),
  affectThreshold: share(0.6, "The level whose crossing makes one cycle due. With 1, nothing does."),
  affectHalfLifeHours: setting(4, "Hours in which affect falls halfway to baseline.", () => z.number().positive()),
  affectTranscripts: count(20, "The most recently changed transcripts that are searched for corrections."),

  // Indexes, and the phases that look after tasks.
  folderIndexes: names([], "Folders whose index note `index` keeps up to date."),
  governanceFiles: names(
    [],
    "Gitignore patterns for files like CLAUDE.md: `index` only flags them, and no change to them is accepted automatically.",
  ),
  merges: count(50, "Merges proposed per cycle, and pairs that the model judges."),
  sameBody: share(0.9, "How much two bodies must have in common for a merge to be obvious."),
  duplicateScan: count(500, "Tasks whose nearest neighbours are looked up per cycle."),
  duplicateLikely: share(0.8, "The similarity from which two tasks are worth a question with no model."),
  duplicatePossible: share(0.5, "The similarity from which the model judges two tasks."),
  duplicateTitle: share(0.7, "The share of terms from which two titles are alike."),
  duplicateMeaning: share(0.85, "The cosine of two embeddings that counts as a likely duplicate."),
  taskQuestions: count(25, "Pending questions at which `dedupe` or `maintain` stops asking with no model."),
  taskMinutes: count(10, "Minutes for `dedupe`, `verify-stale` and `misfiled` together."),
  oldTaskDays: count(90, "The age in days from which `verify-stale` looks into an open task."),
  overdueDays: count(90, "Days past its deadline after which you are asked whether to drop a task with no activity."),
  oldTasks: count(20, "Old tasks looked into per cycle."),
  misfiledTasks: count(30, "Tasks that `misfiled` deals with per cycle."),
  emailTaskDays: count(60, 'The age in days after which a task titled "Email:" is misfiled.'),
  sparseTaskDays: count(180, "The age in days after which a task with a sparse body is misfiled."),
  sparseWords: count(8, "A body with fewer words of its own is sparse."),
  unlinkedKnowledgeDays: count(60, "Days untouched after which knowledge with no links in is flagged."),
  maintainChanges: count(100, "Changes that `maintain` proposes per cycle."),
  maintainScan: count(500, "Notes for which `maintain` ranks places per cycle."),
  disconnectedEpicsOver: count(10, "With more disconnected epics, `maintain` connects them to projects."),
  goallessProjectsOver: count(10, "With more projects without goals, `maintain` links them to goals."),
  flatTasksOver: count(100, "With more flat tasks, `maintain` reparents them."),
  orphansOver: count(20, "With more orphans and wrong parents, `maintain` connects or archives them."),
  densifyTasks: count(30, "Tasks whose dependencies the model judges per cycle."),

  // QA, and how the person steers the model.
  qa: setting(true, "Whether a second model pass judges each claim of a knowledge proposal.", () => z.boolean()),
  qaProposals: count(200, "Knowledge proposals that QA judges per cycle."),
  qaBatch: count(40, "The most proposals that QA judges in one call.", 1),
  qaMinutes: count(5, "Minutes after which QA starts nothing new."),
  feedbackCycles: count(3, "In how many cycles a quality problem must occur to get a task. Zero turns this off."),
  guidanceFile: setting(
    "sleep-cycle/AGENTS.md",
    "The path of the note whose text, when it exists, is part of every prompt except those for summaries and facets.",
    () => z.string(),
  ),
  guidanceCharacters: count(4000, "How much of the guidance file a prompt includes."),
  rejectionReasons: count(5, "How many recent rejection reasons a prompt includes."),

  // When a scheduled cycle is due.
  minHours: setting(
    24,
    "Hours after the last successful cycle before a scheduled one is due. Zero turns this gate off.",
    () => z.number().min(0),
  ),
  minSessions: count(
    5,
    "New transcripts and episodes, taken together, that a scheduled cycle needs. Zero turns this gate off.",
  ),
};

export type Settings = { readonly [Key in keyof typeof SETTINGS]: (typeof SETTINGS)[Key]["fallback"] };

/** The guidance file's path, spelled as a note's path is. */
export function guidancePath({ guidanceFile }: Settings): string {
  return guidanceFile.replaceAll("\\", "/").replace(/^\.?\//, "");
}
