import { legalStem, slug, stemOf } from "../../base";
import { firstText, yamlHeader } from "../../markdown";
import type { Description, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import type { Filing, Insertion, NewEntry, NoteIndex } from "../notes/memory";
import { atEnd, explanations, memoryLayout, paragraphs } from "./memory";
import { wikilink } from "./plain";

const INDEX = "MEMORY.md";
const OVERFLOW = "MEMORY-more.md";
const ARCHIVE = "MEMORY-archive.md";
const HUB = "MEMORY-hub-";
const TYPED = /^\uFEFF?---\r?\n(?:.*\r?\n){0,20}? *type: *["']?(user|feedback|project|reference)\b/;
/** The files that a repository has by convention. They are no memories, unless their frontmatter names them as one. */
const ABOUT_THE_FOLDER = /^(?:readme(?:\.[\w-]+)?|changelog|licen[cs]e|contributing|code_of_conduct|claude|agents)$/i;
/** A name in capitals, such as LAST_SESSION or TODO, is that of a file which is rewritten as the work goes on. */
const RUNNING_FILE = /^(?:[A-Z]+(?:_[A-Z]+)+|TODO|STATUS|HANDOFF)$/;
/** Files that detection opens, at most. */
const SAMPLE = 5;

function header(path: string, description: string, type: string): string {
  return yamlHeader({ name: stemOf(path), description, metadata: { type } });
}

function insert(text: string, entry: NewEntry): Insertion {
  const { why, how } = explanations(entry);
  const needsBoth = entry.explained || (text === "" && (entry.kind === "feedback" || entry.kind === "project"));
  const added = [
    ...entry.facts.map(paragraphs.write),
    ...(needsBoth || typeof entry.why !== "string" ? why : []),
    ...(needsBoth || typeof entry.how !== "string" ? how : []),
  ].join("\n\n");
  if (text === "") return { at: 0, text: `${header(entry.path, entry.summary, entry.kind)}\n${added}\n` };
  // A Why and a How to apply stay next to the statement that they explain.
  return atEnd(text, added);
}

const filing: Filing = {
  kinds: {
    project: "ongoing work, its goals and constraints",
    user: "who the person is, and what they know",
    feedback: "how the person wants the work done",
    reference: "where to find something outside the repository",
  },
  advice: "Each memory holds one fact, so a topic names that fact.",
  insert,
};

/** The conventions of a store that lies in `folder`, which ends in `/`, or is empty where the store is the brain. */
export function claudeMemoryIn(folder: string): Partial<Layout> & Pick<Layout, "describe" | "knowledgePath"> {
  const index: NoteIndex = {
    path: folder + INDEX,
    overflow: folder + OVERFLOW,
    archive: folder + ARCHIVE,
    hubFor: (subject: string): string => `${folder}${HUB}${legalStem(slug(subject))}.md`,
    lines: 200,
    bytes: 25_000,
  };
  /** Whether a file holds lines that have moved out of the index. */
  const extendsIndex = (path: string): boolean =>
    path === index.overflow || path === index.archive || path.startsWith(folder + HUB);

  function describe({ path, fields }: NoteFacts): Description {
    if (path === index.path || extendsIndex(path)) return { type: "index" };
    // An agent finds its skills by itself, so they need no line in the index.
    if (/(?:^|\/)skills\/|(?:^|\/)SKILL\.md$/.test(path)) return { type: "index" };
    const name = firstText(fields, "name");
    if (!name && [ABOUT_THE_FOLDER, RUNNING_FILE].some((each) => each.test(stemOf(path)))) return { type: "index" };
    return { type: "knowledge", title: name, identifiers: name ? [name] : undefined };
  }

  return {
    ...memoryLayout,
    filing,
    startup: index,
    index,
    originsOf: (path: string): string[] => (extendsIndex(path) ? [index.path] : []),
    describe,
    link: wikilink,
    knowledgePath: ({ title }): string => `${folder}${legalStem(slug(title))}.md`,
    blankNote: ({ path, title }: NewNote): string => header(path, title, "project"),
  };
}

/** Claude Code's auto-memory folder: one fact to a file, and an index. */
export const claudeMemory: LayoutDefinition = {
  name: "claude-memory",

  detect(probe: Probe): boolean {
    if (/[\\/]projects[\\/][^\\/]*-[^\\/]*[\\/]memory$/.test(probe.root)) return true;
    const top = probe.list("").filter((name) => !name.startsWith("."));
    if (top.length === 0) return /[\\/]memory$/.test(probe.root);
    const memories = top.filter((name) => name.endsWith(".md") && name !== INDEX);
    const typed = memories
      .slice(0, SAMPLE)
      .map((name) => probe.read(name) ?? "")
      .filter((text) => TYPED.test(text) && /^name: /m.test(text) && /^description: /m.test(text));
    const isFlat = top.every((name) => name.includes("."));
    return top.includes(INDEX) ? isFlat || typed.length > 0 : isFlat && typed.length > 0;
  },

  open: (): Partial<Layout> => claudeMemoryIn(""),
};
