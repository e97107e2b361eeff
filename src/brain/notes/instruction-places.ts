/** Where each coding agent looks for a project's instructions, rules and skills. */

export const AGENTS = ["Claude Code", "Codex", "Gemini CLI", "Copilot", "Cursor", "OpenCode"] as const;
export type Agent = (typeof AGENTS)[number];

/** `instructions` is a file like AGENTS.md, and `rule` one of a folder of rules. */
export type InstructionKind = "instructions" | "rule" | "skill";

/** What a project's layout has found on disk that its notes cannot tell. */
export interface Instructions {
  /** For each instruction file or folder of them that is a symbolic link within the project, the path that it leads to. */
  readonly links: ReadonlyMap<string, string>;
  /** The files that instruction files import with `@path`. Most are the project's docs, which are never written. */
  readonly imported: ReadonlySet<string>;
  /** The most tokens that an agent should load at the start of a session. */
  readonly budget: number;
}

interface Place {
  /** Its first group is the folder that the file is about, which is empty for the whole project. */
  readonly path: RegExp;
  readonly kind: InstructionKind;
  readonly agents: readonly Agent[];
}

const place = (path: string, kind: InstructionKind, ...agents: Agent[]): Place => ({
  path: new RegExp(String.raw`^((?:[^./][^/]*/)*)${path.replaceAll(".", "\\.")}\.md$`),
  kind,
  agents,
});

const PLACES: readonly Place[] = [
  place("AGENTS", "instructions", "Claude Code", "Codex", "Copilot", "Cursor", "OpenCode"),
  place("AGENTS.override", "instructions", "Codex"),
  place("(?:.claude/)?CLAUDE", "instructions", "Claude Code"),
  place("CLAUDE.local", "instructions", "Claude Code"),
  place("GEMINI", "instructions", "Gemini CLI"),
  place(".github/copilot-instructions", "instructions", "Copilot"),
  place(".claude/rules/(?:[^/]+/)*[^/]+", "rule", "Claude Code"),
  place(".github/instructions/(?:[^/]+/)*[^/]+.instructions", "rule", "Copilot"),
  place(".claude/skills/[^/]+/SKILL", "skill", "Claude Code", "Copilot", "Cursor", "OpenCode"),
  place(".agents/skills/[^/]+/SKILL", "skill", "Codex", "Gemini CLI", "Copilot", "Cursor", "OpenCode"),
  place(".codex/skills/[^/]+/SKILL", "skill", "Codex"),
  place(".gemini/skills/[^/]+/SKILL", "skill", "Gemini CLI"),
  place(".github/skills/[^/]+/SKILL", "skill", "Copilot"),
];

/** The dot-folders in which some of those places lie. */
export const AGENT_FOLDERS = [".claude", ".agents", ".codex", ".gemini", ".github"];

/** The folders of rules and of skills. Each may be a link to another, and so may each entry. */
export const COLLECTIONS = [".claude/rules", ".github/instructions", ...AGENT_FOLDERS.map((each) => `${each}/skills`)];

/** The files that are loaded into every session, and that may import others. */
export const TOP_FILES = [
  "AGENTS.md",
  "AGENTS.override.md",
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  "CLAUDE.local.md",
  "GEMINI.md",
  ".github/copilot-instructions.md",
];

/** The files beside which an agent passes over `AGENTS.md`. */
export const PREFERRED: Partial<Record<Agent, readonly string[]>> = {
  "Claude Code": ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
  Codex: ["AGENTS.override.md"],
};

/** The agents that follow `@path`. */
export const IMPORTING: readonly Agent[] = ["Claude Code", "Gemini CLI"];

export interface Placed extends Omit<Place, "path"> {
  /** The folder that the file is about, with a final `/`. Empty for the whole project. */
  readonly folder: string;
}

/** What a file at this path is to agents, whether it exists or not. Nothing where no agent looks. */
export function placeOf(path: string): Placed | undefined {
  for (const { path: pattern, kind, agents } of PLACES) {
    const folder = pattern.exec(path)?.[1];
    if (folder !== undefined) return { kind, agents, folder };
  }
  return undefined;
}

/** Whether a proposal may write this file: agents look there, or what they find there is a link to it. */
export function isInstructionFile(path: string, { links }: Pick<Instructions, "links">): boolean {
  return placeOf(path) !== undefined || [...links.values()].includes(path);
}
