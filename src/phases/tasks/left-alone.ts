/** The notes that no task phase and no agent may close, merge, move or edit, each with the reason. */

import { conflictOriginalOf, counted, groupBy } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { dayMeantBy } from "../../brain/notes/stated-days";
import { holdsQuery, holdsRepeater, listOf } from "../../markdown";

export interface Exemption {
  readonly cause: "copy" | "store" | "status" | "body" | "board" | "series" | "unstated";
  /** Follows the note's name in a sentence, as in "… recurs". */
  readonly clause: string;
}

const BOARD_KEYS = ["kanban-plugin", "database-plugin", "query-table", "query-properties"];
const SERIES_KEY =
  /^(?:is[-_]?)?(?:recur(?:s|ring|rence|ence)?|repeat(?:s|ing|er|ed)?|rrule)(?:[-_ ]?(?:rule|pattern|type|every|interval|days|frequency))?$|^(?:every|frequency|cadence|cron|complete_instances)$/;
const SERIES_TAG = /(?:^|\/)(?:recurring|recurrent|repeating|habits?|routines?)$/i;
const NEVER = /^(?:false|no|none|never|once|off|null|0)$/i;

/** Gives a way to tell why a note is left alone. It remembers what it finds, so make a new one when the brain changes. */
export function exemptionFinder(brain: Snapshot): (note: Note) => Exemption | undefined {
  const storeOf = brain.surroundings.storeFinder();
  const find = (note: Note): Exemption | undefined => {
    const original = conflictOriginalOf(note.path, (path) => brain.notes.has(path));
    if (original) return { cause: "copy", clause: "is a sync-conflict copy" };
    const store = storeOf(note.path);
    if (store) return { cause: "store", clause: `is in ${store}, which another tool keeps` };
    const word = isWork(note) ? listOf(note.fields.status).join(", ") : "";
    if (word && !brain.layout.statusOf(word)) return { cause: "status", clause: `has the unknown status “${word}”` };
    if (note.outside?.status !== undefined || (note.outside?.parent === "body" && !brain.parentOf(note.path)))
      return { cause: "body", clause: "has its status or parent in its body, which is never edited" };
    if (BOARD_KEYS.some((key) => key in note.fields) || (isWork(note) && holdsQuery(bodyOf(note))))
      return { cause: "board", clause: "is a board or query page" };
    if (note.type === "task" && !saysItIsTask(note))
      return { cause: "unstated", clause: "states no status, and may be a list or a log" };
    return isWork(note) && recurs(note) ? { cause: "series", clause: "recurs" } : undefined;
  };
  const found = new Map<Note, Exemption | undefined>();
  return (note: Note): Exemption | undefined => {
    if (!found.has(note)) found.set(note, find(note));
    return found.get(note);
  };
}

/** Whether other tasks may still be put under it or made to wait for it. That needs a real note that is surely open. */
export function mayBeNamed(exemption: Exemption | undefined): boolean {
  return exemption === undefined || ["series", "board", "body", "unstated"].includes(exemption.cause);
}

/** A folder of tasks also holds checklists, logs and lessons, and `type: feature` may be a page of a manual. */
function saysItIsTask({ fields, due, id }: Note): boolean {
  const hasKey = Object.keys(fields).some(
    (key) => /^(?:status|title|priority|parent)$/.test(key) || dayMeantBy(key) === "created",
  );
  return hasKey || due !== undefined || id !== undefined || /^task$/i.test(listOf(fields.type).join());
}

function recurs(task: Note): boolean {
  const says = (value: unknown): boolean =>
    value instanceof Object && !Array.isArray(value) ? true : listOf(value).some((word) => !NEVER.test(word));
  return (
    Object.entries(task.fields).some(([key, value]) => SERIES_KEY.test(key) && says(value)) ||
    task.tags.some((tag) => SERIES_TAG.test(tag)) ||
    holdsRepeater(task.title) ||
    holdsRepeater(task.text)
  );
}

const NAMED = 3;

/** One sentence for each reason for which some of these tasks are left alone. */
export function exemptionRemarks(tasks: readonly Note[], exemptionOf: (note: Note) => Exemption | undefined): string[] {
  const exempt = tasks.filter(exemptionOf);
  return Array.from(
    groupBy(exempt, (task) => exemptionOf(task)?.clause),
    ([clause, notes]) => {
      const paths = notes.slice(0, NAMED).map(({ path }) => path);
      const more = notes.length > NAMED ? ` and ${counted(notes.length - NAMED, "more", "more")}` : "";
      return `Left alone, since ${notes.length === 1 ? "it" : "each"} ${clause}: ${paths.join(", ")}${more}.`;
    },
  );
}
