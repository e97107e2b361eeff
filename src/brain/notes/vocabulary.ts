/** The words that brains use for types and statuses. */
import type { NoteType, Status } from "./note";

function spellings<Meaning extends string>(words: Partial<Record<Meaning, string>>): Map<string, Meaning> {
  const pairs = Object.entries(words) as [Meaning, string][];
  return new Map(pairs.flatMap(([meaning, list]) => list.split(" ").map((word) => [word, meaning] as const)));
}

const TYPES = spellings<NoteType>({
  task: "task learn pr bug feature action milestone subproject todo",
  epic: "epic",
  project: "project",
  goal: "goal target",
  daily: "daily daily-note journal session-log",
  meeting: "meeting meeting-note meeting-notes minutes",
  knowledge: "knowledge insight observation",
  synthesis: "synthesis",
  map: "moc map",
  memory: "memory",
  index: "index",
  template: "template",
  note: "note contact document reference review case spec prototype audit-report",
});

const STATUSES = spellings<Status>({
  "in-progress": "in-progress inprogress in-preparation decomposing growing doing wip started",
  done: "done complete completed closed archived resolved historical accepted published-spir finished",
  cancelled: "cancelled canceled dead superseded wont-do wontdo wont-fix wontfix skipped dropped abandoned",
  open: "open active inbox todo to-do ready queued blocked someday waiting backlog next",
});

/** Stages of an open task. Papers and posts pass through them too, so they do not show that a note is a task. */
const STAGES = spellings<Status>({
  open: "new not-started planned planning draft seed incoming early-scaffold paused deferred dormant partial merge-ready review in-review ready-for-review invited submitted awaiting-approval conditionally-accepted revise-and-resubmit issues-found",
});

function normal(word: string): string {
  return word
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}]+/gu, "-")
    .replace(/^-|-$/g, "");
}

export function typeNamed(word: string | undefined): NoteType | undefined {
  return word === undefined ? undefined : (TYPES.get(word) ?? TYPES.get(normal(word)));
}

/** Nothing for a word that is not known. */
export function statusNamed(word: string | undefined): Status | undefined {
  return word === undefined ? undefined : (STATUSES.get(word) ?? STATUSES.get(normal(word)));
}

/** The same, for a note that is known to be a task. */
export function taskStatusNamed(word: string): Status | undefined {
  return statusNamed(word) ?? STAGES.get(normal(word));
}

const FOR_LATER = new Set(
  "parked deferred postponed shelved paused on-hold dormant someday someday-maybe icebox draft".split(" "),
);

/** Whether a status, a tag or a label says that a task was put off on purpose. */
export function isWordForLater(word: string | undefined): boolean {
  return word !== undefined && FOR_LATER.has(normal(word.slice(word.lastIndexOf("/") + 1)));
}
