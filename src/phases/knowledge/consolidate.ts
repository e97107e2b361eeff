/**
 * The phases in this folder turn what happened into cited knowledge. `consolidate`, here, does so for episodes, and
 * `mine` for transcripts. `replay` ranks what to read first, and `backfill` summarises sessions.
 */

import { counted, dayOrUnknown } from "../../base";
import { bodyOf, isEpisode, type Note } from "../../brain/notes/note";
import { quotableBody } from "../../brain/sources";
import { filesOfBlocks } from "../shared/notes";
import { countQueued } from "../shared/pending";
import {
  type Backlog,
  type Candidate,
  deadline,
  IDLE,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOfSteps,
  type Step,
} from "../shared/phase";
import { isWhollySetAside, RETRY_NOTE, tryNoteAgain } from "../shared/set-aside";
import { episodeBacklog } from "./backlog";
import { followCitations } from "./citations";
import { proposeDigests } from "./digests";
import { batchesOf, dueAfterDays, type Episode, unreadEpisodes } from "./episodes";
import { globalize } from "./globalize";
import { proposeMaps } from "./maps";
import { readEpisodes } from "./read-episodes";
import { readRecurring } from "./read-recurring";
import { replayOf } from "./replay";
import { proposeSyntheses } from "./syntheses";
import { proposeMarkedNotes } from "./without-model";

/** Takes claims from episodes. From the claims that have been accepted it makes syntheses, maps and global entries. */
export const consolidate: Phase = {
  name: "consolidate",
  section: "Consolidated",
  lightest: "short nap",
  focus: /consolidat|knowledge|dail(y|ies)|synthes/,
  scopes: ["notes"],
  needs: "upkeep",

  async run(context: PhaseContext): Promise<PhaseResult> {
    const isOver = deadline(context, context.settings.consolidateMinutes);
    return resultOfSteps([
      await followCitations(context),
      await observe(context),
      await makeOverviews(context, isOver),
      await globalize(context),
    ]);
  },

  backlog: async (context: PhaseContext): Promise<Backlog> => episodeBacklog(context),

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    const next = batchesOf(await inReadingOrder(unreadEpisodes(context), context), context)
      .flat()
      .map(({ note }) => note);
    const refused = context.shared.notes.filter((note) => isWhollySetAside(note, context));
    const listed = (note: Note): Candidate => ({
      source: note.path,
      origin: "note",
      title: note.title,
      date: dayOrUnknown(context.brain.dateOf(note)),
    });
    return [...next.map(listed), ...refused.map((note) => ({ ...listed(note), setAside: RETRY_NOTE }))];
  },
};

/** Takes claims from the episodes that are whole files. Where episodes are only blocks, it looks for what recurs. */
async function observe(context: PhaseContext): Promise<Step> {
  const { brain, judge, scope } = context;
  for (const note of judge ? (scope.notes ?? []).flatMap((path) => brain.notes.get(path) ?? []) : [])
    tryNoteAgain(note, context);
  const episodes = unreadEpisodes(context);
  if (episodes.length === 0) {
    if (filesOfBlocks(brain, isEpisode).length > 0) return readRecurring(context);
    return { summary: `No unread episode is older than ${counted(dueAfterDays(context), "day")}.`, isIdle: true };
  }
  const mixed = episodes.filter(({ note }) => quotableBody(note) !== bodyOf(note)).length;
  if (mixed > 0) context.remark(`Left out generated blocks or recalled memories in ${counted(mixed, "episode")}.`);
  if (judge) return readEpisodes(await inReadingOrder(episodes, context), context);

  const hasOverviews = !brain.layout.lacks.overviews;
  const queued = countQueued(context);
  if (hasOverviews) await proposeDigests(episodes, context);
  await proposeMarkedNotes(episodes, context);
  context.remark(
    `A model would also find the facts that nobody marked${hasOverviews ? ", and draw syntheses from them" : ""}.`,
  );
  return { summary: `Scanned ${counted(episodes.length, "episode")}, and proposed ${counted(queued(), "note")}.` };
}

async function makeOverviews(context: PhaseContext, isOver: () => boolean): Promise<Step> {
  if (context.scope.notes || context.brain.layout.lacks.overviews) return IDLE;
  const queued = countQueued(context);
  const setbacks = await proposeSyntheses(context, isOver);
  const syntheses = queued();
  await proposeMaps(context);
  const maps = queued() - syntheses;
  const made = [syntheses > 0 && counted(syntheses, "synthesis", "syntheses"), maps > 0 && counted(maps, "map")];
  const summary = queued() > 0 ? `Proposed ${made.filter(Boolean).join(" and ")}.` : "";
  return { summary, setbacks, isIdle: queued() + setbacks.length === 0 };
}

/** Episodes are read newest first. Where one cycle cannot read them all, they go in the order that `replay` ranks. */
async function inReadingOrder(episodes: readonly Episode[], context: PhaseContext): Promise<readonly Episode[]> {
  const fits = batchesOf(episodes, context).flat().length === episodes.length;
  return fits ? episodes : (await replayOf(episodes, context)).episodes;
}
