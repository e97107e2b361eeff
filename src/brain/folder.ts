import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import {
  attempt,
  codeOf,
  fold,
  folderOf,
  isMarkdown,
  localDay,
  messageOf,
  once,
  type RoughDay,
  roughly,
} from "../base";
import { withoutLineNumber } from "../markdown";
import type { Committed, Edge, Surroundings } from "./brain";
import { ANY_NOTE, type Exclusions } from "./exclusions";
import { Forgotten } from "./forgotten";
import { isOtherStore } from "./layouts";
import { placeOf } from "./notes/instruction-places";
import type { Layout } from "./notes/layout";
import { MEMORY_ROOT } from "./notes/memory";
import type { Problem } from "./notes/note";
import { epicNamesOf } from "./notes/stated-work";
import { UnreadFiles } from "./unread-files";

/** The first and last commit of each path. */
type GitDates = Pick<ReadonlyMap<string, Committed>, "get">;

const [SAMPLED_NOTES, SAMPLED_FOLDERS] = [8, 40];

export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path !== ".." && !path.startsWith(`..${sep}`) && !isAbsolute(path);
}

/** The brain's folder on disk: which of its files are notes, and what else is there. */
export class Folder implements Surroundings {
  readonly unread: UnreadFiles;
  readonly attachments = new Set<string>();
  /** The topmost folders that the owner has excluded, as far as listing has met them. */
  readonly excludedFolders = new Set<string>();
  forgotten = new Forgotten([]);
  private readonly problemsByPath = new Map<string, string>();
  private readonly attachmentNames = new Set<string>();
  /** An epic that is only a folder has no note for a parent to resolve to. */
  private readonly epics = new Set<string>();
  private readonly toolsOwn: Ignore | undefined;
  private history: GitDates | undefined;

  /** `root` has its symlinks resolved. `gitDates` is called at most once, and only if a note needs it. */
  constructor(
    readonly root: string,
    private readonly layout: Layout,
    private readonly exclusions: Exclusions,
    private readonly gitDates: () => GitDates,
    /** The folder for paths that start with `MEMORY_ROOT`, with its symlinks resolved. */
    private readonly memory?: string,
  ) {
    this.unread = new UnreadFiles(
      root,
      layout.labelFirst,
      (path) => this.admits(path) && !this.forgotten.hidden.has(path),
    );
    this.toolsOwn = layout.ignored.length > 0 ? ignore().add(layout.ignored) : undefined;
  }

  /** Where a file or a folder is on disk. */
  fileOf(path: string): string {
    const isMemory = this.memory !== undefined && `${path}/`.startsWith(MEMORY_ROOT);
    return isMemory ? `${this.memory}/${path.slice(MEMORY_ROOT.length)}` : `${this.root}/${path}`;
  }

  get problems(): Problem[] {
    return Array.from(this.problemsByPath, ([path, message]) => ({ path, message }));
  }

