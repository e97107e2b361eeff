/** Looking at folders that may be missing, and how Claude Code names a project's. */
import { readdirSync } from "node:fs";
import { join } from "node:path";

/** Claude Code cuts a longer folder name here and adds a hash that differs between its runtimes. */
const CLAUDE_NAME_LIMIT = 200;

/** Nothing where a place is missing or closed to us. */
export function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder).sort()) ?? [];
}

/** The folders in which Claude Code may keep a workspace's transcripts and memory. `config` is its `~/.claude`. */
export function claudeProjectFolders(config: string, workspace: string): string[] {
  const projects = join(config, "projects");
  const name = workspace.normalize("NFC").replace(/[^a-zA-Z0-9]/g, "-");
  if (name.length <= CLAUDE_NAME_LIMIT) return [join(projects, name)];
  return namesIn(projects)
    .filter((other) => other.startsWith(`${name.slice(0, CLAUDE_NAME_LIMIT)}-`))
    .map((other) => join(projects, other));
}
