/**
 * What the person has said about one brain's sessions. It is kept among their own settings, where the command line and
 * the editor both find it, so that no file in a repository can give consent. A project's worktrees share it.
 */

import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { codeOf, hashOf, messageOf, Refusal } from "../base";
import { inMainCheckout, realFolder } from "../brain/layouts/checkouts";
import { usualTranscriptFolders } from "./places";
import { placesOfProject, type UserPlaces } from "./project-places";

export interface Grants {
  /** The labels of the agents whose sessions may be read. Absent until the person has been asked. */
  readonly agents?: readonly string[];
  /** The project for which that was agreed. Absent for a brain that is about no one project. */
  readonly workspace?: string;
  /** Other folders that are this project, as paths or patterns. */
  readonly projectFolders?: readonly string[];
  /** Sessions that are not read, by id or pattern. */
  readonly excludedSessions?: readonly string[];
  /** Claude's memory of the project, which may be read and written. */
  readonly memoryFolder?: string;
}

export function readGrants(root: string, user: UserPlaces): Grants {
  const file = fileFor(root, user);
  try {
    const stored: unknown = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    const [text, list] = [z.string().optional(), z.array(z.string()).optional()];
    return z
      .object({ agents: list, workspace: text, projectFolders: list, excludedSessions: list, memoryFolder: text })
      .parse(stored);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return {};
    // Going on without it could read a session that was excluded.
    throw new Refusal(
      `${file} cannot be read: ${error instanceof z.ZodError ? "a value has the wrong type" : messageOf(error)}. Mend it, or delete it to be asked again.`,
    );
  }
}

export function changeGrants(root: string, user: UserPlaces, change: Grants): void {
  const file = fileFor(root, user);
  const stored = { version: 1, brain: keyOf(root), ...readGrants(root, user), ...change };
  mkdirSync(dirname(file), { recursive: true });
  if (change.memoryFolder) mkdirSync(change.memoryFolder, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, `${JSON.stringify(stored, undefined, 2)}\n`);
  renameSync(`${file}.${process.pid}`, file);
}

/** The folders of the agreed agents as they are now, so that a new worktree or subfolder needs no new question. */
export function grantedFolders(root: string, grants: Grants, user: UserPlaces): string[] {
  const { agents = [], workspace, projectFolders = [] } = grants;
  if (agents.length === 0) return [];
  const places = workspace
    ? placesOfProject(workspace, projectFolders, user)
    : usualTranscriptFolders({ ...user, workspace: root });
  return places.flatMap(({ label, folder }) => (agents.includes(label) ? folder : []));
}

function keyOf(root: string): string {
  return inMainCheckout(realFolder(resolve(root)));
}

function fileFor(root: string, { home, env }: UserPlaces): string {
  const settings = env.XDG_CONFIG_HOME || join(home, ".config");
  return join(settings, "sleep-cycle", "grants", `${hashOf(keyOf(root))}.json`);
}
