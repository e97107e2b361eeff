/** The folders that are one project: a repository's main checkout and its worktrees. Only git's own files are read. */
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, parse, relative, resolve } from "node:path";
import { attempt, namesIn } from "../../base";

interface Checkout {
  readonly top: string;
  /** The folder that all the repository's checkouts share. */
  readonly gitFolder: string;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) === true;
}

/** A path as the disk spells it, with links resolved as far as it still exists. */
export function realFolder(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  if (real || dirname(path) === path) return (real ?? path).normalize("NFC");
  return join(realFolder(dirname(path)), basename(path).normalize("NFC"));
}

/** The checkout that a folder lies in. A submodule counts as a part of the repository around it. */
export function checkoutOf(folder: string): Checkout | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (isFolder(join(top, ".git"))) return { top, gitFolder: join(top, ".git") };
    const linked = attempt(() => /^gitdir: *(.+)/.exec(readFileSync(join(top, ".git"), "utf8"))?.[1]);
    const worktrees = linked && dirname(resolve(top, linked.trim()));
    if (worktrees && basename(worktrees) === "worktrees") return { top, gitFolder: realFolder(dirname(worktrees)) };
    if (dirname(top) === top) return undefined;
  }
}

/** The same place in the main checkout. A bare repository has none, so its own folder stands for it. */
export function inMainCheckout(folder: string): string {
  const checkout = checkoutOf(folder);
  if (!checkout) return folder;
  const { top, gitFolder } = checkout;
  return join(basename(gitFolder) === ".git" ? dirname(gitFolder) : gitFolder, relative(top, folder));
}

/** The same place in every checkout, the main one first. A worktree that was deleted counts until git prunes it. */
export function inEveryCheckout(folder: string): string[] {
  const checkout = checkoutOf(folder);
  if (!checkout) return [folder];
  const worktrees = join(checkout.gitFolder, "worktrees");
  const others = namesIn(worktrees).flatMap((name) => {
    const link = attempt(() => readFileSync(join(worktrees, name, "gitdir"), "utf8").trim());
    return link ? join(realFolder(dirname(resolve(worktrees, name, link))), relative(checkout.top, folder)) : [];
  });
  return [...new Set([inMainCheckout(folder), folder, ...others])];
}

/** A path as agents name a folder after it. They differ only in how many dashes they write. */
export function dashed(path: string): string {
  return path
    .normalize("NFC")
    .replace(/[^a-zA-Z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** The folder on this machine that an agent has named so, if there is one. */
export function folderNamed(name: string, top: string = parse(process.cwd()).root): string | undefined {
  const wanted = dashed(name);
  if (dashed(top) === wanted) return top;
  for (const entry of namesIn(top)) {
    const folder = join(top, entry);
    const leads = dashed(entry) !== "" && `${wanted}-`.startsWith(`${dashed(folder)}-`);
    const found = leads && isFolder(folder) ? folderNamed(name, folder) : undefined;
    if (found) return found;
  }
  return undefined;
}
