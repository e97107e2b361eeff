/** The ignore rules that git applies to a folder from outside it. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { readNoteFile } from "../base";
import type { OuterIgnoreFile } from "../brain/exclusions";
import { Repository } from "./repository";

/** The strongest first: each `.gitignore` above the folder, `info/exclude`, and the user's own file. None outside a repository. */
export function outerIgnoreFiles(folder: string): OuterIgnoreFile[] {
  const files: { file: string; below: string }[] = [];
  let [top, below] = [folder, ""];
  while (!existsSync(join(top, ".git"))) {
    if (dirname(top) === top) return [];
    [top, below] = [dirname(top), `${basename(top)}/${below}`];
    files.push({ file: join(top, ".gitignore"), below });
  }
  const git = new Repository(top);
  // In a linked worktree or a submodule, `.git` is a file that points elsewhere.
  const info = existsSync(join(top, ".git/HEAD")) ? undefined : git.ask(["rev-parse", "--git-path", "info/exclude"]);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
  const own = git.ask(["config", "--path", "--get", "core.excludesFile"]) ?? usual;
  for (const file of [info ?? ".git/info/exclude", own]) files.push({ file: resolve(top, file), below });
  return files.flatMap(({ file, below }) => {
    const text = readNoteFile(file)?.text ?? "";
    return /^[^#\r\n]/m.test(text) ? [{ text, below }] : [];
  });
}
