import { hashOf, stemOf } from "../../base";
import type { Archive, Dividing, Division, Part } from "../notes/entries";
import type { Description, Layout, LayoutDefinition, NoteFacts, Probe, RaisedFlag } from "../notes/layout";
import { type Filing, type GlobalStore, type Insertion, type NewEntry, SECOND_ROOT } from "../notes/memory";
import type { Note } from "../notes/note";
import { isSessionEnd, readEntries, readFacet, readJournal, supersededEntry } from "./ijfw-files";
import { atEnd, explanations, memoryLayout, paragraphs } from "./memory";
import { bareReference, plainLayout } from "./plain";

const SCHEMA = "<!-- ijfw-schema: v1 -->";
const JOURNAL = "memory/project-journal.md";
const KNOWLEDGE = "memory/knowledge.md";
const MARKER = /(?:^|\/)sessions\/session_(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d)\.md$/;
const ARCHIVE = /(^|\/)archive\/journal-\d{4}-\d\d\.md$/;

const global: GlobalStore = {
  facets: Object.entries({
    preferences: "tastes",
    patterns: "reusable solutions",
    stack: "facts about tools",
    "anti-patterns": "prohibitions",
    lessons: "costly discoveries",
  }).map(([name, holds]) => ({ name, holds, path: `${SECOND_ROOT}global/${name}.md` })),
  legacy: [`${SECOND_ROOT}global-knowledge.md`],
  projectFiles: [`ijfw/${KNOWLEDGE}`, `.ijfw/${KNOWLEDGE}`],
  namespaceOf: (folder: string): string => hashOf(folder).slice(0, 12),
  read: readFacet,
};

function insert(text: string, entry: NewEntry): Insertion {
  const opening = (title: string): string => (text === "" ? `${SCHEMA}\n# ${title}\n` : "");
  if (entry.path.startsWith(SECOND_ROOT)) {
    const lines = entry.facts.map(({ text: said, source }) => `[ns:${entry.namespace}] ${said} (Source: ${source})\n`);
    const held = readFacet(text).map((each) => each.text);
    const added = lines.filter((_, index) => !held.includes(entry.facts[index]?.text ?? "")).join("");
    return { at: text.length, text: added && opening(stemOf(entry.path)) + (/(^|\n)$/.test(text) ? "" : "\n") + added };
  }
  const { why, how } = explanations(entry);
  const stored = new Date(`${entry.date}T12:00:00`).toISOString();
  const keys = [`type: ${entry.kind}`, `summary: ${entry.summary}`, `stored: ${stored}`];
  const head = ["---", ...keys, `tags: [${entry.tags.join(", ")}]`, "---"].join("\n");
  const block = `${head}\n${[...entry.facts.map(paragraphs.write), ...why, ...how].join("\n\n")}`;
  return text === "" ? { at: 0, text: `${opening("Knowledge Base")}\n${block}\n` } : atEnd(text, block);
}

/** The folders of the store, with a final `/`. The first is the one that is written; empty where it is the brain. */
function homesOf(probe: Probe): string[] {
  const holdsMemory = (home: string): boolean =>
    probe.list(`${home}memory`).some((name) => name === "project-journal.md" || name === "knowledge.md");
  const isVisible = Number.parseInt(probe.read(".ijfw/.layout-version") ?? "", 10) >= 2;
  if (isVisible || (holdsMemory("ijfw/") && !holdsMemory(".ijfw/"))) return ["ijfw/", ".ijfw/"];
  if (holdsMemory(".ijfw/")) return [".ijfw/"];
  const isOwn = probe.list("memory").includes("project-journal.md") || /[\\/]\.?ijfw$/.test(probe.root);
  return isOwn && holdsMemory("") ? [""] : [];
}

const filing: Filing = {
  kinds: {
    pattern: "a way of working that recurs",
    decision: "a choice that was made",
    observation: "a fact that was found",
    preference: "a taste of the person's",
  },
  advice: "Each entry holds one fact, so a topic names that fact.",
  insert,
};

