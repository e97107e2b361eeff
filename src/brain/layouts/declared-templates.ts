/** The templates that a note tool's own settings name. They hold whichever layout reads the folder. */
import { withoutExtension } from "../../base";
import { type Fields, firstText } from "../../markdown";
import type { Probe } from "../notes/layout";
import { CALENDAR_FILES, folderIn, vaultCalendars, vaultSettings } from "./obsidian-calendars";

/** Obsidian's own plugins, Templater and QuickAdd. */
const SETTINGS = [
  ".obsidian/templates.json",
  ".obsidian/zk-prefixer.json",
  ".obsidian/note-composer.json",
  ".obsidian/plugins/templater-obsidian/data.json",
  ".obsidian/plugins/quickadd/data.json",
];

export const TEMPLATE_SETTINGS: readonly string[] = [...SETTINGS, ...CALENDAR_FILES];

/** Gives a test for a note's path. */
export function declaredTemplates(probe: Probe): (path: string) => boolean {
  if (probe.list(".obsidian").length === 0) return (): boolean => false;
  const [core = {}, unique, composer, templater = {}, quickAdd = {}] = SETTINGS.map((file) =>
    vaultSettings(probe, file),
  );
  const folders = [core.folder, templater.templates_folder, quickAdd.templateFolderPath]
    .map((folder) => folderIn({ folder }))
    .filter(Boolean);
  const rules = [unique, composer, templater.folder_templates, templater.file_templates, quickAdd.choices].flat();
  const named = [
    ...vaultCalendars(probe).map(({ template }) => template),
    ...rules.map((rule) => (rule ? firstText(rule as Fields, "template", "templatePath") : undefined)),
  ];
  const files = new Set(named.flatMap((name) => (name ? `${withoutExtension(name.replace(/^\//, ""))}.md` : [])));
  return (path: string): boolean => files.has(path) || folders.some((folder) => path.startsWith(folder));
}
