/** The feedback loop: a problem that keeps coming back gets one task, which suggests a line for the guidance file. */

import { folderOf, legalStem, slug, stemOf } from "../../base/names";
import { counted } from "../../base/wording";
import type { Note } from "../../brain/notes/note";
import { firstText } from "../../markdown/fields";
import { idOf } from "../../review/identity";
import { setField } from "../../review/operations/field-edit";
import { type Draft, filesOf } from "../../review/proposal";
import { asTitle } from "../knowledge/topics";
import { IDLE, type PhaseContext, type Step } from "../shared/phase";
import { guidancePath } from "../shared/settings";
import { problemsOf, type QualityProblem, recordProblems } from "./problems";

const EXAMPLES = 8;

const ADVICE = new Map([
  [
    "unsupported",
    "Say only what the quotation says. Keep its hedges and conditions, and never state a plan as a fact.",
  ],
  ["wrong", "Read the text around a quotation before stating it, and leave out what is corrected or in doubt."],
  ["abstraction", "Write each claim to stand alone, and no more generally than its quotation."],
  ["duplicate", "Search the knowledge notes first, and leave out what they already say in other words."],
  [
    "trivial",
    "Keep only decisions, measured values, causes and standing rules. Leave out status and common knowledge.",
  ],
  ["private", "Leave out personal matters, and remarks about named people."],
  [
    "wrong merge",
    "Merge tasks only if finishing one would finish the other. Another version, date or place is another task.",
  ],
  ["wrong reparent", "Move a task only under a parent whose own text covers that work."],
]);

/** Needs no model. */
export async function closeFeedbackLoop(context: PhaseContext): Promise<Step> {
  const { brain, queue, settings } = context;
  if (settings.feedbackCycles === 0 || brain.layout.lacks.tasks) return IDLE;
  recordProblems(context);
  let proposed = 0;
  for (const problem of problemsOf(context)) {
    if (problem.cycles.size < settings.feedbackCycles) continue;
    const draft = taskDraft(problem, context);
    // An accepted task that has since been deleted does not come back either.
    const id = idOf(draft);
    if (queue.decided.some((decision) => decision.id === id)) continue;
    if ((await context.propose(draft)).status === "queued") proposed++;
  }
  return proposed > 0 ? { did: `Proposed ${counted(proposed, "task")} for problems that keep coming back.` } : IDLE;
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
    const note = shared.note(source);
    // A path that is linked from here would be sent to a model with the task.
    const from = note ? `, from ${brain.layout.link(note, path, brain)}` : "";
    return `\t- \`${id}\`${from}`;
  });
  const advice = ADVICE.get(cause) ?? `Before you propose anything, check it for this fault: ${name}.`;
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

// A new task, written as the layout writes notes and filed as the brain files its tasks.

const NUMBERED = /^([a-z]+)-(\d+)(?:\.\d+)* - /i;
const NOT_STARTED = /^(inbox|to[ -]?do|open|backlog|ready)$/i;

/** Its path and its text up to the body. */
export function newTask(title: string, context: PhaseContext): { readonly path: string; readonly head: string } {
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
  const times = new Map<string, number>();
  for (const value of values) times.set(value, (times.get(value) ?? 0) + 1);
  return [...times].sort((a, b) => b[1] - a[1])[0]?.[0];
}
