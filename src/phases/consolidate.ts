import { counted } from "../brain/wording";
import { proposeDigests } from "./knowledge/digests";
import { unreadEpisodes } from "./knowledge/episodes";
import { proposeMarkedNotes } from "./knowledge/marked-notes";
import { batchesOf, readEpisodes } from "./knowledge/read-episodes";
import { type Candidate, type Phase, type PhaseContext, type PhaseResult, resultOf } from "./phase";

export const consolidate: Phase = {
  name: "consolidate",

  async run(context: PhaseContext): Promise<PhaseResult> {
    const episodes = unreadEpisodes(context);
    if (episodes.length === 0) {
      return {
        status: "skipped",
        reason: `No unread episode is older than ${counted(context.settings.episodeAgeDays, "day")}.`,
      };
    }
    if (context.judge) {
      const { did, setbacks } = await readEpisodes(episodes, context);
      return resultOf(did, setbacks);
    }
    const notes = (await proposeDigests(episodes, context)) + (await proposeMarkedNotes(episodes, context));
    context.remark("A model would also find the facts that nobody marked.");
    return resultOf(`Scanned ${counted(episodes.length, "episode")}, and proposed ${counted(notes, "note")}.`);
  },

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    return batchesOf(unreadEpisodes(context), context)
      .flat()
      .map(({ note, date }) => ({ source: note.path, origin: "note", title: note.title, date }));
  },
};
