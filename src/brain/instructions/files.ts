/**
 * `instructions/` tells what a project's coding agents load. This file says which instruction, rule and skill files the
 * project has and who loads each, and `budget.ts` what they cost at the start of every session.
 */
import { estimateTokens } from "../../base";
import { firstText, listOf } from "../../markdown";
import type { Snapshot } from "../brain";
import { importsOf } from "../layouts/instructions-on-disk";
import {
  AGENTS,
  type Agent,
  IMPORTING,
  type InstructionKind,
  isInstructionFile,
  type Placed,
  PREFERRED,
  placeOf,
} from "../notes/instruction-places";
import type { Note } from "../notes/note";

export interface InstructionFile {
  /** The file itself, and never a symbolic link to it. */
  readonly note: Note;
  /** `import` is a file that is loaded only because another one names it. */
  readonly kind: InstructionKind | "import";
  /** The agents that load it, at once or on demand. None where each of them prefers another file. */
  readonly agents: readonly Agent[];
  /** Those of them that load all of it into every session. */
  readonly always: readonly Agent[];
  /** What it adds to a session's start, for an agent that loads it then. Of a skill that is its description. */
  readonly tokens: number;
  /** Whether a proposal may write it. The project's docs are only read. */
  readonly isWritable: boolean;
}

/** In the order of their paths. None outside a project. Under `Brain.trial` it tells what a change would make of them. */
export function instructionFiles({ layout: { instructions }, notes }: Snapshot): InstructionFile[] {
  if (!instructions) return [];
  const noteAt = (path: string): Note | undefined => notes.get(instructions.links.get(path) ?? path);
  const found = new Map<Note, { kind: InstructionFile["kind"]; agents: Set<Agent>; always: Set<Agent> }>();

  function load(note: Note, kind: InstructionFile["kind"], agents: readonly Agent[], isAlways: boolean): void {
    const entry = found.get(note) ?? { kind, agents: new Set<Agent>(), always: new Set<Agent>() };
    found.set(note, entry);
    if (kind !== "import") entry.kind = kind;
    const fresh = agents.filter((agent) => !(isAlways ? entry.always : entry.agents).has(agent));
    for (const agent of fresh)
      for (const set of isAlways ? [entry.agents, entry.always] : [entry.agents]) set.add(agent);
    const importing = kind === "skill" ? [] : fresh.filter((agent) => IMPORTING.includes(agent));
    if (importing.length === 0) return;
    for (const imported of importsOf(note.path, note.written).flatMap((path) => noteAt(path) ?? []))
      load(imported, "import", importing, isAlways);
  }

  for (const path of [...notes.keys(), ...instructions.links.keys()]) {
    const [note, place] = [noteAt(path), placeOf(path)];
    if (!note || !place) continue;
    const passesOver = (agent: Agent): boolean =>
      path === `${place.folder}AGENTS.md` && (PREFERRED[agent] ?? []).some((other) => noteAt(place.folder + other));
    const agents = place.agents.filter((agent) => !passesOver(agent));
    load(note, place.kind, agents, isLoadedAtStart(note, place));
  }

  return Array.from(found, ([note, { kind, agents, always }]) => ({
    note,
    kind,
    agents: AGENTS.filter((agent) => agents.has(agent)),
    always: AGENTS.filter((agent) => always.has(agent)),
    tokens: estimateTokens(kind === "skill" ? (firstText(note.fields, "description") ?? "") : note.written),
    isWritable: isInstructionFile(note.path, instructions),
  })).sort((a, b) => (a.note.path < b.note.path ? -1 : 1));
}

/** A file in a subfolder, or a rule for certain paths, is loaded once the agent works there. */
function isLoadedAtStart({ fields }: Note, { kind, folder, agents }: Placed): boolean {
  if (folder !== "" || kind === "skill") return false;
  if (kind === "instructions") return true;
  return agents.includes("Copilot") ? firstText(fields, "applyTo") === "**" : listOf(fields.paths).length === 0;
}
