/**
 * The phases in this folder keep knowledge small and consistent. `prune`, here, merges what overlaps, asks about stale
 * memories, and archives what is over a budget. `reconcile` finds statements that disagree. Nothing is removed for its
 * age.
 */

import { counted } from "../../base/wording";
import type { Entry } from "../../brain/notes/entries";
import { isEpisode, type Note } from "../../brain/notes/note";
import { filesOfBlocks, isStanding, notesWhere } from "../shared/notes";
import { countQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { archiveJournal, moveSections } from "./archive";
import { keepBudget, mergeBlocks } from "./merge-blocks";
import { Overlaps } from "./overlaps";
import { askAboutStale } from "./stale";

export const prune: Phase = {
  name: "prune",
  section: "Pruned",
  lightest: "short nap",
  focus: /prun|overlap|knowledge/,
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    // A deep cycle makes two passes, and the second would repeat much of what the first said.
    const context = { ...cycle, remark: onceEach(cycle.remark), next: onceEach(cycle.next) };
    const knowledge = notesWhere(context.brain, isStanding);
    const overlaps = knowledge.length > 1 ? new Overlaps(context) : undefined;
    const jobs = jobsWithoutModel(knowledge, context);
    if (!overlaps && jobs.length === 0)
      return { status: "skipped", reason: "There are no two knowledge notes to compare." };
    const queued = countQueued(context);
    const passes = context.scope.mode === "deep" ? 2 : 1;
    for (let pass = 0; pass < passes; pass++) {
      await overlaps?.pass();
      for (const job of jobs) await job();
    }
    if (overlaps && !context.judge) context.remark("A model would also find notes that overlap without being copies.");
    const summary = queued() === 0 ? "Nothing new to propose" : `Proposed ${counted(queued(), "change")}`;
    return resultOf(`${summary}${passes > 1 ? " in two passes" : ""}.`, overlaps?.setbacks);
  },
};

/** The jobs for files of blocks or sections, and for memories, as far as this brain has any. */
function jobsWithoutModel(knowledge: readonly Note[], context: PhaseContext): (() => Promise<void>)[] {
  const { brain } = context;
  const inForm = (form: Entry["form"]): Note[] =>
    knowledge.filter(({ path }) => brain.layout.divisionOf(path)?.form === form);
  return [
    ...inForm("block").map((note) => () => mergeBlocks(note, context)),
    brain.layout.isFastMoving && (() => askAboutStale(context)),
    ...inForm("block").map((note) => () => keepBudget(note, context)),
    filesOfBlocks(brain, isEpisode).length > 0 && (() => archiveJournal(context)),
    ...inForm("section").map((note) => () => moveSections(note, context)),
  ].filter((job) => job !== false);
}

function onceEach(say: (text: string) => void): (text: string) => void {
  const said = new Set<string>();
  return (text: string): void => {
    if (!said.has(text)) say(text);
    said.add(text);
  };
}
