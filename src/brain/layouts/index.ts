/**
 * One file for each tool whose notes Sleep Cycle can read. A layout says how to recognise the tool's folder, and how it
 * differs from `plain.ts`. This file lists them, and picks the one for a folder.
 */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, isMarkdown, Refusal } from "../../base";
import { TOP_FILES } from "../notes/instruction-places";
import type { Layout, LayoutDefinition, Probe } from "../notes/layout";
import { academicOps } from "./academicops";
import { backlog } from "./backlog";
import { claudeMemory } from "./claude-memory";
import { declaredTemplates, TEMPLATE_SETTINGS } from "./declared-templates";
import { dendron } from "./dendron";
import { withFiledItems } from "./filed-items";
import { foam } from "./foam";
import { ijfw } from "./ijfw";
import { logseq } from "./logseq";
import { obsidian } from "./obsidian";
import { openClaw } from "./openclaw";
import { plain, plainLayout } from "./plain";
import { project } from "./project";
import { TOOL_RULE_FILES } from "./tool-rules";

/** The first that recognises a folder wins. */
const LAYOUTS: readonly LayoutDefinition[] = [
  backlog,
  dendron,
  logseq,
  academicOps,
  obsidian,
  foam,
  openClaw,
  claudeMemory,
  ijfw,
  plain,
];

/** What a repository of code may resemble without being such a brain. */
const OUTWEIGHED_BY_CODE: readonly LayoutDefinition[] = [academicOps, claudeMemory, plain];

/** What a folder was when it got its state. */
export type Beginning = "project" | "brain";

export const LAYOUT_NAMES: readonly string[] = [...LAYOUTS, project].map((layout) => layout.name);

/** The files whose change can change how some layout reads a brain. */
export const GOVERNING_FILES: readonly string[] = [
  ...TOOL_RULE_FILES,
  ...TEMPLATE_SETTINGS,
  ...LAYOUTS.flatMap(({ watchedFiles = [] }) => watchedFiles),
];

export function governsReading(path: string): boolean {
  return GOVERNING_FILES.includes(path);
}

const STORE_ONLY = `Only IJFW's store is read, and not the notes around it. To read those instead, set "layout" to "plain".`;

/** The layout called `name`, or for "auto" the one that the folder shows. */
export function openLayout(root: string, name: string, beginning?: Beginning): Layout {
  const probe = probeOf(root);
  const layout =
    name === "auto" ? detected(probe, beginning) : [...LAYOUTS, project].find((each) => each.name === name);
  if (!layout) throw new Refusal(`There is no layout "${name}". Choose auto, ${LAYOUT_NAMES.join(", ")}.`);
  const own: Layout = {
    ...plainLayout,
    declaresTemplate: declaredTemplates(probe),
    ...layout.open(probe),
    name: layout.name,
  };
  const opened: Layout = { ...own, observations: withFiledItems(own.observations) };
  const hidesNotes = name === "auto" && layout === ijfw && opened.ignored.length > 0 && isFolderOfNotes(probe);
  return hidesNotes ? { ...opened, caveat: STORE_ONLY } : opened;
}

function detected(probe: Probe, beginning?: Beginning): LayoutDefinition {
  if (beginning === "project") return project;
  const brain = LAYOUTS.find((each) => each.detect(probe)) ?? plain;
  const mayBeCode = !beginning && OUTWEIGHED_BY_CODE.includes(brain);
  return mayBeCode && project.detect(probe) && !ijfw.detect(probe) ? project : brain;
}

/** The tools that write and read their files by rules of their own. A vault or a plain folder is only its owner's notes. */
const KEEPERS: readonly LayoutDefinition[] = [backlog, dendron, logseq, openClaw, claudeMemory];

/** Whether a folder inside a brain is the store of another tool than the brain's own. Task Master has a `tasks.json`. */
export function isOtherStore(folder: string, own: Layout): boolean {
  const probe = probeOf(folder);
  return probe.list("").includes("tasks.json") || KEEPERS.some((each) => each.name !== own.name && each.detect(probe));
}

const PROJECT_FILE =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|Makefile|CMakeLists\.txt|Gemfile|src)$/;

/** Whether a folder is a repository of code that has instructions for agents. It reads no note. */
export function instructsAgents(root: string): boolean {
  return TOP_FILES.some((path) => existsSync(join(root, path))) && project.detect(probeOf(root));
}

/** Whether a folder is a brain rather than, say, a code repository with a README. It reads no note. */
export function looksLikeBrain(root: string): boolean {
  const probe = probeOf(root);
  const top = probe.list("");
  if (top.includes(".sleep-cycle")) return true;
  const isProject = top.some((name) => PROJECT_FILE.test(name));
  const marked = LAYOUTS.filter((layout) => layout !== plain && !(isProject && layout === academicOps));
  return marked.some((layout) => layout.detect(probe)) || isFolderOfNotes(probe);
}

/** Mostly Markdown in its top two levels, and no code project. */
function isFolderOfNotes(probe: Probe): boolean {
  const top = probe.list("");
  if (top.some((name) => PROJECT_FILE.test(name))) return false;
  const visible = top.filter((name) => !name.startsWith(".")).slice(0, 200);
  const files = visible
    .flatMap((name) => (name.includes(".") ? [name] : probe.list(name)))
    .filter((name) => name.includes("."));
  const notes = files.filter(isMarkdown).length;
  return notes >= 3 && notes * 2 > files.length;
}

export function probeOf(root: string): Probe {
  // Several layouts ask for the same folder, which may hold thousands of notes.
  const listed = new Map<string, string[]>();
  return {
    root,
    list(folder: string): string[] {
      const names = listed.get(folder) ?? attempt(() => readdirSync(join(root, folder))) ?? [];
      listed.set(folder, names);
      return names;
    },
    read: (file: string): string | undefined => attempt(() => readFileSync(join(root, file), "utf8")),
  };
}
