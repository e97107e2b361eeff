/** The agents' folders that may hold a project's sessions. Some hold others' too, which `belonging.ts` tells apart. */
import { readFileSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { attempt, namesIn } from "../base";
import { isInside } from "../brain/folder";
import { dashed, inEveryCheckout, realFolder } from "../brain/layouts/checkouts";
import { asObject } from "./input/json";
import { type PlaceOptions, type TranscriptPlace, usualTranscriptFolders } from "./places";

/** Where the user's own files are. */
export type UserPlaces = Omit<PlaceOptions, "workspace">;

/** `also` are the other folders that the person says are this project. Opens no transcript. */
export function placesOfProject(workspace: string, also: readonly string[], user: UserPlaces): TranscriptPlace[] {
  const checkouts = [workspace, ...inEveryCheckout(realFolder(resolve(workspace))), ...also.filter(isAbsolute)];
  const workspaces = new Set([...checkouts, ...relatedTo(checkouts, user)]);
  const found = [...workspaces].flatMap((each) => usualTranscriptFolders({ ...user, workspace: each }));
  return [...new Map(found.map((place) => [place.folder, place])).values()];
}

/**
 * Some agents keep a folder for each place in which they were started. These are the places that may lie inside a
 * checkout, or that are called like one, as they are after a move. Where only an agent's name for one is known, it is
 * given as a path that the agent would name so.
 */
function relatedTo(checkouts: readonly string[], { home, env }: UserPlaces): string[] {
  const named = [env.CLAUDE_CONFIG_DIR || join(home, ".claude"), env.CURSOR_DATA_DIR || join(home, ".cursor")]
    .flatMap((root) => namesIn(join(root, "projects")))
    .filter((name) => {
      const words = `-${dashed(name)}-`.toLowerCase();
      return checkouts.some(
        (each) =>
          words.startsWith(`-${dashed(each)}-`.toLowerCase()) ||
          words.endsWith(`-${dashed(basename(each))}-`.toLowerCase()),
      );
    })
    .map((name) => name.replace(/^([a-z])-+|^-?/i, (start, drive) => (drive ? windowsStart(start, drive) : "/")));
  const registry = join(env.GEMINI_CLI_HOME || home, ".gemini", "projects.json");
  const listed = Object.keys(asObject(attempt(() => JSON.parse(readFileSync(registry, "utf8")).projects)));
  const isRelated = (path: string): boolean =>
    checkouts.some((each) => isInside(each, path) || basename(each) === basename(path));
  return [...named, ...listed.filter(isRelated)];
}

function windowsStart(start: string, drive: string): string {
  return process.platform === "win32" ? `${drive}:\\` : `/${start}`;
}
