import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, isMarkdown, readNoteFile } from "../base";
import { allLinksIn, linksOnCanvas, type Reference } from "../markdown";

/** Folders of installed packages, of programs' own records, and of deleted or earlier versions of notes. */
const NOT_THE_OWNERS =
  /^(?:node_modules|\.(?:git|hg|jj|svn|sleep-cycle|obsidian|venv|cache|trash.*|stversions|history))$/i;

const TOOL_FOLDERS = [".obsidian/", ".vscode/", ".foam/", ".github/"];
const SETTINGS = /\.(?:json|ya?ml|toml|edn|org|base|rst|adoc|mdx|sh)$|(?:^|\/)(?:Makefile|(?:sidebars|config)\.\w+)$/;
/** Lists of recent files, caches and lock files name a file without needing it. */
const NAMES_EVERYTHING = /(?:workspace|recent|cache|metadata|[-.]lock)[^/]*(?:\/data)?\.\w+$/i;
const LARGEST = 200_000;

/**
 * The files in a brain's folder that are no notes, and may link to one: canvases, and Markdown that is ignored or lies
 * in a folder such as `.github`. Only their links are taken from them, so that no change breaks one.
 */
export class UnreadFiles {
  private listed: ReadonlyMap<string, readonly Reference[]> | undefined;
  private readonly parsed = new Map<string, { readonly stamp: string; readonly links: readonly Reference[] }>();

  constructor(
    private readonly root: string,
    private readonly labelFirst: boolean,
    private readonly isNote: (path: string) => boolean,
  ) {}

  /** The links of each such file, by its path. */
  links(): ReadonlyMap<string, readonly Reference[]> {
    this.listed ??= new Map(
      this.list("", (path) => (isMarkdown(path) ? !this.isNote(path) : /\.canvas$/i.test(path))).map((path) => [
        path,
        this.linksOf(path),
      ]),
    );
    return this.listed;
  }

  /** The texts of the files in which a tool may name a note: its settings, menus and pages of other formats. */
  *settings(): Generator<string> {
    const isSmall = (path: string): boolean => (attempt(() => statSync(join(this.root, path)).size) ?? 0) < LARGEST;
    const isSettings = (path: string): boolean => SETTINGS.test(path) && !NAMES_EVERYTHING.test(path) && isSmall(path);
    for (const path of ["", ...TOOL_FOLDERS].flatMap((folder) => this.list(folder, isSettings)))
      yield attempt(() => readFileSync(join(this.root, path), "utf8")) ?? "";
  }

  /** Has the next question look at the disk again. */
  expire(): void {
    this.listed = undefined;
  }

  /** The links in any one file, however large. It is parsed again only once it has changed. */
  linksOf(path: string): readonly Reference[] {
    const file = join(this.root, path);
    const stats = attempt(() => statSync(file));
    const stamp = `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
    const known = this.parsed.get(path);
    if (known?.stamp === stamp) return known.links;
    const text = readNoteFile(file)?.text || (attempt(() => readFileSync(file, "utf8")) ?? "");
    const links = isMarkdown(path) ? allLinksIn(text, this.labelFirst) : linksOnCanvas(text);
    this.parsed.set(path, { stamp, links });
    return links;
  }

  private list(folder: string, isWanted: (path: string) => boolean): string[] {
    const entries = attempt(() => readdirSync(join(this.root, folder), { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) => {
      const path = folder + entry.name;
      if (NOT_THE_OWNERS.test(entry.name)) return [];

      if (entry.isDirectory()) return this.list(`${path}/`, isWanted);
      return entry.isFile() && isWanted(path) ? [path] : [];
    });
  }
}
