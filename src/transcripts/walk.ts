import { existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf } from "./input/text";
import { withoutOthers } from "./mixed-folders";
import type { Discovery } from "./transcript";

export interface FoundFile {
  readonly file: string;
  readonly bytes: number;
  readonly modifiedMs: number;
  /** It lies in a folder of subagents' sessions. */
  readonly ofSubagent: boolean;
}

export type Unreadable = Discovery["unreadable"][number];

/** Folders that agents keep beside their transcripts. A folder that the user names is searched whatever it is called. */
const BOOKKEEPING_FOLDERS = new Set(
  `.git .obsidian .sleep-cycle node_modules tool-results memory session-memory file-history todos
  shell-snapshots shell_snapshots tool-outputs checkpoints chatEditingSessions`.split(/\s+/),
);
const BOOKKEEPING_FILES = [
  /^(sessions-index|projects|logs|workspace|settings)\.json$/,
  /^(history|session_index)\.jsonl$/,
  /^(\.DS_Store|Thumbs\.db|desktop\.ini|\.git\w+|\.project_root|shell_history|LICENSE(\.txt)?|\._.*)$/,
  /\.(meta\.json|lock|tmp|trajectory\.jsonl|trajectory-path\.json|(sqlite|db)-(wal|shm|journal))$/,
];

/** Every regular file under the folders, once, in a fixed order, except agents' bookkeeping. Symbolic links are followed. */
export async function walk(folders: readonly string[]): Promise<{ files: FoundFile[]; unreadable: Unreadable[] }> {
  const files: FoundFile[] = [];
  const unreadable: Unreadable[] = [];
  const seen = new Set<string>();

  async function visit(path: string, named: boolean, ofSubagent: boolean): Promise<void> {
    try {
      const [real, stats] = await Promise.all([realpath(path), stat(path)]);
      if (seen.has(real) || (!named && isBookkeeping(path, stats.isDirectory()))) return;
      seen.add(real);
      if (stats.isFile()) files.push({ file: path, bytes: stats.size, modifiedMs: stats.mtimeMs, ofSubagent });
      else if (stats.isDirectory())
        for (const name of withoutOthers(await readdir(path)).sort())
          await visit(join(path, name), false, ofSubagent || (!named && holdsSubagents(path)));
    } catch (error) {
      unreadable.push({ file: path, reason: causeOf(error) });
    }
  }

  const roots = new Set(folders.map((folder) => resolve(folder)));
  for (const folder of roots) await visit(folder, true, false);
  for (const folder of roots) {
    // OpenClaw once kept every session in `sessions`, and now keeps only archives there.
    const database = join(folder, "..", "agent", "openclaw-agent.sqlite");
    if (basename(folder) === "sessions" && !seen.has(await realpath(database).catch(() => "")) && existsSync(database))
      unreadable.push({
        file: database,
        reason: "OpenClaw's live sessions are in it; add its folder to the transcript folders",
      });
  }
  return { files, unreadable };
}

function isBookkeeping(path: string, isFolder: boolean): boolean {
  const name = basename(path);
  if (!isFolder) return BOOKKEEPING_FILES.some((pattern) => pattern.test(name));
  return BOOKKEEPING_FOLDERS.has(name);
}

/** Claude Code names the folder for what it holds, and Gemini CLI for the session that started the subagents. */
function holdsSubagents(folder: string): boolean {
  const name = basename(folder);
  return name === "subagents" || (basename(dirname(folder)) === "chats" && /^[\da-f]{8}-[\da-f-]{27}$/.test(name));
}

/** A file's name without the extensions of formats, compression and archiving. Takes either kind of separator. */
export function stemOf(path: string): string {
  return (path.split(/[\\/]/).at(-1) ?? "").replace(/\.(jsonl?|md|markdown|txt)(\..*)?$/i, "");
}
