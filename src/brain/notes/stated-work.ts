/** What a task says of itself outside its frontmatter: by labels in its body, and by the folder that it lies in. */
import { posix } from "node:path";
import { dayInPath, fold, folderOf } from "../../base";
import { linksIn, type Reference, referenceTo, valueUnderLabel } from "../../markdown";
import type { Description, Layout, NoteFacts } from "./layout";
import type { KeptOutside, NoteType, Status } from "./note";
import { statusNamed } from "./vocabulary";

const PARENT_LABELS = ["parent", "parent task", "parent epic", "parent id", "parent issue", "epic"];
/** Cheap tests that spare most notes a reading line by line. */
const STATUS_LABEL = /[Ss]tatus|STATUS/;
const PARENT_LABEL = /(?:[Pp]arent|[Ee]pic|PARENT|EPIC)(?: \w{2,5})?[*_ \t]*(?:[:：|]|$)/m;
/** An id at the start of a name: `task-12`, `epic-2.4`, `task-epic-2`. */
const LEADING_ID = /^(?:[a-z]+[-_]){1,2}\d+(?:\.\d+)*(?![a-z\d])/i;
const WORK_NAME = /^(task|story|epic)[-_]/i;
/** A folder that says it is an epic, whether or not a note in it describes the epic. */
const EPIC_FOLDER = /(?:^|\/)(?:epics\/[^/]+|(?:task-)?epic[-_ ][^/]+)\/(?=(?:(?:tasks|stories|subtasks)\/)?$)/i;
const TASK_FOLDER = /(?:^|\/)(?:tasks|todos?)\/(?:[^/]+\/)+$/i;
/** The names of the note that describes its folder. It may also be named for the folder, inside it or beside it. */
const FRONTS = ["epic", "_epic", "index", "_index", "readme"];

/** How a note differs from its description. */
export interface StatedWork {
  readonly type: NoteType;
  readonly status: Status | undefined;
  readonly aliases: readonly string[];
  /** Where its parent may be, likeliest first. */
  readonly containers: readonly Reference[];
  readonly outside: KeptOutside | undefined;
}

/** Nothing for a note that is no task or epic, or whose frontmatter says it all. `prose` is its body without code. */
export function statedWork(
  note: NoteFacts,
  prose: string,
  described: Description,
  layout: Layout,
): StatedWork | undefined {
  const { fields, stem, path } = note;
  const isWork = described.type === "task" || described.type === "epic";
  if (layout.lacks.tasks || !(isWork || described.type === "note" || described.type === "index")) return undefined;
  const folder = /epic|tasks\/.+\/|todos?\/.+\//i.test(path) ? folderAround(path) : undefined;
  const mayBeWork = isWork || folder !== undefined || (described.type === "note" && STATUS_LABEL.test(prose));
  if (!mayBeWork) return undefined;

  // A value may be written as code, so only code blocks could be left out. Their lines are blank in `prose`.
  const body = (): string => {
    const kept = prose.split("\n");
    return note.body
      .split("\n")
      .filter((line, at) => line.trim() === "" || kept[at]?.trim())
      .join("\n");
  };
  const word = !fields.status && STATUS_LABEL.test(prose) ? valueUnderLabel(body(), ["status"])?.value : undefined;
  const hasParentKey = Boolean(fields.parent ?? fields.parent_task_id);
  const named = !hasParentKey && PARENT_LABEL.test(prose) ? valueUnderLabel(body(), PARENT_LABELS) : undefined;
  if (isWork && word === undefined && !named && !folder && fields.id) return undefined;
  const stated = word === undefined ? undefined : statusIn(word, layout);
  const type = typeOf(note, described.type, folder, stated !== undefined, named !== undefined);
  if (type !== "task" && type !== "epic") return undefined;

  const byLabel = named ? parentsNamed(named.label, named.value, layout) : [];
  const byFolder = folder && !hasParentKey && !folder.isFront ? folder.fronts : [];
  const isClosed = stated === "done" || stated === "cancelled";
  const id = fields.id ? undefined : LEADING_ID.exec(stem)?.[0];
  const isFiled = byFolder.length > 0 && folder?.isEpic;
  const parent = byLabel.length > 0 ? "body" : isFiled ? "folder" : undefined;
  return {
    type,
    status: isClosed ? stated : (described.status ?? stated),
    aliases: [...(id ? [id, id.replace(/^task-(?=epic)/i, "")] : []), ...(folder?.isFront ? namesOf(folder.name) : [])],
    containers: [...byLabel, ...byFolder],
    outside: word === undefined && !parent ? undefined : { status: word, parent },
  };
}

