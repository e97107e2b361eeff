import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

export function writeFiles(folder: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Every file outside the cycle's state, with its BOM and line ends. */
export function readFiles(folder: string): Record<string, string> {
  const files: Record<string, string> = {};
  const visit = (parent: string): void => {
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      const file = join(parent, entry.name);
      if (entry.isFile()) files[relative(folder, file).replaceAll(sep, "/")] = readFileSync(file, "utf8");
      else if (entry.name !== ".sleep-cycle") visit(file);
    }
  };
  visit(folder);
  return files;
}

export function changedPaths(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .sort();
}
