/**
 * The `consolidate` phase, which turns episodes into cited knowledge. The other phases of this folder feed it or do
 * the same for transcripts: `replay` ranks what to read first, `backfill` summarises sessions, and `mine` takes claims
 * from them.
 */

import { counted } from "../../base/wording";
import { isEpisode } from "../../brain/notes/note";
import { filesOfBlocks } from "../shared/notes";
import {
  type Candidate,
  deadline,
  IDLE,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOfSteps,
  type Step,
} from "../shared/phase";
import { batchesOf, type Episode, readEpisodes, ripeAge, unreadEpisodes } from "./episodes";
import { globalize } from "./globalize";
import { proposeMaps } from "./maps";
import { readRecurring } from "./read-recurring";
import { replayOf } from "./replay";
import { proposeSyntheses } from "./syntheses";
import { proposeDigests, proposeMarkedNotes } from "./without-model";

/** Each level builds on what has been accepted of the one below: claims, then syntheses and maps, or global entries. */
export const consolidate: Phase = {
  name: "consolidate",
  section: "Consolidated",
  lightest: "short nap",
  focus: /consolidat|knowledge|dail(y|ies)|synthes/,
  scopes: ["notes"],

  async run(context: PhaseContext): Promise<PhaseResult> {
    const isOver = deadline(context, context.settings.consolidateMinutes);
    return resultOfSteps([await observe(context), await makeOverviews(context, isOver), await globalize(context)]);
  },

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    return batchesOf(await inReadingOrder(unreadEpisodes(context), context), context)
      .flat()
      .map(({ note, date }) => ({ source: note.path, origin: "note", title: note.title, date }));
  },
};

/** Whole episodes are read for their claims. Where episodes are only blocks, what recurs among them is. */
async function observe(context: PhaseContext): Promise<Step> {
  const { brain, judge } = context;
  const episodes = unreadEpisodes(context);
  if (episodes.length === 0) {
    if (filesOfBlocks(brain, isEpisode).length > 0) return readRecurring(context);
    return { did: `No unread episode is older than ${counted(ripeAge(context), "day")}.`, isIdle: true };
  }
  if (judge) return readEpisodes(await inReadingOrder(episodes, context), context);

  const hasOverviews = !brain.layout.lacks.overviews;
  const digests = hasOverviews ? await proposeDigests(episodes, context) : 0;
  const notes = digests + (await proposeMarkedNotes(episodes, context));
  context.remark(
    `A model would also find the facts that nobody marked${hasOverviews ? ", and draw syntheses from them" : ""}.`,
  );
  return { did: `Scanned ${counted(episodes.length, "episode")}, and proposed ${counted(notes, "note")}.` };
}

async function makeOverviews(context: PhaseContext, isOver: () => boolean): Promise<Step> {
  if (context.scope.notes || context.brain.layout.lacks.overviews) return IDLE;
  const { proposed, setbacks } = await proposeSyntheses(context, isOver);
  const maps = await proposeMaps(context);
  const made = [proposed > 0 && counted(proposed, "synthesis", "syntheses"), maps > 0 && counted(maps, "map")].filter(
    Boolean,
  );
  return {
    did: made.length > 0 ? `Proposed ${made.join(" and ")}.` : "",
    setbacks,
    isIdle: made.length + setbacks.length === 0,
  };
}

/** Newest first, unless the bound leaves some unread: then as `replay` ranks them. */
async function inReadingOrder(episodes: readonly Episode[], context: PhaseContext): Promise<readonly Episode[]> {
  const fits = batchesOf(episodes, context).flat().length === episodes.length;
  return fits ? episodes : (await replayOf(episodes, context)).episodes;
}
