/**
 * The feedback loop. Quality problems are counted by the cycles whose proposals had them, and one that keeps coming
 * back gets a task, which suggests a line for the guidance file. The counts go into git, so they quote nothing.
 */

import { counted, folderOf, groupBy, hashOf, legalStem, slug, stemOf } from "../../base";
import type { Note } from "../../brain/notes/note";
import { firstText } from "../../markdown";
import { idOf } from "../../review/identity";
import { setField } from "../../review/operations/field-edit";
import { type Draft, filesOf, type Kind } from "../../review/proposal";
import { asTitle } from "../knowledge/topics";
import { causeIn } from "../shared/changes";
import { countQueued } from "../shared/pending";
import { IDLE, type PhaseContext, type Step } from "../shared/phase";
import { rejectionsOf } from "../shared/prompt";
import { guidancePath } from "../shared/settings";

const EXAMPLES = 8;

interface QualityProblem {
  /** Stable, and the problem's identity. */
  readonly cause: string;
  /** A cause, or the person's own words. */
  readonly label: string;
  readonly cycles: Set<string>;
  /** By proposal, the note that it came from. Empty for a transcript. */
  readonly examples: Map<string, string>;
}

/** Counts this cycle's problems, and proposes a task for each that has occurred in enough cycles. */
export async function closeFeedbackLoop(context: PhaseContext): Promise<Step> {
  const { brain, queue, settings } = context;
  if (settings.feedbackCycles === 0 || brain.layout.lacks.tasks) return IDLE;
  recordProblems(context);
  const queued = countQueued(context);
  for (const problem of problemsOf(context)) {
    if (problem.cycles.size < settings.feedbackCycles) continue;
    const draft = taskDraft(problem, context);
    // An accepted task that has since been deleted does not come back either.
    const id = idOf(draft);
    if (!queue.decided.some((decision) => decision.id === id)) await context.propose(draft);
  }
  return queued() > 0 ? { summary: `Proposed ${counted(queued(), "task")} for problems that keep coming back.` } : IDLE;
}

function taskDraft({ cause, label, cycles, examples }: QualityProblem, context: PhaseContext): Draft {
  const { brain, shared, settings } = context;
  const name = asTitle(label);
  const title = `Add guidance against a recurring problem (${name})`;
  const { path, head } = newTask(title, context);
  const guidance = brain.notes.get(guidancePath(settings));
  const file =
    guidance && shared.has(guidance) ? brain.layout.link(guidance, path, brain) : `\`${guidancePath(settings)}\``;
  const seen = `“${name}” was found in ${counted(examples.size, "proposal")} from ${counted(cycles.size, "cycle")}.`;
  const listed = [...examples].slice(0, EXAMPLES).map(([id, source]) => {
    // A path that is linked from here would be sent to a model with the task.
    const note = shared.note(source);
    return `\t- \`${id}\`${note ? `, from ${brain.layout.link(note, path, brain)}` : ""}`;
  });
  const advice = ADVICE[cause] ?? `Before you propose anything, check it for this fault: ${name}.`;
  const body = [
    `- ${seen}`,
    ...listed,
    `- Add a line like this to ${file}${guidance ? "" : " (a new file)"}, which ends every prompt:`,
    `\t- ${advice}`,
    ...(cause === "private" ? ["- To keep a note from every model, give it `private: true`."] : []),
  ];
  return {
    kind: "task",
    about: `quality ${cause}`,
    title: `New task “${title}”`,
    reason: `${seen} The task links the examples, and suggests a line for ${guidancePath(settings)}.`,
    targets: [],
    operations: [{ op: "create", path, text: `${head}\n${body.join("\n")}\n` }],
  };
}

const NUMBERED = /^([a-z]+)-(\d+)(?:\.\d+)* - /i;
const NOT_STARTED = /^(inbox|to[ -]?do|open|backlog|ready)$/i;

/** A new task's path and its text up to the body, written and filed as the brain's other tasks are. */
function newTask(title: string, context: PhaseContext): { readonly path: string; readonly head: string } {
  const { brain, today } = context;
  const { layout } = brain;
  const open = [...brain.notes.values()].filter(
    (note) => note.type === "task" && note.status === "open" && !/(^|\/)(drafts|archive)\//i.test(note.path),
  );
  const { path, id } = placeOf(title, open, context);
  const statuses = open.map((note) => firstText(note.fields, "status") ?? "").filter((word) => NOT_STARTED.test(word));
  const fields = { ...(id ? { id } : {}), type: "task", status: commonest(statuses) ?? "todo" };
  let head = layout.blankNote({ path, title, type: "knowledge", date: today });
  for (const [key, value] of Object.entries(fields)) head = setField({ path, text: head, layout }, key, value);
  return { path, head };
}

