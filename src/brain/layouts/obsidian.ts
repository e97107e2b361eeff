import { attempt, legalStem } from "../../base";
import { type Fields, firstText, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import { usualType, wikilink } from "./plain";

/** The `folder` of one of Obsidian's settings files, with a final `/`. */
function configuredFolder(probe: Probe, file: string): string | undefined {
  const folder = attempt(() => firstText(JSON.parse(probe.read(`.obsidian/${file}`) ?? "{}") as Fields, "folder"));
  return folder && `${folder.replace(/^\/|\/$/g, "")}/`;
}

export const obsidian: LayoutDefinition = {
  name: "obsidian",
  watchedFiles: [".obsidian/daily-notes.json", ".obsidian/templates.json"],
  detect: (probe: Probe): boolean => probe.list("").includes(".obsidian"),

  open(probe: Probe): Partial<Layout> {
    const dailies = configuredFolder(probe, "daily-notes.json");
    const templates = configuredFolder(probe, "templates.json");
    return {
      describe(note: NoteFacts): Description {
        if (templates && note.path.startsWith(templates)) return { type: "template" };
        const type = usualType(note);
        return { type: type === "note" && dailies && note.path.startsWith(dailies) ? "daily" : type };
      },
      reference: wikilink,
      link: wikilink,
      // Obsidian shows a file's name as its title.
      knowledgePath: ({ title }): string => `knowledge/${legalStem(title)}.md`,
      blankNote: ({ title, type }: NewNote): string => yamlHeader({ title, type }),
    };
  },
};
