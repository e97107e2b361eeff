/** Governance files tell agents or people how to behave. The setting `governanceFiles` adds to both lists here. */

import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";

const GOVERNANCE =
  /(^|\/)(AGENTS|CLAUDE|GEMINI|SOUL|IDENTITY|USER|TOOLS|HEARTBEAT|BOOT(STRAP)?|SKILL|AXIOMS|HEURISTICS|RULES|GOVERNANCE|copilot-instructions)(\.\w+)?\.md$|\.instructions\.md$|(^|\/)(\.github|\.claude|\.cursor|\.agents?|governance)\//i;

/** Whether a change to this file always waits for a person. The list is wide, since a wrong yes only costs a review. */
export function isGovernance(
  path: string,
  { guidanceFile, governanceFiles }: { readonly guidanceFile: string; readonly governanceFiles: readonly string[] },
): boolean {
  return (
    GOVERNANCE.test(path) ||
    path.toLowerCase() === posix.normalize(guidanceFile.replaceAll("\\", "/")).toLowerCase() ||
    (ignore.isPathValid(path) && ignore().add(governanceFiles).ignores(path))
  );
}

/** The files whose faults the `index` phase reports instead of mending. The list is short, since each costs a question. */
export function filesKeptByHand(governanceFiles: readonly string[]): Ignore {
  return ignore().add(["CLAUDE.md", "AGENTS.md", "AXIOMS.md", ...governanceFiles]);
}
