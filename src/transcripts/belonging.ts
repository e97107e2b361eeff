/** Which sessions are a project's: those that ran in it, in a subfolder of it, or in one of its worktrees. */
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { once } from "../base";
import {
  checkoutOf,
  dashed,
  folderNamed,
  inEveryCheckout,
  inMainCheckout,
  realFolder,
} from "../brain/layouts/checkouts";
import { pathTest } from "./patterns";
import type { TranscriptFile } from "./transcript";

export interface Project {
  /** Absent where the person has only named folders. */
  readonly folder?: string;
  /** The folder is known only by the name that Claude Code gave its memory, in which every sign is a dash. */
  readonly isNamed?: boolean;
  /** Other folders that the person says are this project, as paths or patterns. */
  readonly also: readonly string[];
}

/** Where a session does not state its folder, Claude Code and Cursor name it in the file's path. */
const NAMED = /[\\/]projects[\\/](?:(-[^\\/]+)[\\/][^\\/]+$|([^\\/]+)[\\/]agent-transcripts[\\/])/;
const ONLY_HASHED = "a folder that Gemini CLI names only by its hash";

/**
 * Gives a function that names the other folder in which a session ran, and gives nothing for one of the project's own.
 * A session that tells no folder, such as an export, is taken to be where the person put it on purpose.
 */
export function elsewhereFinder(
  project: Project,
  all: readonly TranscriptFile[],
): (transcript: TranscriptFile) => string | undefined {
  const homes = project.folder === undefined ? [] : inEveryCheckout(realFolder(project.folder));
  const isAlso = pathTest(project.also, { ignoresCase: false });
  const isHome = (folder: string): boolean =>
    homes.some((home) => (project.isNamed ? dashed(home) === dashed(folder) : relative(home, folder) === ""));
  // A plain folder may hold a project's several repositories. Inside a repository, another one is another project.
  const endsAtRepository = project.isNamed || homes.some(checkoutOf);

  function liesInside(real: string): boolean {
    const start = inMainCheckout(real);
    const top = endsAtRepository ? checkoutOf(start)?.top : undefined;
    for (let folder = start; ; folder = dirname(folder)) {
      if (isHome(folder)) return true;
      if (folder === top || folder === dirname(folder)) return false;
    }
  }

  function isOwn(stated: string): boolean {
    if (isAlso(stated)) return true;
    // An export may give only the project's name.
    if (!/[\\/]/.test(stated)) return homes.some((home) => dashed(basename(home)) === dashed(stated));
    const path = stated.replace(/^~(?=[\\/])/, homedir());
    if (!isAbsolute(path)) return project.isNamed === true && isHome(path);
    const real = realFolder(resolve(path));
    return liesInside(real) || isAlso(real);
  }

  const judged = new Map<string, boolean>();
  function outside({ workingFolder, file }: TranscriptFile): string | undefined {
    const name = workingFolder ? undefined : NAMED.exec(file)?.slice(1).find(Boolean);
    const folder = workingFolder || name;
    if (!folder) return undefined;
    if (!judged.has(folder)) judged.set(folder, name ? isOwnName(name) : isOwn(folder));
    return judged.get(folder) ? undefined : folder;
  }

  function isOwnName(name: string): boolean {
    return (
      isAlso(name) || [...homes, ...project.also].map(dashed).includes(dashed(name)) || isOwn(folderNamed(name) ?? "/")
    );
  }

  // A hash can only be tried against folders that are known, such as those in which the project's other sessions ran.
  const hashes = once(() => {
    const stated = all.flatMap((each) => (each.workingFolder && !outside(each) ? each.workingFolder : []));
    return new Set([...homes, ...project.also, ...stated].map(sha256));
  });
  return (transcript) => {
    const { folderHash } = transcript;
    if (!folderHash) return outside(transcript);
    return isAlso(folderHash) || hashes().has(folderHash) ? undefined : ONLY_HASHED;
  };
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
