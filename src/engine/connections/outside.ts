/**
 * `connections/` reads what lies outside the brain: transcripts, git history, other memories, mail and embeddings.
 * Apart from the brain's own repository and project, it reaches only what the user has configured.
 */

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { attempt, isMarkdown, once, Refusal, readNoteFile } from "../../base";
import { plainLayout } from "../../brain/layouts/plain";
import type { GlobalStore } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { type Commit, gitCommits, gitRemovals, gitRemovedLines } from "../../git/history";
import { Repository } from "../../git/repository";
import { installedModel } from "../../model/meaning/local-model";
import { knowledgeHome } from "../../phases/knowledge/topics";
import type { Correspondence, Enquiry, GlobalKnowledge, ListedRepository, Outside } from "../../phases/shared/outside";
import type { Elsewhere } from "../../review/known";
import { readConversation } from "../../transcripts/read";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { cycleVectors } from "../meaning/meaning";
import { taskVectors } from "../meaning/task-vectors";
import type { OpenBrain } from "../open/open-brain";
import { sessionsOf } from "./sessions";

const COMMITS_READ = 5000;

/** What lies outside the brain, each part fetched at most once per cycle. */
export function outsideOf(open: OpenBrain, signal: AbortSignal = new AbortController().signal): Outside {
  const { root, options, state } = open;
  const { connections = {} } = options;
  const { repositories = [], mcpServers = [], embeddings, ci = false } = connections;
  return {
    ...otherMemories(open),
    transcripts: once(() => sessionsOf(open)),
    async conversation(transcript: TranscriptFile): Promise<Conversation> {
      const said = await readConversation(transcript, signal);
      // A resumed or forked session repeats the turns of a forgotten one under an id of its own.
      return { ...said, turns: said.turns.filter(({ key }) => !open.forgotten.hasTurn(key)) };
    },
    commits: once(() => gitCommits(root, COMMITS_READ)),
    removedLines: (path: string): string => gitRemovedLines(root, path),
    repositories: (): ListedRepository[] =>
      repositories.map((folder) => ({ name: basename(folder), commits: gitCommits(folder, COMMITS_READ) })),
    async correspondence(enquiries: readonly Enquiry[]): Promise<Correspondence> {
      if (ci || mcpServers.length === 0 || enquiries.length === 0) return { items: [], unreachable: [] };
      const { searchServers } = await import("./mail");
      return searchServers(connections, enquiries, signal);
    },
    embed: embeddings && ((notes): Promise<Map<string, Float32Array>> => taskVectors(notes, embeddings, state, signal)),
    async meanings(use, texts, dryRun): Promise<Float32Array[] | undefined> {
      const model = installedModel(options.meaning);
      return model && cycleVectors(model, state, [use, texts], { dryRun, signal });
    },
    ranInBrain: ({ project }): boolean => project === basename(root),
    ci,
  };
}

/** What other memories hold, and which commit removed a file from the project. */
function otherMemories(
  open: OpenBrain,
): Pick<Outside, keyof Elsewhere | "globalStore" | "removal" | "projectFiles" | "projectText"> {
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
    projectFiles: once(() => new Repository(project).ask(["ls-files", "-z"])?.split("\0").filter(Boolean) ?? []),
    projectText: (path: string): string => attempt(() => readFileSync(join(project, path), "utf8")) ?? "",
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