  /** The notes in a folder (empty, or ending in `/`) and below it, in order. */
  list(folder = "", found: string[] = []): string[] {
    let entries: Dirent[];
    try {
      entries = readdirSync(this.fileOf(folder), { withFileTypes: true });
    } catch (error) {
      if (codeOf(error) !== "ENOENT") this.problemsByPath.set(folder || ".", `Folder not read: ${messageOf(error)}`);
      return found;
    }
    for (const name of epicNamesOf(folder)) this.epics.add(fold(name));
    const isIgnored = this.ignoredIn(folder);
    if (folder === "" && this.memory && !entries.some(({ name }) => `${name}/` === MEMORY_ROOT))
      this.list(MEMORY_ROOT, found);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = folder + entry.name;
      if (this.isHidden(entry.name)) continue;
      if (entry.name.includes("\uFFFD") && !existsSync(this.fileOf(path))) {
        if ((entry.isDirectory() || isMarkdown(path)) && !isIgnored(path))
          this.problemsByPath.set(path, "Not read: its name is not UTF-8");
      } else if (entry.isDirectory()) {
        if (!isIgnored(`${path}/`)) this.list(`${path}/`, found);
        else this.noteExcluded(folder, `${path}/`);
      } else if (entry.isSymbolicLink()) {
        if (!isIgnored(path)) this.checkSymlink(path);
      } else if (!isMarkdown(entry.name)) {
        this.attachments.add(path);
        this.attachmentNames.add(fold(entry.name));
      } else if (entry.isFile()) {
        if (!isIgnored(path)) found.push(path);
        else this.noteExcluded(folder, path);
      }
    }
    return found;
  }

  /** A rule such as `diary/*` excludes each entry of a folder, and so the folder. */
  private noteExcluded(folder: string, entry: string): void {
    if (this.excludedFolders.has(folder) || this.isNoNote(entry)) return;
    if (folder !== "" && this.exclusions.excludes(folder + ANY_NOTE)) this.excludedFolders.add(folder);
    else if (entry.endsWith("/")) this.excludedFolders.add(entry);
  }

  /** A few of the notes in an excluded folder. It looks into only a few subfolders, however many there are. */
  sampleExcluded(top: string): string[] {
    const [folders, found]: [string[], string[]] = [[top], []];
    for (const folder of folders)
      for (const entry of attempt(() => readdirSync(this.fileOf(folder), { withFileTypes: true })) ?? []) {
        const path = folder + entry.name;
        if (this.isHidden(entry.name)) continue;
        if (entry.isDirectory() && folders.length < SAMPLED_FOLDERS) folders.push(`${path}/`);
        if (entry.isFile() && isMarkdown(path) && this.exclusions.excludes(path)) found.push(path);
        if (found.length === SAMPLED_NOTES) return found;
      }
    return found;
  }

  /** The notes that the owner has excluded, in a folder and below it. */
  listExcluded(folder = "", isAllExcluded = false): string[] {
    const isExcluded = isAllExcluded ? (): boolean => true : this.exclusions.excludedIn(folder);
    const entries = attempt(() => readdirSync(this.fileOf(folder), { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (this.isHidden(entry.name) || this.isNoNote(path)) return [];
      if (entry.isDirectory()) return this.listExcluded(path, isExcluded(path));
      return entry.isFile() && isMarkdown(path) && isExcluded(path) ? path : [];
    });
  }

  /** Whether a file or folder at this path would be read. */
  admits(path: string): boolean {
    const parts = path.split("/");
    if (parts.some((part) => this.isHidden(part))) return false;
    let folder = "";
    return parts.every((part, index) => {
      const isIgnored = this.ignoredIn(folder);
      folder += index < parts.length - 1 ? `${part}/` : part;
      return !isIgnored(folder);
    });
  }

  committed(path: string): Committed | undefined {
    this.history ??= this.gitDates();
    return this.history.get(path);
  }

  touched(path: string): RoughDay {
    return roughly(localDay(statSync(this.fileOf(path), { throwIfNoEntry: false })?.mtime ?? new Date()));
  }

  /** Whether a link that names no note leads to an attachment, to an epic's folder, to another file that exists, or to a note that the owner keeps apart. */
  leadsSomewhere({ from, reference }: Edge): boolean {
    const target = withoutLineNumber(reference.target);
    if (this.attachmentNames.has(fold(posix.basename(target))) || this.layout.directives?.test(target)) return true;
    if (this.forgotten.isLinkedBy(target)) return true;
    if (reference.role !== "link" && this.epics.has(fold(posix.basename(target)))) return true;
    // A file whose name opens with a dot, as ".NET" does, is hidden from the brain, and is there all the same.
    const isHidden = (folder: string): boolean => this.has(`${folder}${target}.md`);
    if (/^\.[^./]/.test(target) && ["", "pages/", folderOf(from)].some(isHidden)) return true;
    if (!reference.isPath && !/\/.*\.\w+$/.test(target)) return false;
    const path = posix.join(target.startsWith("/") ? "." : folderOf(from), target);
    if (this.has(path) || this.isKeptApart(path)) return true;
    // People and agents also write a file's address from the top of its repository, or in full.
    const top = this.repositoryTop();
    const files = isInside(top, target) && isAbsolute(target) ? [target] : [join(top, target), join(this.root, target)];
    return !target.startsWith("../") && files.some((file) => this.has(relative(this.root, file)));
  }

  /** A note that is ignored, excluded, private or forgotten is often missing from a clone, and is not therefore gone. */
  private isKeptApart(path: string): boolean {
    if (!isMarkdown(path) || path.startsWith("../") || path.includes("\0")) return false;
    return this.forgotten.hasName(path) || this.exclusions.setsApart(path);
  }

  /** The top of the repository that the brain lies in. Without one, the folder of its project, or else its own. */
  private readonly repositoryTop = once((): string => {
    for (let top = this.root; top !== dirname(top); top = dirname(top)) if (existsSync(join(top, ".git"))) return top;
    return join(this.root, this.layout.project ?? "");
  });

  has(path: string): boolean {
    return !path.includes("\0") && existsSync(this.fileOf(path));
  }

  areCopies(paths: readonly string[]): boolean {
    const files = paths.map((path) => this.fileOf(path));
    const [first = "", ...others] = files;
    const isCopy = (file: string): boolean =>
      statSync(file).size === statSync(first).size && readFileSync(file).equals(readFileSync(first));
    return attempt(() => others.every(isCopy)) ?? false;
  }

  storeFinder(): (path: string) => string | undefined {
    const stores = new Map<string, string | undefined>([["", undefined]]);
    const storeOf = (path: string): string | undefined => {
      const folder = folderOf(path);
      if (!stores.has(folder)) {
        const above = storeOf(folder.slice(0, -1));
        stores.set(folder, above ?? (isOtherStore(this.fileOf(folder), this.layout) ? folder : undefined));
      }
      return stores.get(folder);
    };
    return storeOf;
  }

  /** Whether the layout has no notes in this file or folder. That is not the owner's doing, and makes nothing private. */
  private isNoNote(path: string): boolean {
    const { instructions } = this.layout;
    if (!instructions) return this.toolsOwn?.ignores(path) ?? false;
    if (path.startsWith(MEMORY_ROOT)) return false;
    const reached = [...instructions.links.values(), ...instructions.imported];
    if (reached.some((file) => file.startsWith(path))) return false;
    if (!path.endsWith("/")) return placeOf(path) === undefined;
    // People keep their own rules and skills out of git, and agents load them all the same.
    const isAgents = this.layout.dotFolders.includes(path.slice(0, path.indexOf("/")));
    const isOthers = this.has(`${path}.git`) || (!isAgents && this.exclusions.isGitIgnored(path));
    return isOthers || (this.toolsOwn?.ignores(path) ?? false);
  }

  private isHidden(name: string): boolean {
    return name === "node_modules" || (name.startsWith(".") && !this.layout.dotFolders.includes(name));
  }

  /** A test for the paths of a folder's own entries. */
  private ignoredIn(folder: string): (path: string) => boolean {
    const isExcluded = this.exclusions.excludedIn(folder);
    return (path: string): boolean => this.isNoNote(path) || isExcluded(path);
  }

  /** Symbolic links are never followed. A target inside the brain is read under its own name, and any other is reported. */
  private checkSymlink(path: string): void {
    try {
      const real = realpathSync(this.fileOf(path));
      const holdsNotes = isMarkdown(path) || statSync(real).isDirectory();
      if (holdsNotes && !isInside(this.root, real) && !isInside(this.memory ?? this.root, real))
        this.problemsByPath.set(path, "Not read: it links to a place outside the brain");
    } catch (error) {
      if (!isMarkdown(path) && posix.extname(path) !== "") return;
      this.problemsByPath.set(
        path,
        `Not read: it is a symbolic link that ${codeOf(error) === "ELOOP" ? "loops" : "leads nowhere"}`,
      );
    }
  }
}
