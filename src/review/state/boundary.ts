/** Invariant 6: where a write may go. Every read for a proposal and every write passes through here. */
import { lstatSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { attempt, Conflict, codeOf, isMarkdown } from "../../base";
import { isInside } from "../../brain/folder";
import { type Instructions, isInstructionFile } from "../../brain/notes/instruction-places";
import { MEMORY_ROOT, SECOND_ROOT } from "../../brain/notes/memory";
import type { FileChange } from "../proposal";
import { WORKFLOW_PATH, workflowSource } from "./workflow-file";

export const STATE_FOLDER = ".sleep-cycle";

export class Boundary {
  private isWorkflowOpen = false;

  /** `root` has its symlinks resolved. */
  constructor(
    readonly root: string,
    private readonly dotFolders: readonly string[],
    /** The global store's folder, if the user granted it, and the only paths in it that may be written. */
    private readonly globalStore?: { readonly folder: string; readonly paths: readonly string[] },
    /** Present in a project, where only the agents' instruction files may be written, and Claude's memory once granted. */
    readonly project?: { readonly instructions: Instructions; readonly memoryFolder: string | undefined },
  ) {}

  get hasGlobalStore(): boolean {
    return this.globalStore !== undefined;
  }

  /** The file for a path that starts with `SECOND_ROOT`, which may not lead out of the granted folder. */
  granted(path: string): string {
    if (!this.globalStore) throw new Conflict("It writes to the global store, which has not been granted");
    const { folder } = this.globalStore;
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new Conflict(`The global store ${folder} is not a folder`);
    return new Boundary(realpathSync(folder), []).note(path.slice(SECOND_ROOT.length));
  }

  /** The file for a note's path. Throws a `Conflict` where no proposal may write. */
  note(path: string): string {
    if (path === WORKFLOW_PATH && this.resolve(path) === join(this.root, path)) return join(this.root, path);
    if (path.startsWith(SECOND_ROOT)) {
      const file = this.granted(path);
      if (!this.globalStore?.paths.includes(path)) throw new Conflict(`${path} is not one of the global store's files`);
      return file;
    }
    if (!isMarkdown(path)) throw new Conflict(`${path} is not a Markdown file`);
    const { instructions, memoryFolder } = this.project ?? {};
    if (instructions && path.startsWith(MEMORY_ROOT)) {
      if (!memoryFolder) throw new Conflict("It writes to Claude's memory of this project, which has not been granted");
      return new Boundary(memoryFolder, []).note(path.slice(MEMORY_ROOT.length));
    }
    const file = this.resolve(path);
    if (instructions && !isInstructionFile(relative(this.root, file).replaceAll(sep, "/"), instructions))
      throw new Conflict(`${path} is not one of the files in which this project instructs its agents`);
    const parts = [...path.split("/"), ...relative(this.root, file).split(sep)];
    const hidden = parts.find((part) => part.startsWith(".") && !this.dotFolders.includes(part));
    if (hidden) throw new Conflict(`${path} lies in ${hidden}, which is not the brain's to write`);
    return file;
  }

  /** The file for a path under `.sleep-cycle/`, which may not lead anywhere else. */
  state(path: string): string {
    const file = this.resolve(path);
    if (!isInside(join(this.root, STATE_FOLDER), file)) throw new Conflict(`${path} leads out of ${STATE_FOLDER}`);
    return file;
  }

  /** Runs `write` with the workflow file open to it, if `changes` only ever have the template there. */
  admitting(changes: readonly FileChange[], write: () => void): void {
    const texts = changes.flatMap(({ path, before, after }) => (path === WORKFLOW_PATH ? [before, after] : []));
    this.isWorkflowOpen = texts.length > 0 && texts.every((text) => text === undefined || workflowSource(text));
    try {
      write();
    } finally {
      this.isWorkflowOpen = false;
    }
  }

  /** The file for any write. */
  any(path: string): string {
    if (path === WORKFLOW_PATH && !this.isWorkflowOpen)
      throw new Conflict(`${path} is not a Markdown file, and may only be written from its fixed template`);
    return path.startsWith(`${STATE_FOLDER}/`) ? this.state(path) : this.note(path);
  }

  private resolve(path: string): string {
    const illegal = process.platform === "win32" ? /[\\:\0]/ : /[\\\0]/;
    if (illegal.test(path) || path.split("/").some((part) => part === "" || part === "." || part === "..")) {
      throw new Conflict(`${path} is not a path inside the brain`);
    }
    const real = realPlace(join(this.root, path));
    if (real === undefined) throw new Conflict(`${path} goes through a symbolic link that leads nowhere`);
    if (!isInside(this.root, real)) throw new Conflict(`${path} leads outside the brain, through a symbolic link`);
    return real;
  }
}

/** Where a file is or would be, with links resolved. Nothing where that cannot be told. */
function realPlace(file: string): string | undefined {
  for (let place = file; ; place = dirname(place)) {
    const entry = attempt(() => lstatSync(place, { throwIfNoEntry: false }));
    try {
      if (entry) return join(realpathSync(place), relative(place, file));
    } catch (error) {
      // Another process may just have removed it, as happens to locks and journals.
      if (entry?.isSymbolicLink() || codeOf(error) !== "ENOENT") return undefined;
    }
    if (place === dirname(place)) return undefined;
  }
}
