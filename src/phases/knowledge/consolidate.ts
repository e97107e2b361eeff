import { counted } from "../../base/wording";
import type { Journal } from "../../brain/notes/store";
import {
  type Candidate,
  deadline,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOf,
  type Setback,
} from "../shared/phase";
import { proposeDigests } from "./digests";
import { type Episode, ripeAge, unreadEpisodes } from "./episodes";
import { globalize } from "./globalize";
import { proposeMaps } from "./maps";
import { proposeMarkedNotes } from "./marked-notes";
import { batchesOf, readEpisodes } from "./read-episodes";
import { promote } from "./read-recurring";
import { replayOf } from "./replay";
import { proposeSyntheses } from "./syntheses";

/** Three levels, each built on what has been accepted of the one below. */
export const consolidate: Phase = {
  name: "consolidate",

  async run(context: PhaseContext): Promise<PhaseResult> {
    const { settings, scope } = context;
    const { store } = context.brain.layout;
    if (store?.journal) return fromJournal(store.journal, context);
    const isOver = deadline(context, settings.consolidateMinutes);
    const episodes = unreadEpisodes(context);
    const first = await observe(episodes, context);
    // A store is loaded into a context window, so it gets no syntheses and no maps.
    if (scope.notes || store)
      return episodes.length > 0 ? resultOf(first.did, first.setbacks) : { status: "skipped", reason: first.did };

    const syntheses = await proposeSyntheses(context, isOver);
    const maps = await proposeMaps(context);
    const setbacks = [...first.setbacks, ...syntheses.setbacks];
    const upper = [
      ...(syntheses.proposed > 0 ? [counted(syntheses.proposed, "synthesis", "syntheses")] : []),
      ...(maps > 0 ? [counted(maps, "map")] : []),
    ];
    if (episodes.length + upper.length + setbacks.length === 0) return { status: "skipped", reason: first.did };
    return resultOf(upper.length > 0 ? `${first.did} Proposed ${upper.join(" and ")}.` : first.did, setbacks);
  },

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    return batchesOf(await inReadingOrder(unreadEpisodes(context), context), context)
      .flat()
      .map(({ note, date }) => ({ source: note.path, origin: "note", title: note.title, date }));
  },
};

/** A journal's recurring topics become patterns, and patterns that reach beyond the project go on to the global store. */
async function fromJournal(journal: Journal, context: PhaseContext): Promise<PhaseResult> {
  const own = await promote(journal, context);
  const global = context.brain.layout.store?.global;
  if (!global || context.scope.mode === "nap") return own;
  const { proposed, setbacks } = await globalize(global, context);
  if (proposed + setbacks.length === 0) return own;
  const both = resultOf(
    `${own.reason} Proposed ${counted(proposed, "entry", "entries")} for the global store.`,
    setbacks,
  );
  return own.status === "failed" ? { ...both, status: "failed" } : both;
}

/** The first level: episodes become observations. */
async function observe(
  episodes: readonly Episode[],
  context: PhaseContext,
): Promise<{ did: string; setbacks: Setback[] }> {
  if (episodes.length === 0)
    return { did: `No unread episode is older than ${counted(ripeAge(context), "day")}.`, setbacks: [] };
  if (context.judge) return readEpisodes(await inReadingOrder(episodes, context), context);
  const digests = context.brain.layout.store ? 0 : await proposeDigests(episodes, context);
  const notes = digests + (await proposeMarkedNotes(episodes, context));
  const more = context.brain.layout.store ? "" : ", and draw syntheses from them";
  context.remark(`A model would also find the facts that nobody marked${more}.`);
  return {
    did: `Scanned ${counted(episodes.length, "episode")}, and proposed ${counted(notes, "note")}.`,
    setbacks: [],
  };
}

/** Newest first, unless the bound leaves some unread: then as `replay` ranks them. */
async function inReadingOrder(episodes: readonly Episode[], context: PhaseContext): Promise<readonly Episode[]> {
  const fits = batchesOf(episodes, context).flat().length === episodes.length;
  return fits ? episodes : (await replayOf(episodes, context)).episodes;
}
