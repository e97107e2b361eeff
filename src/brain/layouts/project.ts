import { AGENT_FOLDERS } from "../notes/instruction-places";
import type { Description, Layout, LayoutDefinition, NoteFacts, Probe } from "../notes/layout";
import { MEMORY_ROOT } from "../notes/memory";
import { claudeMemoryIn } from "./claude-memory";
import { isCodeRepository } from "./code-repository";
import { withFiledItems } from "./filed-items";
import { instructionsOnDisk } from "./instructions-on-disk";
import { paragraphs } from "./memory";

/** The default of the setting `instructionTokens`. */
export const INSTRUCTION_TOKENS = 5000;

const memory = claudeMemoryIn(MEMORY_ROOT);
const lacks: Layout["lacks"] = {
  ...memory.lacks,
  tasks: "A project's tasks are not read.",
  upkeep: "It works on a brain's notes. A project's files are left alone.",
};

/** A repository of code. Its only notes are what its agents load, so its docs and its source are left alone. */
export const project: LayoutDefinition = {
  name: "project",
  detect: isCodeRepository,

  open(probe: Probe): Partial<Layout> {
    const { links, imported } = instructionsOnDisk(probe);
    const reached = [...links.values(), ...imported].flatMap((path) => path.split("/"));
    return {
      instructions: { links, imported, budget: INSTRUCTION_TOKENS },
      project: ".",
      dotFolders: [...AGENT_FOLDERS, ...reached.filter((name) => /^\.(?!git$|sleep-cycle$|claude-memory$)/.test(name))],
      ignored: ["vendor/", "third_party/", "testdata/", "fixtures/", "/.claude/worktrees/"],
      readsGitIgnored: true,
      listsNotes: true,
      resolves: { names: [], paths: "rooted" },
      describe: (): Description => ({ type: "index" }),
      knowledgePath: memory.knowledgePath,
      lacks: { ...lacks, knowledge: "It needs Claude's memory of this project, which `sessions --memory` grants." },
    };
  },
};

/** A project whose knowledge goes to Claude's memory of it, in that store's own form. */
export function withMemory(layout: Layout): Layout {
  return {
    ...layout,
    ...memory,
    lacks,
    observations: withFiledItems(paragraphs),
    // A nap is short in a store by itself. Here it still looks for rules.
    isFastMoving: false,
    dotFolders: [...layout.dotFolders, MEMORY_ROOT.slice(0, -1)],
    describe: (note: NoteFacts): Description => (note.path.startsWith(MEMORY_ROOT) ? memory : layout).describe(note),
  };
}
