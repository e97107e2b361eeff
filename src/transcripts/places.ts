import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt, namesIn } from "../base";
import { claudeProjectFolders, type ProjectPlaces } from "../brain/layouts/project-stores";
import { asObject, asString } from "./input/json";

export interface TranscriptPlace {
  readonly label: string;
  readonly folder: string;
  /** False where the agent keeps every project's sessions together. */
  readonly thisWorkspaceOnly: boolean;
}

export interface PlaceOptions extends ProjectPlaces {
  /** VS Code's `workspaceStorage/<hash>` for this workspace, or an extension's own folder inside it. */
  readonly editorWorkspaceStorage?: string;
}

/** The usual folders of transcripts that exist for this workspace. Opens no transcript. */
export function usualTranscriptFolders(options: PlaceOptions): TranscriptPlace[] {
  const { workspace, home, env, editorWorkspaceStorage: storage } = options;
  const real = attempt(() => realpathSync.native(workspace)) ?? resolve(workspace);
  const spellings = [real, resolve(workspace)].map((path) => path.normalize("NFC"));
  const openclawRoots = env.OPENCLAW_STATE_DIR ? [env.OPENCLAW_STATE_DIR] : [".openclaw", ".clawdbot"];
  const claudeRoot = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const geminiRoot = join(env.GEMINI_CLI_HOME || home, ".gemini");

  const places = new Map<string, TranscriptPlace>();
  function offer(label: string, thisWorkspaceOnly: boolean, folders: readonly string[]): void {
    for (const folder of folders) {
      const found = attempt(() => statSync(folder).isDirectory() && realpathSync.native(folder));
      if (found && !places.has(found)) places.set(found, { label, folder, thisWorkspaceOnly });
    }
  }

  for (const path of spellings) offer("Claude Code", true, claudeProjectFolders(claudeRoot, path));
  for (const path of spellings) offer("Gemini CLI", true, geminiFolders(geminiRoot, path));
  for (const path of spellings)
    offer("Cursor", true, cursorFolders(env.CURSOR_DATA_DIR || join(home, ".cursor"), path));
  if (storage) offer("Copilot Chat", true, [join(storage, "chatSessions"), join(dirname(storage), "chatSessions")]);
  offer("Codex CLI", false, [join(env.CODEX_HOME || join(home, ".codex"), "sessions")]);
  offer("Copilot CLI", false, [join(env.COPILOT_HOME || join(home, ".copilot"), "session-state")]);
  offer("OpenCode", false, [join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode")]);
  for (const root of openclawRoots) {
    const agents = resolve(home, root.replace(/^~[\\/]/, ""), "agents");
    for (const agent of namesIn(agents)) {
      const database = join(agents, agent, "agent", "openclaw-agent.sqlite");
      const live = existsSync(database) ? [dirname(database)] : [];
      offer(`OpenClaw (${agent})`, false, [...live, join(agents, agent, "sessions")]);
    }
  }
  if (env.AOPS_SESSIONS) offer("academicOps", false, [env.AOPS_SESSIONS]);
  return [...places.values()];
}

/** Cursor names a project's folder after its path. */
function cursorFolders(root: string, workspace: string): string[] {
  const name = workspace.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");
  return [join(root, "projects", name, "agent-transcripts")];
}

function geminiFolders(root: string, workspace: string): string[] {
  const registry = attempt((): unknown => JSON.parse(readFileSync(join(root, "projects.json"), "utf8")));
  const projects = asObject(asObject(registry).projects);
  const name = asString(projects[process.platform === "win32" ? workspace.toLowerCase() : workspace]);
  const hash = createHash("sha256").update(workspace).digest("hex");
  return (name ? [name, hash] : [hash]).map((project) => join(root, "tmp", project, "chats"));
}
