/** A new task, written as the layout writes notes and filed as the brain files its tasks. */
import { firstText } from "../../brain/fields";
import { folderOf, legalStem, slug, stemOf } from "../../brain/names";
import type { Note } from "../../brain/note";
import { setField } from "../../review/field-edit";
import { filesOf } from "../../review/proposal";
import type { PhaseContext } from "../phase";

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
