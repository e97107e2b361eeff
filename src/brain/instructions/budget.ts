/** What the instruction files cost each agent at the start of every session. */
import { withCommas } from "../../base";
import type { Snapshot } from "../brain";
import type { HealthFinding } from "../health/metrics";
import { type InstructionFile, instructionFiles } from "./files";
import { AGENTS, type Agent } from "./places";

export interface InstructionLoad {
  /** What the agent that loads most uses, in percent of the budget. It is over 100 exactly where that overruns. */
  readonly percent: number;
  /** One for each file that counts, against the agent that loads most of those that load it. */
  readonly findings: HealthFinding[];
}

/** The tokens that an agent loads before the person has said a word. */
export function tokensAtStart(agent: Agent, files: readonly InstructionFile[]): number {
  return files.reduce((sum, file) => sum + (countsFor(agent, file) ? file.tokens : 0), 0);
}

export function instructionLoad(brain: Snapshot): InstructionLoad {
  const budget = brain.layout.instructions?.budget ?? 1;
  const files = instructionFiles(brain);
  const loads = AGENTS.map((agent) => ({ agent, tokens: tokensAtStart(agent, files) }));
  loads.sort((a, b) => b.tokens - a.tokens);
  const findings = files.flatMap((file) => {
    const load = loads.find(({ agent }) => countsFor(agent, file));
    if (!load) return [];
    const [own, all, most] = [file.tokens, load.tokens, budget].map(withCommas);
    const detail = `about ${own} tokens; ${load.agent} starts with ${all}, of a budget of ${most}`;
    // A skill's description is short, and is how the skill is found.
    const normal = load.tokens <= budget || file.kind === "skill";
    return { path: file.note.path, title: file.note.title, detail, normal };
  });
  return { percent: Math.ceil((100 * (loads[0]?.tokens ?? 0)) / budget), findings };
}

function countsFor(agent: Agent, { kind, agents, always }: InstructionFile): boolean {
  return (kind === "skill" ? agents : always).includes(agent);
}
