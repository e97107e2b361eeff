import { fold, folderOf, legalStem, slug, stemOf } from "../../base";
import { firstText, listOf, settingIn, yamlHeader } from "../../markdown";
import type { Description, IdRules, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import { isWork, type Note, type Status } from "../notes/note";
import { statusNamed, taskStatusNamed, typeNamed } from "../notes/vocabulary";
import { isCodeRepository } from "./code-repository";
import { nextNumbered } from "./ids";
import { usualType } from "./plain";

const NUMBERED = /^(?:([a-z]+)-)?0*(\d+(?:\.\d+)*)/i;
const OWN_SCHEME = /^[a-z]+(?:-[a-z]+)+-\d+(?:\.\d+)*(?=[- ])/i;

/** Where the backlog is, with a final `/`; empty where it is the brain itself. */
function homeOf(probe: Probe): string | undefined {
  return ["backlog/", ".backlog/", ""].find((home) => {
    const configured = /^(project_name|task_prefix|statuses):/m.test(probe.read(`${home}config.yml`) ?? "");
    const names = probe.list(`${home}tasks`);
    return configured || names.some((name) => /^[a-z]+-[\d.]+ - .*\.md$/i.test(name));
  });
}

/** As `backlog doctor` has it, the archive does not count, and a new id is the next one. */
function idRules(home: string): IdRules {
  const isActive = ({ path }: Note): boolean => path.startsWith(`${home}tasks/`);
  const counts = (note: Note): boolean => isWork(note) && (isActive(note) || note.path.startsWith(`${home}completed/`));
  return {
    realmOf: (note) => (counts(note) ? "" : undefined),
    precedence: (one, other) => Number(isActive(other)) - Number(isActive(one)) || (one.path < other.path ? -1 : 1),
    fresh({ id: old = "", path }, taken) {
      // A file that is named in the owner's own scheme has an id already.
      const named = OWN_SCHEME.exec(stemOf(path))?.[0];
      if (named && !taken.some((each) => fold(each) === fold(named))) return { id: named, path };
      const id = nextNumbered(old, taken);
      return { id, path: folderOf(path) + path.slice(folderOf(path).length).replace(NUMBERED, fold(id)) };
    },
  };
}

export const backlog: LayoutDefinition = {
  name: "backlog",
  watchedFiles: ["backlog/config.yml", ".backlog/config.yml"],
  detect: (probe: Probe): boolean => homeOf(probe) !== undefined,

  open(probe: Probe): Partial<Layout> {
    const home = homeOf(probe) ?? "backlog/";
    const config = probe.read(`${home}config.yml`) ?? "";
    const prefix = /^task_prefix: *["']?(\w+)/m.exec(config)?.[1] ?? "task";
    const statuses = listOf(settingIn(config, "statuses"));
    const meaning = (status: Status): string | undefined => statuses.find((word) => statusNamed(word) === status);
    const done = meaning("done") ?? statuses.findLast((word) => statusNamed(word) !== "cancelled") ?? "Done";
    const isListed = (word: string): boolean => statuses.some((each) => fold(each) === fold(word));
    const statusOf = (word: string): Status | undefined =>
      fold(word) === fold(done) ? "done" : (taskStatusNamed(word) ?? (isListed(word) ? "open" : undefined));

    function describe(note: NoteFacts): Description {
      const place = note.path.startsWith(home) ? note.path.slice(home.length) : "";
      const [, kind, number] = NUMBERED.exec(note.stem) ?? [];
      const isNamed = ["task", "epic", prefix].some((word) => fold(note.stem).startsWith(`${fold(word)}-`));
      const isTask =
        /^(archive\/)?(tasks|completed|drafts)\//.test(place) &&
        (number !== undefined || isNamed || "id" in note.fields);
      if (!isTask) {
        // What is archived is no longer expected to be linked.
        const type = place.startsWith("archive/") ? "index" : usualType(note);
        return { type: type === "task" ? "note" : type };
      }
      const word = firstText(note.fields, "status");
      const stated = word === undefined ? undefined : statusOf(word);
      const filed = place.startsWith("completed/") ? "done" : place.startsWith("archive/") ? "cancelled" : undefined;
      const id = firstText(note.fields, "id") ?? (number && `${kind ?? prefix}-${number}`);
      const milestone = firstText(note.fields, "milestone");
      return {
        type: typeNamed(firstText(note.fields, "type")) === "epic" ? "epic" : "task",
        status: stated === "done" || stated === "cancelled" ? stated : (filed ?? stated),
        unchangedSinceCreated: true,
        identifiers: id ? [id] : [],
        aliases: number && fold(kind ?? "") !== "epic" && !place.includes("drafts/") ? [`${prefix}-${number}`] : [],
        implied: milestone ? [milestone] : [],
      };
    }

    return {
      dotFolders: [".backlog"],
      // The docs and the source around a backlog are no notes.
      ignored: home !== "" && isCodeRepository(probe) ? ["/*", `!/${home}`] : [],
      wantedPages: false,
      ids: idRules(home),
      listsNotes: true,
      keys: { parent: "parent_task_id", dependencies: "dependencies", tags: "labels" },
      closing: {
        done,
        dropped: meaning("cancelled") ?? "Cancelled",
        remarksKey: "references",
        completedPath: (path: string): string | undefined =>
          folderOf(path) === `${home}tasks/` ? `${home}completed/${path.slice(folderOf(path).length)}` : undefined,
        archivePath(path: string): string | undefined {
          const place = path.slice(home.length);
          return /^(tasks|drafts)\//.test(place) ? `${home}archive/${place}` : undefined;
        },
      },
      statusOf,
      describe,
      respell(target: string): string | undefined {
        const [whole, kind = "", number] = NUMBERED.exec(target) ?? [];
        return whole === target && !/^(draft|doc|decision|epic|m)$/i.test(kind) ? `${prefix}-${number}` : undefined;
      },
      knowledgePath: ({ title, wanted }): string =>
        `${home}docs/knowledge/${legalStem(wanted ? title : slug(title))}.md`,
      blankNote: ({ path, title, type, date }: NewNote): string =>
        `${yamlHeader({ id: `doc-${slug(stemOf(path))}`, title, type, created_date: date })}\n# ${title}\n`,
    };
  },
};
