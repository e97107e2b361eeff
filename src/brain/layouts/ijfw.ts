import { createHash } from "node:crypto";
import { stemOf } from "../../base/names";
import type { Description, Layout, LayoutDefinition, NoteFacts, Probe } from "../notes/layout";
import { type GlobalStore, type Insertion, type NewEntry, SECOND_ROOT, type Store } from "../notes/store";
import { atEnd, explanations, paragraphs } from "./cited";
import { readEntries, readFacet, readJournal, supersededEntry } from "./ijfw-files";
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
  namespaceOf: (folder: string): string => createHash("sha256").update(folder).digest("hex").slice(0, 12),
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
  const block = `${head}\n${[...entry.facts.map(paragraphs.write), why, how].join("\n\n")}`;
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

function storeAt(homes: readonly string[]): Store {
  const [home = ""] = homes;
  return {
    kinds: {
      pattern: "a way of working that recurs",
      decision: "a choice that was made",
      observation: "a fact that was found",
      preference: "a taste of the person's",
    },
    filing: "Each entry holds one fact, so a topic names that fact.",
    insert,
    entries: {
      path: home + KNOWLEDGE,
      archive: `${home}sessions/archive/knowledge-archive.md`,
      read: readEntries,
      superseded: supersededEntry,
    },
    journal: {
      paths: homes.map((each) => each + JOURNAL),
      read: readJournal,
      archiveFor: (day: string): string => `${home}sessions/archive/journal-${day.slice(0, 7)}.md`,
      isArchive: (path: string): boolean => ARCHIVE.test(path),
      markerTime(path: string): number | undefined {
        const [, day, ...time] = MARKER.exec(path) ?? [];
        return Date.parse(`${day}T${time.join(":")}`) || undefined;
      },
    },
    workingMemory: [`${home}memory/handoff.md`],
    project: home === "" ? ".." : ".",
    global,
    raisedFlag(probe: Probe): ReturnType<NonNullable<Store["raisedFlag"]>> {
      const file = homes
        .map((each) => `${each}.startup-flags`)
        .find((each) => /^\uFEFF?\s*IJFW_NEEDS_CONSOLIDATE=1\s*$/m.test(probe.read(each) ?? ""));
      if (!file) return undefined;
      const latest = homes.flatMap((each) => [
        probe
          .list(`${each}sessions`)
          .filter((name) => name.endsWith(".md"))
          .sort()
          .at(-1),
        readJournal(probe.read(each + JOURNAL) ?? "").findLast(({ role }) => role === "session-end")?.whole,
      ]);
      return { file, occasion: latest.join("\n") };
    },
  };
}

/** IJFW's project store. The brain may be the project, of which only the store is read, or the store's own folder. */
export const ijfw: LayoutDefinition = {
  name: "ijfw",
  watchedFiles: [".ijfw/.layout-version"],
  detect: (probe: Probe): boolean => homesOf(probe).length > 0,

  open(probe: Probe): Layout {
    const found = homesOf(probe);
    const homes = found.length > 0 ? found : [probe.list("").includes("memory") ? "" : ".ijfw/"];
    const store = storeAt(homes);
    const knowledge = homes[0] + KNOWLEDGE;
    return {
      ...plainLayout,
      name: "ijfw",
      store,
      dotFolders: [".ijfw"],
      ignored: homes[0] === "" ? [] : ["/*/", "/*.md", ...homes.map((home) => `!/${home}`)],
      readsGitIgnored: true,
      observations: paragraphs,
      // A block's keys are not the file's, even where it stands first.
      readHeader: (): ReturnType<Layout["readHeader"]> => plainLayout.readHeader(""),
      describe({ path }: NoteFacts): Description {
        if (path === knowledge) return { type: "knowledge", implied: ["project-journal"] };
        return { type: store.journal?.paths.includes(path) ? "daily" : "index" };
      },
      link: bareReference,
      knowledgePath: (): string => knowledge,
      blankNote: (): string => `${SCHEMA}\n# Knowledge Base\n`,
    };
  },
};
