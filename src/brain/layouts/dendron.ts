import { dayInPath, folderOf, hashOf, legalStem, once, slug, stemOf } from "../../base";
import { firstText, listOf, settingIn, yamlHeader } from "../../markdown";
import type { Description, IdRules, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import type { NoteType, Status } from "../notes/note";
import { statusNamed, taskStatusNamed, typeNamed } from "../notes/vocabulary";
import { olderFirst } from "./ids";
import { usualType, wikilink } from "./plain";
import { dendronVaults, vaultAt } from "./tool-rules";

/** Dendron's own statuses, each with the symbol that a task may hold in its place. */
const SYMBOLS = {
  wip: "w",
  done: "x",
  assigned: "a",
  moved: "m",
  blocked: "b",
  delegated: "l",
  dropped: "d",
  pending: "y",
};

/** The statuses that a workspace's settings declare, and the word with which it completes a task. */
function statusesIn(config: string): { meanings: Map<string, Status>; done: string } {
  const declared = settingIn(config, "statusSymbols");
  const complete = listOf(settingIn(config, "taskCompleteStatus"));
  const meanings = new Map<string, Status>();
  for (const [word, symbol] of Object.entries({ ...SYMBOLS, ...(declared instanceof Object ? declared : {}) })) {
    const meaning = statusNamed(word) ?? (complete.includes(word) ? "done" : "open");
    meanings.set(word, meaning).set(String(symbol), meaning);
  }
  for (const word of complete) if (!meanings.has(word)) meanings.set(word, statusNamed(word) ?? "done");
  return { meanings, done: complete[0] ?? "done" };
}

/** The names of the notes that the schemas in some folders apply as templates. */
function schemaTemplates(probe: Probe, folders: Iterable<string>): Set<string> {
  const schemas = [...new Set(folders)].flatMap((folder) =>
    probe.list(folder).flatMap((name) => (name.endsWith(".schema.yml") ? (probe.read(folder + name) ?? []) : [])),
  );
  const applied = schemas
    .join("\n")
    .matchAll(/\btemplate:\s+(?:type: *\w+\s+)?(?:id: *)?["']?(?:dendron:\/\/[^/]+\/)?([^\s"']+)/g);
  return new Set(Array.from(applied, ([, name = ""]) => name));
}

function typeOf(note: NoteFacts): NoteType {
  const { stem, fields } = note;
  // Deeper down, `templates` is more often the subject of a manual's pages.
  if (/^(?:dendron\.)?templates?\.|\.template\./.test(stem)) return "template";
  if (stem === "root") return "index";
  if (typeNamed(firstText(fields, "type"))) return usualType(note);
  if (stem.startsWith("knowledge.")) return "knowledge";
  if ("status" in fields && (stem.startsWith("task.") || "owner" in fields || "due" in fields)) return "task";
  if (dayInPath(stem) && /(^|\.)(journal|daily)\./.test(stem)) return "daily";
  if (dayInPath(stem) && /(^|\.)(meet|events?)\./.test(stem)) return "meeting";
  return usualType(note);
}

function describe(note: NoteFacts, statusOf: Layout["statusOf"]): Description {
  const word = firstText(note.fields, "status");
  const parts = note.stem.split(".");
  const ancestors = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("."));
  const users = Array.from(
    note.body.matchAll(/(?<![^\s(])@([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*)/gu),
    ([, name]) => `user.${name}`,
  );
  return {
    type: typeOf(note),
    status: word === undefined ? undefined : statusOf(word),
    implied: [...ancestors, ...users, ...note.tags.map((tag) => `tags.${tag}`)],
  };
}

/** Dendron links by file name, and publishes by id. */
const IDS: Omit<IdRules, "realmOf"> = {
  precedence: olderFirst,
  fresh: ({ path, id }) => ({ id: `k${hashOf(`${id} ${path}`)}`, path }),
};

export const dendron: LayoutDefinition = {
  name: "dendron",
  watchedFiles: ["dendron.yml"],
  detect: (probe: Probe): boolean =>
    probe.list("").some((name) => name === "dendron.yml" || name === "root.schema.yml"),

  open(probe: Probe): Partial<Layout> {
    const statuses = once(() => statusesIn(probe.read("dendron.yml") ?? ""));
    const statusOf = (word: string): Status | undefined => statuses().meanings.get(word) ?? taskStatusNamed(word);
    const vaults = dendronVaults(probe);
    const main = (vaults.find(({ isPrivate }) => !isPrivate) ?? vaults[0])?.folder;
    const notesIn = (vault = "vault/"): string =>
      [`${vault}notes/`, vault, "vault/", "notes/"].find(
        (folder) => folder !== "" && !folder.includes("..") && probe.list(folder).length > 0,
      ) ?? "";
    const folders = new Map([main, ...vaults.map(({ folder }) => folder)].map((vault) => [vault, notesIn(vault)]));
    const templates = once(() => schemaTemplates(probe, folders.values()));
    return {
      declaresTemplate: (path: string): boolean => templates().has(stemOf(path)),
      labelFirst: true,
      closing: {
        get done(): string {
          return statuses().done;
        },
        dropped: "dropped",
      },
      statusOf,
      describe: (note: NoteFacts): Description => describe(note, statusOf),
      respell: (target: string): string => target.replace(/^dendron:\/\/[^/]+\//, "").replace(/\.\*$/, ""),
      link: wikilink,
      resolves: { names: [], paths: "relative", hasNamespaces: true, assets: "assets/" },
      // What lies outside its vaults is not Dendron's, and may number its files in any way.
      ids: { ...IDS, realmOf: ({ path }) => (["", ...folders.values()].includes(folderOf(path)) ? "" : undefined) },
      vaultOf: (path: string): string | undefined =>
        vaultAt(vaults, path) === main ? undefined : vaultAt(vaults, path),
      knowledgePath: ({ title, wanted, vault = main }): string =>
        `${folders.get(vault)}${wanted ? legalStem(title) : `knowledge.${legalStem(slug(title))}`}.md`,
      blankNote({ path, title, type, date }: NewNote): string {
        const time = new Date(`${date}T12:00:00`).getTime();
        return yamlHeader({ id: `k${hashOf(path)}`, title, desc: "", updated: time, created: time, type });
      },
    };
  },
};
