/**
 * The phases in this folder keep knowledge small and consistent. `prune`, here, merges what overlaps, asks about stale
 * memories, and archives what is over a budget. `reconcile` finds statements that disagree. Nothing is removed for its
 * age.
 */

import { counted, slug } from "../../base";
import { markdownLink } from "../../brain/layouts/plain";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { overrun } from "../../brain/notes/memory";
import { isEpisode, type Note } from "../../brain/notes/note";
import { asTitle, canTakeClaims } from "../knowledge/topics";
import { filesOfBlocks, isStanding, notesWhere } from "../shared/notes";
import { busyIn, countQueued, leaving } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { archiveJournal, keepBudget, mergeBlocks } from "./blocks";
import { Overlaps } from "./overlaps";
import { askAboutStale } from "./stale";

/** A shorter section would save little more than its pointer takes. */
const LEAST_SECTION = 300;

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

/** Keeps a free-form startup file small: its largest sections move to topic files, and leave a link behind. */
async function moveSections(note: Note, context: PhaseContext): Promise<void> {
  const { brain, settings, queue } = context;
  const { path } = note;
  const { startup } = brain.layout;
  const fault = startup && overrun(note.text, startup);
  if (fault) context.remark(`Warning: ${path} ${fault}.`);
  const budget = Math.min(settings.startupCharacters, startup?.characters ?? Number.POSITIVE_INFINITY);
  let excess = note.text.length - [...leaving(path, context)].join("").length - budget;
  if (excess <= 0) return;
  if (!context.shared.has(note)) {
    context.remark(`${path} is private, so none of it moves to a file that is not.`);
    return;
  }

  const isBusy = busyIn(path, context);
  const sections = entriesOf(note, brain.layout)
    .map(({ title, body }) => ({ title: asTitle(title), body: body.replace(/^\s*\n/, "") }))
    .filter(({ body }) => body.length >= LEAST_SECTION && !isBusy(body))
    .sort((a, b) => b.body.length - a.body.length);
  for (const { title, body } of sections) {
    if (excess <= 0) break;
    const named = notesWhere(brain, canTakeClaims).find((each) => each !== note && slug(each.title) === slug(title));
    const to = named?.path ?? brain.layout.knowledgePath({ title, topic: title, wanted: false });
    if (queue.holds(to)) continue;
    const pointer = `See ${markdownLink({ ...note, path: to, title }, path)}.`;
    const passage = body.startsWith(pointer) ? body.slice(pointer.length).replace(/^\s*\n/, "") : body;
    const { status } = await context.propose({
      kind: "archive",
      about: slug(title),
      title: `Move the detail on “${title}” to ${to}`,
      reason: `${path} is loaded into every session, and is over ${budget} characters. The heading stays, with a link.`,
      targets: [path],
      operations: [
        { op: "transfer", path, to, passages: [passage], gap: "\n\n", opening: `# ${title}\n`, pointer, rebase: true },
      ],
    });
    if (status !== "refused") excess -= passage.length - pointer.length;
  }
  if (excess > 0) context.remark(`${path} stays over ${budget} characters. Only what stands under a heading can move.`);
}
