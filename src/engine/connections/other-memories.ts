/** What a memory store reads beyond its brain. Each folder is one that the user gave, or the store's own project. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isMarkdown } from "../../base/names";
import { Refusal } from "../../base/refusal";
import { readNoteFile } from "../../base/text";
import { plainLayout } from "../../brain/layouts/plain";
import type { Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { type Commit, gitRemovals } from "../../git/history";
import type { GlobalKnowledge, Outside } from "../../phases/shared/outside";
import type { OpenBrain } from "../open/open-brain";

export function storeOutside(open: OpenBrain): Pick<Outside, "globalStore" | "mirror" | "removal"> {
  const { repositories = [], mirror, globalStore } = open.options.connections ?? {};
  const { store } = open.layout;
  const project = resolve(open.root, store?.project ?? ".");
  const removals = new Map<string, ReadonlyMap<string, Commit>>();
  let shared: GlobalKnowledge | undefined;
  let mirrored: Note[] | undefined;
  return {
    globalStore(): GlobalKnowledge | undefined {
      const { global, entries } = store ?? {};
      if (!global || !globalStore) return undefined;
      shared ??= {
        namespace: global.namespaceOf(project),
        lines: [...global.facets.map(({ path }) => path), ...global.legacy].flatMap((path) =>
          global.read(readNoteFile(open.state.boundary.granted(path))?.text ?? ""),
        ),
        projects: repositories.filter(existsSync).flatMap((folder) => {
          const namespace = global.namespaceOf(realpathSync(folder));
          return global.projectFiles
            .flatMap((file) => entries?.read(readNoteFile(join(folder, file))?.text ?? "") ?? [])
            .flatMap(({ summary, superseded }) => (superseded ? [] : [{ namespace, text: summary }]));
        }),
      };
      return shared;
    },
    mirror(): Note[] {
      mirrored ??= mirror ? notesIn(mirror) : [];
      return mirrored;
    },
    removal(file: string): Commit | undefined {
      const folders = store?.project ? [project, ...repositories] : repositories;
      if (folders.some((folder) => existsSync(join(folder, file)))) return undefined;
      for (const folder of folders) if (!removals.has(folder)) removals.set(folder, gitRemovals(folder));
      return folders.map((folder) => removals.get(folder)?.get(file)).find(Boolean);
    },
  };
}

function notesIn(folder: string): Note[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Refusal(`The mirror ${folder} is not a folder.`);
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && isMarkdown(entry.name))
    .flatMap(({ name }) => {
      const file = readNoteFile(join(folder, name));
      return file ? [parseNote(name, file, plainLayout)] : [];
    })
    .filter(({ type }) => type !== "index");
}
