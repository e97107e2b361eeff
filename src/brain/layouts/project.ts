import { legalStem, slug } from "../../base";
import { instructionsOnDisk } from "../instructions/on-disk";
import { AGENT_FOLDERS } from "../instructions/places";
import type { Description, Layout, LayoutDefinition, Probe } from "../notes/layout";
import { MEMORY_ROOT } from "../notes/memory";
import { isCodeRepository } from "./code-repository";
import { memoryLayout } from "./memory";

/** The default of the setting `instructionTokens`. */
export const INSTRUCTION_TOKENS = 5000;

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
      dotFolders: [...AGENT_FOLDERS, ...reached.filter((name) => /^\.(?!git$|sleep-cycle$)/.test(name))],
      ignored: ["vendor/", "third_party/", "testdata/", "fixtures/", "/.claude/worktrees/"],
      readsGitIgnored: true,
      listsNotes: true,
      resolves: { names: [], paths: "rooted" },
      describe: (): Description => ({ type: "index" }),
      knowledgePath: ({ title }): string => `${MEMORY_ROOT}${legalStem(slug(title))}.md`,
      lacks: {
        ...memoryLayout.lacks,
        tasks: "A project's tasks are not read.",
        upkeep: "A project's own files are never tidied.",
        knowledge:
          "No agent would load it. `sleep-cycle sessions --memory` lets cycles keep Claude's memory of this project.",
      },
    };
  },
};
