/**
 * What the owner has set apart in a note tool's own settings. These hold whichever layout reads the folder, since one
 * folder is often opened in two tools.
 */
import { attempt, fold, Refusal } from "../../base";
import { type Fields, listOf, loadYaml, textOf } from "../../markdown";
import type { PathRule, Probe, ToolRules } from "../notes/layout";

const OBSIDIAN = ".obsidian/app.json";
const LOGSEQ = "logseq/config.edn";
const DENDRON = ["dendron.yml", ".dendronrc.yml"];

export const TOOL_RULE_FILES: readonly string[] = [OBSIDIAN, LOGSEQ, ...DENDRON];

export function toolRulesOf(probe: Probe): ToolRules {
  const vaults = dendronVaults(probe);
  const privateVaults = vaults
    .filter(({ isPrivate }) => isPrivate)
    .map(({ folder }): PathRule => ({ name: `vault ${folder}`, matches: (path) => vaultAt(vaults, path) === folder }));
  // Obsidian still follows links to its excluded files, while Logseq does not read hidden ones at all.
  return { private: [...obsidianFilters(probe), ...privateVaults], unread: logseqHidden(probe) };
}

/** Each is the start of a path, or a regular expression between slashes. Case does not matter. */
function obsidianFilters(probe: Probe): PathRule[] {
  const text = probe.read(OBSIDIAN);
  if (!text?.includes("userIgnoreFilters")) return [];
  const filters = readable(OBSIDIAN, () => (JSON.parse(text.trim()) as Fields).userIgnoreFilters ?? []);
  return [filters].flat().flatMap((written) => {
    const filter = textOf(written);
    if (!filter) return [];
    const pattern = /^\/.+\/$/.test(filter) ? attempt(() => new RegExp(filter.slice(1, -1), "i")) : undefined;
    return pattern ? { name: filter, matches: (path: string) => pattern.test(path.normalize()) } : startingWith(filter);
  });
}

function logseqHidden(probe: Probe): PathRule[] {
  const tokens = probe.read(LOGSEQ)?.match(/"(?:[^"\\]|\\.)*"|;.*|:hidden(?![\w/?-])|[\]})]/g) ?? [];
  let isInList = false;
  return tokens.flatMap((token) => {
    if (token.startsWith('"')) return isInList && token.length > 2 ? startingWith(token.slice(1, -1)) : [];
    if (!token.startsWith(";")) isInList = token === ":hidden";
    return [];
  });
}

function startingWith(name: string): PathRule {
  const start = fold(name.replace(/^\.?\//, ""));
  return { name, matches: (path) => fold(path).startsWith(start) };
}

export interface Vault {
  /** Empty, or ending in `/`. */
  readonly folder: string;
  readonly isPrivate: boolean;
}

/** In the order of Dendron's settings. */
export function dendronVaults(probe: Probe): Vault[] {
  return DENDRON.flatMap((file) => {
    const text = probe.read(file) ?? "";
    const [only, ...others] = Array.from(text.matchAll(/fsPath: *["']?([^\r\n"'#,}]+)/g), ([, path = ""]) =>
      path.trim(),
    );
    // One ordinary vault needs no parser.
    if (others.length === 0 && !text.includes("visibility"))
      return only ? { folder: asFolder(only), isPrivate: false } : [];
    const settings = readable(file, () => loadYaml(text)) as Fields & { readonly workspace?: Fields };
    const vaults = [settings.workspace?.vaults ?? settings.vaults ?? []].flat() as (Fields | null)[];
    return vaults.map((vault) => ({
      folder: asFolder([...listOf(vault?.workspace), textOf(vault?.fsPath) ?? "."].join("/")),
      isPrivate: textOf(vault?.visibility) === "private",
    }));
  });
}

/** The folder of the innermost vault that holds a path. */
export function vaultAt(vaults: readonly Vault[], path: string): string | undefined {
  const holding = vaults.map(({ folder }) => folder).filter((folder) => path.startsWith(folder));
  return holding.sort((a, b) => b.length - a.length)[0];
}

function asFolder(path: string): string {
  const names = path.split(/[\\/]/).filter((name) => name !== "" && name !== ".");
  return names.map((name) => `${name}/`).join("");
}

/** Passing over a damaged file would send out the notes that it sets apart. */
function readable<Value>(file: string, parse: () => Value): NonNullable<Value> {
  const value = attempt(parse);
  if (value === undefined || value === null)
    throw new Refusal(`${file} cannot be read, so it is not known which notes it sets apart. Repair it first.`);
  return value;
}
