import { dayInPath, hashOf, legalStem, slug } from "../../base";
import { firstText, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import type { NoteType, Status } from "../notes/note";
import { typeNamed } from "../notes/vocabulary";
import { usualType, wikilink } from "./plain";

/** Dendron's task notes may hold a one-letter symbol as their status. */
const SYMBOLS = new Map<string, Status>([
  ["x", "done"],
  ["w", "in-progress"],
  ["d", "cancelled"],
]);

function typeOf(note: NoteFacts): NoteType {
  const { stem, fields } = note;
  if (/^templates?\.|\.templates?\./.test(stem)) return "template";
  if (stem === "root") return "index";
  if (typeNamed(firstText(fields, "type"))) return usualType(note);
  if (stem.startsWith("knowledge.")) return "knowledge";
  if ("status" in fields && (stem.startsWith("task.") || "owner" in fields || "due" in fields)) return "task";
  if (dayInPath(stem) && /(^|\.)(journal|daily)\./.test(stem)) return "daily";
  if (dayInPath(stem) && /(^|\.)(meet|events?)\./.test(stem)) return "meeting";
  return usualType(note);
}

function describe(note: NoteFacts): Description {
  const parts = note.stem.split(".");
  const ancestors = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("."));
  return {
    type: typeOf(note),
    status: SYMBOLS.get(firstText(note.fields, "status") ?? ""),
    implied: [...ancestors, ...note.tags.map((tag) => `tags.${tag}`)],
  };
}

export const dendron: LayoutDefinition = {
  name: "dendron",
  watchedFiles: ["dendron.yml"],
  detect: (probe: Probe): boolean =>
    probe.list("").some((name) => name === "dendron.yml" || name === "root.schema.yml"),

  open(probe: Probe): Partial<Layout> {
    const stated = /fsPath: *["']?([^\s"']+)/.exec(probe.read("dendron.yml") ?? "")?.[1];
    const vault = [stated === "." ? "notes" : stated && `${stated}/notes`, stated, "vault", "notes"].find(
      (folder) => folder && folder !== "." && !folder.includes("..") && probe.list(folder).length > 0,
    );
    return {
      labelFirst: true,
      describe,
      respell: (target: string): string => target.replace(/^dendron:\/\/[^/]+\//, "").replace(/\.\*$/, ""),
      link: wikilink,
      knowledgePath: ({ title, wanted }): string =>
        `${vault ? `${vault}/` : ""}${wanted ? legalStem(title) : `knowledge.${legalStem(slug(title))}`}.md`,
      blankNote({ path, title, type, date }: NewNote): string {
        const time = new Date(`${date}T12:00:00`).getTime();
        return yamlHeader({ id: `k${hashOf(path)}`, title, desc: "", updated: time, created: time, type });
      },
    };
  },
};
