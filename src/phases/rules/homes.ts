/** Where a rule or a skill has to stand for the agents to load it. */

import { slug } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { type InstructionFile, instructionFiles } from "../../brain/instructions/files";
import { memoryTypeOf } from "../../brain/listings";
import { type Agent, TOP_FILES } from "../../brain/notes/instruction-places";
import type { Note } from "../../brain/notes/note";
import { yamlHeader } from "../../markdown";
import type { Draft, Operation } from "../../review/proposal";
import type { TranscriptFile } from "../../transcripts/transcript";
import type { PhaseContext } from "../shared/phase";

const SHARED_FILE = "AGENTS.md";
/** The agent that writes each format of transcript. Any other is taken to read the shared file, as Codex does. */
const WRITERS: Readonly<Record<string, Agent>> = {
  "claude-code": "Claude Code",
  gemini: "Gemini CLI",
  copilot: "Copilot",
};
/** A file that shows an agent to be in use. */
const OWN_FILES: Readonly<Record<string, Agent>> = {
  [SHARED_FILE]: "Codex",
  "CLAUDE.md": "Claude Code",
  ".claude/CLAUDE.md": "Claude Code",
  "GEMINI.md": "Gemini CLI",
  ".github/copilot-instructions.md": "Copilot",
};
const TITLE_WORDS = 6;

function writerOf({ format }: Pick<TranscriptFile, "format">): Agent {
  return WRITERS[format] ?? "Codex";
}

export class Homes {
  private readonly agents: readonly Agent[];
  private readonly files: readonly InstructionFile[];

  constructor(
    private readonly brain: Snapshot,
    private readonly transcripts: readonly Pick<TranscriptFile, "format" | "id">[],
  ) {
    const links = brain.layout.instructions?.links;
    const shown = Object.entries(OWN_FILES).filter(([path]) => brain.notes.has(links?.get(path) ?? path));
    const used = [...shown.map(([, agent]) => agent), ...transcripts.map(writerOf)];
    this.agents = used.length > 0 ? [...new Set(used)] : ["Codex"];
    this.files = instructionFiles(brain);
  }

  /** Whether the brain has a place that an agent loads. A vault has one only if its owner made one. */
  get exist(): boolean {
    const { instructions, index } = this.brain.layout;
    return Boolean(instructions ?? index) || this.charters().length > 0;
  }

  /** The notes in which a rule may be written already. */
  notes(): Note[] {
    const { layout, notes } = this.brain;
    const own = layout.instructions ? this.files.map(({ note }) => note) : this.charters();
    const memories = layout.filing ? [...notes.values()].filter(({ type }) => type === "knowledge") : [];
    return [...new Set([...own, ...memories])];
  }

  /** Whether a note is one of instructions that hold for the whole project, and that a proposal may change. */
  isGeneral(note: Note): boolean {
    if (!this.brain.layout.instructions) return this.charters().includes(note) || memoryTypeOf(note) === "feedback";
    return this.files.some((file) => file.note === note && file.isWritable && file.always.length > 0);
  }

  /** Whether each agent that had one of these sessions loads one of these notes. */
  reach(notes: readonly Note[], sessions: readonly string[]): boolean {
    const told = this.transcripts.filter(({ id }) => sessions.includes(id)).map(writerOf);
    return notes.length > 0 && told.every((agent) => this.loadsAny(agent, notes));
  }

  private loadsAny(agent: Agent, notes: readonly Note[]): boolean {
    if (!this.brain.layout.instructions) return notes.length > 0;
    // In a project, a note that is no instruction file is one of Claude's memories.
    return notes.some((note) =>
      (this.files.find((file) => file.note === note)?.agents ?? ["Claude Code"]).includes(agent),
    );
  }

  /** Writes a line into as few files as reach every agent in use that loads none of the notes that have it. */
  lineOperations(text: string, having: readonly Note[] = []): Operation[] {
    const { layout } = this.brain;
    if (!layout.instructions && layout.index) return [this.memory(text)];
    const paths = layout.instructions ? this.loadedFiles(having) : this.charters().map(({ path }) => path);
    return paths.map((path) => ({ op: "instruct", path, text }));
  }

  /** Nothing outside a project, where a skill of that name exists, or where there is no name. */
  skillOperations(name: string, description: string, steps: readonly string[]): Operation[] {
    const { layout, notes } = this.brain;
    const folders = this.agents.map((agent) => (agent === "Claude Code" ? ".claude/skills" : ".agents/skills"));
    const paths = [
      ...new Set(folders.map((folder) => `${layout.instructions?.links.get(folder) ?? folder}/${name}/SKILL.md`)),
    ];
    if (!layout.instructions || paths.some((path) => notes.has(path))) return [];
    const list = steps.map((step, at) => `${at + 1}. ${step}\n`).join("");
    return paths.map((path) => ({ op: "create", path, text: `${yamlHeader({ name, description })}\n${list}` }));
  }

  private loadedFiles(having: readonly Note[]): string[] {
    const links = this.brain.layout.instructions?.links;
    // CLAUDE.local.md is one person's, and is not checked in.
    const shared = TOP_FILES.filter((path) => !path.includes(".local.")).map((path) => links?.get(path) ?? path);
    const candidates = shared.flatMap((path) => this.files.find(({ note }) => note.path === path) ?? []);
    const paths = this.agents
      .filter((agent) => !this.loadsAny(agent, having))
      .map((agent) => candidates.find(({ always }) => always.includes(agent))?.note.path ?? this.newFileFor(agent));
    return [...new Set(paths)];
  }

  private newFileFor(agent: Agent): string {
    if (agent === "Gemini CLI") return "GEMINI.md";
    // Beside its local file Claude Code passes over AGENTS.md. A new CLAUDE.md would make it do so for everyone.
    return agent === "Claude Code" && this.brain.notes.has("CLAUDE.local.md")
      ? ".claude/rules/general.md"
      : SHARED_FILE;
  }

  /** Outside a project: the files at the top that agents load. One that imports the other needs no line of its own. */
  private charters(): Note[] {
    const [shared, claude] = [SHARED_FILE, "CLAUDE.md"].map((path) => this.brain.notes.get(path));
    const isCovered = shared !== undefined && (claude?.written.includes(`@${SHARED_FILE}`) ?? false);
    return [shared, isCovered ? undefined : claude].flatMap((note) => note ?? []);
  }

  /** In a memory store with an index, a rule is a memory of its own, and the index gets its line. */
  private memory(text: string): Operation {
    const { layout } = this.brain;
    const title = slug(text).split("-").slice(0, TITLE_WORDS).join(" ");
    const path = layout.knowledgePath({ title, topic: title, wanted: false });
    const entry = { path, title, kind: "feedback", date: "", summary: text, tags: [], explained: true };
    const [why, how] = ["The user has asked for this in several sessions.", "Do it without being asked."];
    const written = layout.filing?.insert("", { ...entry, facts: [], why, how }).text ?? "";
    const start = layout.readHeader(written).bodyStart;
    return { op: "create", path, text: `${written.slice(0, start)}\n${text}\n${written.slice(start)}` };
  }
}

/** The proposal of one fixed line for every agent in use. Nothing where the brain has no place for it. */
export async function lineDraft(
  { text, ...words }: Pick<Draft, "title" | "reason" | "about" | "topic"> & { readonly text: string },
  { brain, outside }: PhaseContext,
): Promise<Draft | undefined> {
  const homes = new Homes(brain, (await outside.transcripts())?.transcripts ?? []);
  return homes.exist ? { kind: "rule", ...words, targets: [], operations: homes.lineOperations(text) } : undefined;
}