function typeOf(
  { fields, stem, path }: NoteFacts,
  described: NoteType,
  folder: WorkFolder | undefined,
  hasStatus: boolean,
  hasParent: boolean,
): NoteType {
  if ("type" in fields) return described;
  if (folder?.isFront) return folder.isEpic || described === "index" || fold(stem) === "epic" ? "epic" : described;
  const isNamedEpic = /^(?:task-)?epic[-_]\d+(?![.\d])/i.test(stem);
  // Outside a folder of tasks, a name alone does not make a task, and nor does a status alone.
  const isTask =
    described === "task" ||
    (folder?.isEpic && (described === "epic" || (described === "note" && TASK_FOLDER.test(folderOf(path))))) ||
    (described === "note" &&
      (hasStatus || Boolean(fields.status)) &&
      ((hasParent && hasStatus) || folder?.isEpic || WORK_NAME.test(stem) || /(?:^|\/)tasks\//i.test(path)));
  return !isTask ? described : isNamedEpic && !folder?.isEpic ? "epic" : "task";
}

/** A status in the body is often followed by a remark: "Done (2 March)", "In progress - needs parts". */
function statusIn(word: string, layout: Layout): Status | undefined {
  const [clause = word] = word.replace(/^(?:\[.\])?\P{L}*/u, "").split(/[(,;.:—–*`]| - | (?:on|in|by|since|as of) /i);
  return layout.statusOf(word) ?? layout.statusOf(clause);
}

function parentsNamed(label: string, value: string, layout: Layout): Reference[] {
  const [link] = linksIn(value, 0, layout.labelFirst);
  if (link) return [referenceTo(link.target, "container", link.isPath)];
  if (/^(?:none|null|n\/a|tbd|\P{L}*(?<!\d))$/iu.test(value.replace(/[()]/g, ""))) return [];
  const number = label.includes("epic") ? /^(?:epic ?)?#?(\d+(?:\.\d+)*)/i.exec(value)?.[1] : undefined;
  const names = [
    number ? `epic-${number}` : LEADING_ID.exec(value)?.[0],
    /^\P{L}*$/u.test(value) && number ? "" : value,
  ];
  return [...new Set(names)].flatMap((name) => (name ? referenceTo(name, "container") : []));
}

/** A folder that may stand for an epic. */
interface WorkFolder {
  readonly name: string;
  /** Its name or place says so. Any other is an epic only if it has a note that describes it. */
  readonly isEpic: boolean;
  /** Whether the note at hand is the one that describes it. */
  readonly isFront: boolean;
  readonly fronts: readonly Reference[];
}

/** The names by which tasks may call a folder their parent. None unless it is an epic. `folder` ends in `/`. */
export function epicNamesOf(folder: string): string[] {
  return EPIC_FOLDER.test(folder) ? namesOf(posix.basename(folder)) : [];
}

function namesOf(name: string): string[] {
  return [name, LEADING_ID.exec(name)?.[0] ?? []].flat();
}

function folderAround(path: string): WorkFolder | undefined {
  const own = folderOf(path);
  const epic = EPIC_FOLDER.exec(own);
  const folder = epic ? own.slice(0, epic.index + epic[0].length) : own;
  const name = posix.basename(folder);
  const isShelf = statusNamed(name) !== undefined || /^(?:archives?|drafts?|[\d_-]+)$/i.test(name) || dayInPath(name);
  if (isShelf || !(epic || TASK_FOLDER.test(own))) return undefined;
  const paths = [...[...FRONTS, name].map((stem) => `${folder}${stem}.md`), `${folder.slice(0, -1)}.md`];
  return {
    name,
    isEpic: epic !== null,
    isFront: paths.some((each) => fold(each) === fold(path)),
    fronts: paths.map((each) => referenceTo(`${"../".repeat(own.split("/").length - 1)}${each}`, "container", true)),
  };
}
