import { counted } from "../../base/wording";
import type { Entry } from "../../brain/notes/entries";
import { isEpisode, type Note } from "../../brain/notes/note";
import { filesOfBlocks, isStanding } from "../shared/notes";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { archiveJournal, moveSections } from "./archive";
import { keepBudget, mergeBlocks } from "./merge-blocks";
import { Overlaps } from "./overlaps";
import { askAboutStale } from "./stale";

/** One job of `prune`. Nothing is ever removed for its age. */
interface Part {
  /** In `deep` mode it is called twice. */
  pass(): Promise<void>;
  readonly proposed: number;
  readonly setbacks: readonly Setback[];
}

/** The parts that have anything to do in this brain. */
function partsFor(context: PhaseContext): Part[] {
  const { brain } = context;
  const knowledge = [...brain.notes.values()].filter(isStanding);
  const overlaps = knowledge.length > 1 ? [new Overlaps(context)] : [];
  const inForm = (form: Entry["form"]): Note[] =>
    knowledge.filter(({ path }) => brain.layout.divisionOf(path)?.form === form);
  const jobs = [
    ...inForm("block").map((note) => () => mergeBlocks(note, context)),
    brain.layout.isFastMoving && (() => askAboutStale(context)),
    ...inForm("block").map((note) => () => keepBudget(note, context)),
    filesOfBlocks(brain, isEpisode).length > 0 && (() => archiveJournal(context)),
    ...inForm("section").map((note) => () => moveSections(note, context)),
  ];
  return [...overlaps, ...jobs.flatMap((job) => (job ? [mechanical(job)] : []))];
}

/** A job that asks no model, and gives how many changes it proposed. */
function mechanical(job: () => Promise<number>): Part {
  const part = {
    proposed: 0,
    setbacks: [],
    async pass(): Promise<void> {
      part.proposed += await job();
    },
  };
  return part;
}

function onceEach(say: (text: string) => void): (text: string) => void {
  const said = new Set<string>();
  return (text: string): void => {
    if (!said.has(text)) say(text);
    said.add(text);
  };
}

export const prune: Phase = {
  name: "prune",
  section: "Pruned",
  lightest: "short nap",
  focus: /prun|overlap|knowledge/,
  async run(context: PhaseContext): Promise<PhaseResult> {
    // A second pass finds much of what the first has said.
    const parts = partsFor({ ...context, remark: onceEach(context.remark), next: onceEach(context.next) });
    if (parts.length === 0) return { status: "skipped", reason: "There are no two knowledge notes to compare." };
    const passes = context.scope.mode === "deep" ? 2 : 1;
    for (let pass = 0; pass < passes; pass++) for (const part of parts) await part.pass();
    if (!context.judge && parts[0] instanceof Overlaps)
      context.remark("A model would also find notes that overlap without being copies.");
    const proposed = parts.reduce((sum, part) => sum + part.proposed, 0);
    return resultOf(
      `${proposed === 0 ? "Nothing new to propose" : `Proposed ${counted(proposed, "change")}`}${passes > 1 ? " in two passes" : ""}.`,
      parts.flatMap(({ setbacks }) => setbacks),
    );
  },
};
