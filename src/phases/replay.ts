import { clipped, counted } from "../brain/wording";
import { oneLine } from "../review/identity";
import { unreadEpisodes } from "./knowledge/episodes";
import type { Phase, PhaseContext, PhaseResult } from "./phase";
import { replayOf } from "./upkeep/recent";
import type { Subject } from "./upkeep/salience";

const SUBJECTS_SHOWN = 5;
const EPISODES_SHOWN = 3;

export const replay: Phase = {
  name: "replay",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { since, changed, subjects, episodes } = await replayOf(unreadEpisodes(context), context);
    if (changed.notes + changed.sessions + changed.commits + episodes.length === 0)
      return { status: "skipped", reason: `Nothing has changed since ${since}, and no episode is unread.` };
    for (const [index, subject] of subjects.slice(0, SUBJECTS_SHOWN).entries())
      context.remark(`Rank ${index + 1}, ${quoted(subject)}: ${reasonsFor(subject)}.`);
    for (const { note } of episodes.slice(0, EPISODES_SHOWN)) {
      const its = subjects.filter(({ sources }) => sources.some(({ id }) => id === note.path)).slice(0, 2);
      if (its.length > 0) context.remark(`Worth reading first: ${note.path}, for ${its.map(quoted).join(" and ")}.`);
    }
    const counts = `${counted(changed.notes, "changed note")}, ${counted(changed.sessions, "session")} and ${counted(changed.commits, "commit")}`;
    return {
      status: "done",
      reason: `Since ${since}: ${counts}. Ranked ${counted(episodes.length, "unread episode")}.`,
    };
  },
};

function quoted({ name }: Subject): string {
  return `“${clipped(oneLine(name), 60)}”`;
}

function reasonsFor({ searches, independent, mentions, sources }: Subject): string {
  const has = (kind: string): boolean => sources.some((source) => source.kind === kind);
  return [
    searches > 0 && `searched for ${counted(searches, "time")} with no result`,
    `in ${counted(independent, "independent source")}`,
    counted(mentions, "mention"),
    has("session") && "came up in a session",
    has("commits") && "named in a commit",
  ]
    .filter(Boolean)
    .join(", ");
}
