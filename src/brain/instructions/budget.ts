/** What the instruction files cost each agent at the start of every session. */
import type { Agent } from "../notes/instruction-places";
import type { InstructionFile } from "./files";

/** The tokens that an agent loads before the person has said a word. */
export function tokensAtStart(agent: Agent, files: readonly InstructionFile[]): number {
  return files.reduce((sum, file) => sum + (countsFor(agent, file) ? file.tokens : 0), 0);
}

/** Whether the agent loads the file, or the description of the skill, into every session. */
export function countsFor(agent: Agent, { kind, agents, always }: InstructionFile): boolean {
  return (kind === "skill" ? agents : always).includes(agent);
}
