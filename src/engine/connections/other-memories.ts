/** What other memories hold, and which files a project has lost. Each folder is the user's choice or the layout's project. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { once } from "../../base/grouping";
import { isMarkdown } from "../../base/names";
import { Refusal } from "../../base/refusal";
import { readNoteFile } from "../../base/text";
import { plainLayout } from "../../brain/layouts/plain";
import type { GlobalStore } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { type Commit, gitRemovals } from "../../git/history";
import { knowledgeHome } from "../../phases/knowledge/topics";
import type { GlobalKnowledge, Outside } from "../../phases/shared/outside";
import type { Elsewhere } from "../../review/known";
import type { OpenBrain } from "../open/open-brain";

export function otherMemories(open: OpenBrain): Pick<Outside, keyof Elsewhere | "globalStore" | "removal"> {
  const { repositories = [], mirror, globalStore } = open.options.connections ?? {};
  const { layout } = open;
  const project = resolve(open.root, layout.project ?? ".");
  const removals = new Map<string, ReadonlyMap<string, Commit>>();
  const globalKnowledge = once(() => (layout.global && globalStore ? readGlobal(layout.global) : undefined));

  function readGlobal(global: GlobalStore): GlobalKnowledge {
    const textOf = (file: string): string => readNoteFile(file)?.text ?? "";
    const division = layout.divisionOf(knowledgeHome(layout));
    return {
      namespace: global.namespaceOf(project),
      lines: [...global.facets.map(({ path }) => path), ...global.legacy].flatMap((path) =>
        global.read(textOf(open.state.boundary.granted(path))),
      ),
      projects: repositories.filter(existsSync).flatMap((folder) => {
        const namespace = global.namespaceOf(realpathSync(folder));
        return global.projectFiles
          .flatMap((file) => division?.read(textOf(join(folder, file))) ?? [])
          .flatMap(({ title, standing }) => (standing === "holds" ? [{ namespace, text: title }] : []));
      }),
    };
  }

  return {
    globalStore: globalKnowledge,
    globalLines(): string[] {
      const { lines = [], namespace: own } = globalKnowledge() ?? {};
      return lines.filter(({ namespace = own }) => namespace === own).map(({ text }) => text);
    },
    mirror: once(() => (mirror && layout.filing ? notesIn(mirror) : [])),
    removal(file: string): Commit | undefined {
      const folders = layout.project ? [project, ...repositories] : repositories;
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
