import { statSync } from "node:fs";
import { join } from "node:path";
import { Folder, type GitDates } from "../../brain/folder";
import { OpenBrain } from "../open/open-brain";
import type { EngineOptions } from "../types/engine";

/**
 * Gives the brain as it is on disk now, for a host that nobody tells of edits. It compares each file's size and
 * times, and reads again only what differs: unlike a watcher, that cannot lag behind an edit.
 */
export function liveBrain(options: EngineOptions): () => OpenBrain {
  let last: { readonly open: OpenBrain; readonly rules: string; readonly stamps: Map<string, string> } | undefined;
  return (): OpenBrain => {
    const fresh = new OpenBrain(options);
    const rules = JSON.stringify([fresh.settings, fresh.layout]);
    const stamps = stampsOf(fresh);
    let open = fresh;
    if (last?.rules === rules) {
      const before = last.stamps;
      const changed = [...new Set([...before.keys(), ...stamps.keys()])].filter(
        (path) => before.get(path) !== stamps.get(path),
      );
      last.open.reload(changed);
      const { notes } = last.open.brain;
      // The two disagree where a `.gitignore` has changed.
      if (changed.every((path) => notes.has(path) === stamps.has(path))) open = last.open;
    }
    last = { open, rules, stamps };
    return open;
  };
}

function stampsOf({ root, layout, settings }: OpenBrain): Map<string, string> {
  const paths = new Folder(root, layout, settings.exclude, (): GitDates => new Map()).list();
  return new Map(
    paths.map((path) => {
      const file = statSync(join(root, path), { throwIfNoEntry: false });
      return [path, `${file?.ino} ${file?.size} ${file?.mtimeMs} ${file?.ctimeMs}`];
    }),
  );
}
