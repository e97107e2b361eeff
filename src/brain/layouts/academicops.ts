import { folderOf, legalStem, slug } from "../../base";
import { firstText } from "../../markdown";
import type { Description, Layout, LayoutDefinition, NoteFacts, Probe } from "../notes/layout";
import type { NoteType } from "../notes/note";
import { callouts } from "./callouts";
import { HASHED_ID, usualIds } from "./ids";
import { usualType, wikilink } from "./plain";

const FOLDER_TYPES = new Map<string, NoteType>([
  ["projects/", "project"],
  ["goals/", "goal"],
  ["targets/", "goal"],
  ["memories/", "memory"],
]);

function describe(note: NoteFacts): Description {
  const usual = usualType(note);
  const untyped = (usual === "note" || usual === "daily") && firstText(note.fields, "type") === undefined;
  const idInName = HASHED_ID.exec(note.stem)?.[0];
  return {
    type: (untyped && FOLDER_TYPES.get(folderOf(note.path))) || usual,
    identifiers: idInName ? [idInName] : undefined,
  };
}

export const academicOps: LayoutDefinition = {
  name: "academicops",

  detect(probe: Probe): boolean {
    if ([...probe.list("daily"), ...probe.list("sessions")].some((name) => /^\d{8}-daily\.md$/.test(name))) return true;
    const top = probe.list("");
    // An OpenClaw agent makes folders of these names for its own work.
    if (top.includes("SOUL.md") && top.includes("MEMORY.md")) return false;
    const has = (folder: string): boolean => probe.list(folder).some((name) => !/\.(?!md$)[a-z]+$/.test(name));
    const companions = ["projects", "goals", "knowledge", "context", "daily"].filter(has).length;
    const isVault = top.includes(".obsidian") || top.includes(".foam");
    return (
      probe.list("tasks").some((name) => name.endsWith(".md") || !name.includes(".")) && companions >= (isVault ? 4 : 1)
    );
  },

  open: (): Partial<Layout> => ({
    wantedPages: false,
    stampsEverySource: true,
    observations: callouts,
    describe,
    link: wikilink,
    resolves: { names: ["identifier"], paths: "named", ignoresCase: true },
    ids: { ...usualIds, realmOf: (): string => "" },
    related: { lead: "- [related] ", isOneToALine: true },
    knowledgePath: ({ title, topic, wanted }): string =>
      `knowledge/${legalStem(slug(topic))}/${legalStem(wanted ? title : slug(title))}.md`,
  }),
};
