/** Where the agents keep their memory of a project. No note is opened. */
import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { attempt, namesIn } from "../../base";
import { checkoutOf, folderNamed, inMainCheckout, isFolder, realFolder } from "./checkouts";

export interface StorePlace {
  readonly label: string;
  /** To be opened as the brain. */
  readonly folder: string;
}

export interface ProjectPlaces {
  readonly workspace: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export function storesOfProject({ workspace, home, env }: ProjectPlaces): StorePlace[] {
  const real = realFolder(resolve(workspace));
  const openClaw = [real, join(expanded(env.OPENCLAW_STATE_DIR || ".openclaw", home), "workspace")];
  const hasVisible = isFolder(join(real, "ijfw", "memory"));
  const places = [
    ...claudeMemories(real, { home, env })
      .filter(isFolder)
      .map((folder) => ({ label: "Claude Code memory", folder })),
    // The visible store shares its journal with the hidden one, so only the project holds both.
    ...(hasVisible || isFolder(join(real, ".ijfw", "memory"))
      ? [{ label: "IJFW", folder: hasVisible ? real : join(real, ".ijfw") }]
      : []),
    ...openClaw
      .filter((folder) => attempt(() => statSync(join(folder, "SOUL.md"))))
      .map((folder) => ({ label: "OpenClaw workspace", folder })),
  ];
  return [...new Map(places.map((place) => [place.folder, place])).values()];
}

/** Only the user's own settings may move the folder: a project's could point anywhere. */
function claudeMemories(workspace: string, { home, env }: Omit<ProjectPlaces, "workspace">): string[] {
  const config = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const settings = join(config, "settings.json");
  const moved: unknown = attempt(() => JSON.parse(readFileSync(settings, "utf8")).autoMemoryDirectory);
  if (typeof moved === "string" && (isAbsolute(moved) || moved.startsWith("~"))) return [expanded(moved, home)];
  // A repository's worktrees and subfolders share one memory.
  return [inMainCheckout(checkoutOf(workspace)?.top ?? workspace), workspace]
    .flatMap((path) => claudeProjectFolders(config, path))
    .map((folder) => join(folder, "memory"));
}

/** Where Claude Code keeps its memory of a project. The folder may be yet to come, if Claude has worked there at all. */
export function claudeMemoryOf({ workspace, home, env }: ProjectPlaces): string | undefined {
  const folders = claudeMemories(realFolder(workspace), { home, env });
  return folders.find(isFolder) ?? folders.find((folder) => isFolder(dirname(folder)));
}

/** The project that a folder of Claude's memory is about. If that is gone, a path that Claude would name alike. */
export function projectOfMemory(folder: string): string | undefined {
  const name = /[\\/]projects[\\/]([^\\/]*-[^\\/]*)[\\/]memory$/.exec(folder)?.[1];
  return name && (folderNamed(name) ?? `/${name.replace(/^-/, "")}`);
}

function expanded(path: string, home: string): string {
  return resolve(home, path.replace(/^~[\\/]/, ""));
}

/** Claude Code cuts a longer folder name here and adds a hash that differs between its runtimes. */
const CLAUDE_NAME_LIMIT = 200;

/** The folders in which Claude Code may keep a workspace's transcripts and memory. `config` is its `~/.claude`. */
export function claudeProjectFolders(config: string, workspace: string): string[] {
  const projects = join(config, "projects");
  const name = workspace.normalize("NFC").replace(/[^a-zA-Z0-9]/g, "-");
  if (name.length <= CLAUDE_NAME_LIMIT) return [join(projects, name)];
  return namesIn(projects)
    .filter((other) => other.startsWith(`${name.slice(0, CLAUDE_NAME_LIMIT)}-`))
    .map((other) => join(projects, other));
}
