/** Where the agents keep their memory of a project. No note is opened. */
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { attempt, namesIn } from "../../base";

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
  const real = attempt(() => realpathSync.native(workspace)) ?? resolve(workspace);
  const expanded = (path: string): string => resolve(home, path.replace(/^~[\\/]/, ""));
  const openClaw = [real, join(expanded(env.OPENCLAW_STATE_DIR || ".openclaw"), "workspace")];
  const hasVisible = isFolder(join(real, "ijfw", "memory"));
  const places = [
    ...claudeMemories(real, env.CLAUDE_CONFIG_DIR || join(home, ".claude"), expanded)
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
function claudeMemories(workspace: string, config: string, expanded: (path: string) => string): string[] {
  const settings = join(config, "settings.json");
  const moved: unknown = attempt(() => JSON.parse(readFileSync(settings, "utf8")).autoMemoryDirectory);
  if (typeof moved === "string" && (isAbsolute(moved) || moved.startsWith("~"))) return [expanded(moved)];
  return [repositoryOf(workspace), workspace]
    .flatMap((path) => claudeProjectFolders(config, path))
    .map((folder) => join(folder, "memory"));
}

/** The main checkout, which its worktrees and subfolders share. */
function repositoryOf(workspace: string): string {
  for (let folder = workspace; ; folder = dirname(folder)) {
    if (isFolder(join(folder, ".git"))) return folder;
    const linked = attempt(() => /^gitdir: *(.+)/.exec(readFileSync(join(folder, ".git"), "utf8"))?.[1]);
    if (linked) {
      const worktrees = dirname(resolve(folder, linked.trim()));
      return basename(worktrees) === "worktrees" ? dirname(dirname(worktrees)) : folder;
    }
    if (dirname(folder) === folder) return workspace;
  }
}

function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) === true;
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