function placeOf(title: string, open: readonly Note[], { brain, queue }: PhaseContext): { path: string; id?: string } {
  const besideKnowledge = brain.layout
    .knowledgePath({ title, topic: "tasks", wanted: false })
    .replace(/(^|\/)(?:docs\/)?knowledge\/(?:tasks\/)?/, "$1tasks/")
    .replace(/(^|\/)knowledge\./, "$1task.");
  const folder = commonest(open.map(({ path }) => folderOf(path))) ?? folderOf(besideKnowledge);
  const prefix = commonest(open.map(({ path }) => NUMBERED.exec(stemOf(path))?.[1] ?? ""));
  if (!prefix) return { path: `${folder}${stemOf(besideKnowledge)}.md` };

  const paths = [...brain.notes.keys(), ...[...queue.pending.values()].flatMap(filesOf)];
  const last = paths.reduce((most, path) => Math.max(most, Number(NUMBERED.exec(stemOf(path))?.[2] ?? 0)), 0);
  const id = `${prefix}-${last + 1}`;
  return { path: `${folder}${id} - ${legalStem(slug(title))}.md`, id };
}

function commonest(values: readonly string[]): string | undefined {
  return [...groupBy(values, String)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** Records what self-check and QA found in the queue. A proposal counts once, however long it waits. */
function recordProblems({ brain, queue, readings, cycle }: PhaseContext): void {
  for (const proposal of queue.pending.values()) {
    const remarks = [...proposal.flags, ...(proposal.qa?.passed === false ? [proposal.qa.reason] : [])];
    for (const named of [...remarks.map(causeIn), ...(proposal.qa?.faults ?? [])]) {
      const cause = named && causeOf(slug(named), proposal.kind);
      if (!cause || readings.marks("quality-example", cause).some((mark) => mark.startsWith(`${proposal.id} `)))
        continue;
      const source = Object.keys(proposal.basis).find((path) => brain.notes.has(path)) ?? "";
      const mark = proposal.cycle || cycle;
      if (!readings.has("quality", cause)) readings.record("quality-cause", "all", cause, []);
      if (!readings.marks("quality", cause).includes(mark)) readings.record("quality", cause, mark, []);
      readings.record("quality-example", cause, `${proposal.id} ${source}`, []);
    }
  }
}

/** What was recorded, together with the rejection reasons, which the decisions themselves keep. */
function problemsOf(context: PhaseContext): QualityProblem[] {
  const { brain, readings } = context;
  const problems = new Map<string, QualityProblem>();
  const problem = (cause: string, label: string): QualityProblem => {
    const known = problems.get(cause) ?? { cause, label, cycles: new Set(), examples: new Map() };
    problems.set(cause, known);
    return known;
  };
  for (const cause of readings.marks("quality-cause", "all")) {
    const { cycles, examples } = problem(cause, cause);
    for (const mark of readings.marks("quality", cause)) cycles.add(mark);
    for (const mark of readings.marks("quality-example", cause))
      examples.set(mark.slice(0, mark.indexOf(" ")), mark.slice(mark.indexOf(" ") + 1));
  }
  for (const { decision, preset, reason } of rejectionsOf(context)) {
    const cause = causeOf(preset ?? `reason-${hashOf(slug(reason)).slice(0, 8)}`, decision.kind);
    const { cycles, examples } = problem(cause, preset ? cause : reason);
    if (examples.has(decision.id)) continue;
    cycles.add(decision.cycle || decision.at.slice(0, 10));
    examples.set(decision.id, Object.keys(decision.basis).find((path) => brain.notes.has(path)) ?? "");
  }
  return [...problems.values()];
}

/** The cause that a problem is counted under. A wrong merge and a wrong claim are two problems. */
function causeOf(name: string, kind: Kind): string {
  return kind === "note" || kind === "synthesis" ? name : `${name} ${kind}`;
}

/** By cause, the line to suggest for the guidance file. */
const ADVICE: Readonly<Record<string, string>> = {
  unsupported: "Say only what the quotation says. Keep its hedges and conditions, and never state a plan as a fact.",
  wrong: "Read the text around a quotation before stating it, and leave out what is corrected or in doubt.",
  abstraction: "Write each claim to stand alone, and no more generally than its quotation.",
  duplicate: "Search the knowledge notes first, and leave out what they already say in other words.",
  trivial: "Keep only decisions, measured values, causes and standing rules. Leave out status and common knowledge.",
  private: "Leave out personal matters, and remarks about named people.",
  "wrong merge":
    "Merge tasks only if finishing one would finish the other. Another version, date or place is another task.",
  "wrong reparent": "Move a task only under a parent whose own text covers that work.",
};
