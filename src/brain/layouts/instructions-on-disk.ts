/** Finds the links and imports by which a project's instruction files lead to other files. */
import { realpathSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { attempt, folderOf, isMarkdown } from "../../base";
import { importsIn } from "../../markdown";
import { COLLECTIONS, type Instructions, placeOf, TOP_FILES } from "../notes/instruction-places";
import type { Probe } from "../notes/layout";

export function instructionsOnDisk(probe: Probe): Omit<Instructions, "budget"> {
  const links = new Map<string, string>();
  const imported = new Set<string>();
  const collected = COLLECTIONS.flatMap((folder) =>
    probe.list(folder).map((name) => `${folder}/${name}${isMarkdown(name) ? "" : "/SKILL.md"}`),
  );
  const reached = new Set([...TOP_FILES, ...collected.filter(placeOf)]);
  for (const path of reached) {
    const real = realPathIn(probe.root, path);
    if (real === undefined || !isMarkdown(real)) continue;
    if (placeOf(path) === undefined) imported.add(real);
    else if (real !== path) links.set(path, real);
    if (placeOf(path)?.kind !== "skill") for (const each of importsOf(real, probe.read(real) ?? "")) reached.add(each);
  }
  for (const folder of COLLECTIONS) {
    const real = realPathIn(probe.root, folder);
    if (real !== undefined && real !== folder) links.set(folder, real);
  }
  return { links, imported };
}

/** The Markdown files inside the project that a file imports, whether they exist or not. */
export function importsOf(path: string, text: string): string[] {
  return importsIn(text)
    .filter((written) => isMarkdown(written) && !/^[~/]/.test(written))
    .map((written) => posix.normalize(folderOf(path) + written))
    .filter((each) => !each.startsWith("../"));
}

/** Nothing for a file that is missing, or that leads out of the project. */
function realPathIn(root: string, path: string): string | undefined {
  const real = attempt(() => relative(root, realpathSync(join(root, path))).replaceAll(sep, "/"));
  return real?.startsWith("../") ? undefined : real;
}
