/** What only a project can have wrong: instructions that cost every session more than their budget. */
import { withCommas } from "../../base";
import type { Snapshot } from "../brain";
import { countsFor, tokensAtStart } from "../instructions/budget";
import { instructionFiles } from "../instructions/files";
import { AGENTS } from "../notes/instruction-places";
import type { HealthFinding } from "./metrics";

export interface InstructionLoad {
  /** What the agent that loads most uses, in percent of the budget. It is over 100 exactly where that overruns. */
  readonly percent: number;
  /** One for each file that counts, the largest first, against the agent that loads most of those that load it. */
  readonly findings: HealthFinding[];
}

export function instructionLoad(brain: Snapshot): InstructionLoad {
  const budget = brain.layout.instructions?.budget ?? 1;
  const files = instructionFiles(brain);
  const loads = AGENTS.map((agent) => ({ agent, tokens: tokensAtStart(agent, files) }));
  loads.sort((a, b) => b.tokens - a.tokens);
  const largestFirst = files.toSorted((a, b) => b.tokens - a.tokens);
  const findings = largestFirst.flatMap((file) => {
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