/** The journal and the knowledge file hold blocks, and so do the archives to which their blocks move. */
function dividing(homes: readonly string[]): Dividing {
  const [home = ""] = homes;
  const journals = homes.map((each) => each + JOURNAL);
  const archived = `${home}sessions/archive/knowledge-archive.md`;
  const oldJournal: Division = { form: "block", read: readJournal, appendOnly: true };
  const oldKnowledge: Division = { form: "block", read: readEntries };
  const journal: Division = {
    ...oldJournal,
    archiveOf({ date = "" }: Part): Archive {
      const name = `journal-${date.slice(0, 7)}`;
      return { path: `${home}sessions/archive/${name}.md`, opening: `# ${name}\n`, gap: "\n" };
    },
  };
  const knowledge: Division = {
    ...oldKnowledge,
    archiveOf: (): Archive => ({ path: archived, opening: "# Archived knowledge\n", gap: "\n\n" }),
    superseded: supersededEntry,
  };
  return {
    divisionOf(path: string): Division | undefined {
      if (journals.includes(path)) return journal;
      if (path === home + KNOWLEDGE) return knowledge;
      return path === archived ? oldKnowledge : ARCHIVE.test(path) ? oldJournal : undefined;
    },
    originsOf: (path: string): string[] =>
      path === archived ? [home + KNOWLEDGE] : ARCHIVE.test(path) ? journals : [],
  };
}

/** A hook marks the end of a session with a line in the journal, and with a file that is named for the time. */
function sessionEnds({ path, text }: Note): number[] {
  if (path.endsWith(JOURNAL) || ARCHIVE.test(path))
    return readJournal(text).flatMap((entry) => (isSessionEnd(entry) && entry.time) || []);
  const [, day, ...time] = MARKER.exec(path) ?? [];
  return [Date.parse(`${day}T${time.join(":")}`)].filter(Boolean);
}

function raisedFlag(homes: readonly string[], probe: Probe): RaisedFlag | undefined {
  const file = homes
    .map((home) => `${home}.startup-flags`)
    .find((each) => /^\uFEFF?\s*IJFW_NEEDS_CONSOLIDATE=1\s*$/m.test(probe.read(each) ?? ""));
  if (!file) return undefined;
  const latest = homes.flatMap((home) => [
    probe
      .list(`${home}sessions`)
      .filter((name) => name.endsWith(".md"))
      .sort()
      .at(-1),
    readJournal(probe.read(home + JOURNAL) ?? "").findLast(isSessionEnd)?.text,
  ]);
  return { file, occasion: latest.join("\n") };
}

/** IJFW's project store. The brain may be the project, of which only the store is read, or the store's own folder. */
export const ijfw: LayoutDefinition = {
  name: "ijfw",
  watchedFiles: [".ijfw/.layout-version"],
  detect: (probe: Probe): boolean => homesOf(probe).length > 0,

  open(probe: Probe): Partial<Layout> {
    const found = homesOf(probe);
    const homes = found.length > 0 ? found : [probe.list("").includes("memory") ? "" : ".ijfw/"];

    const knowledge = homes[0] + KNOWLEDGE;
    return {
      ...memoryLayout,
      ...dividing(homes),
      filing,
      global,
      workingMemory: [`${homes[0]}memory/handoff.md`],
      project: homes[0] === "" ? ".." : ".",
      sessionEnds,
      raisedFlag: (now: Probe): RaisedFlag | undefined => raisedFlag(homes, now),
      dotFolders: [".ijfw"],
      ignored: homes[0] === "" ? [] : ["/*/", "/*.md", ...homes.map((home) => `!/${home}`)],
      readsGitIgnored: true,

      // A block's keys are not the file's, even where it stands first.
      readHeader: (): ReturnType<Layout["readHeader"]> => plainLayout.readHeader(""),
      describe({ path }: NoteFacts): Description {
        if (path === knowledge) return { type: "knowledge", implied: ["project-journal"] };
        return { type: homes.some((home) => path === home + JOURNAL) ? "daily" : "index" };
      },
      link: bareReference,
      knowledgePath: (): string => knowledge,
      blankNote: (): string => `${SCHEMA}\n# Knowledge Base\n`,
    };
  },
};
