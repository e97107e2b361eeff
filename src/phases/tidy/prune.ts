import { counted } from "../../base/wording";
import { isStanding } from "../knowledge/statements";
import { entriesIn } from "../shared/passages";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { archiveJournal } from "./archive";
import { keepBudget, mergeEntries } from "./merge-blocks";
import { moveSections } from "./move-sections";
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
  const knowledge = [...context.brain.notes.values()].filter(isStanding);
  const { store } = context.brain.layout;
  const overlaps = knowledge.length > 1 ? [new Overlaps(context)] : [];
  if (!store) return overlaps;
  const { journal, sections } = store;
  const ledger = entriesIn(context);
  const jobs = [
    ledger && (() => mergeEntries(ledger, context)),
    () => askAboutStale(context),
    ledger && (() => keepBudget(ledger, context)),
    journal && (() => archiveJournal(journal, context)),
    sections && (() => moveSections(sections.path, context)),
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
