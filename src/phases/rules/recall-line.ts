/** Offers the line that tells a project's agents to use recall. Its words are fixed, and never a model's. */
import { MEMORY_ROOT } from "../../brain/notes/memory";
import type { PhaseContext } from "../shared/phase";
import { type Homes, lineDraft } from "./homes";

const PROGRAM = "sleep-cycle";
const COMMAND = `${PROGRAM} recall`;
const NOT_INSTALLED = `The ${PROGRAM} command is not installed here, so only agents that have Sleep Cycle's MCP server can follow the line. VS Code's own do. For others, install the command line first, as Sleep Cycle's README shows.`;
const LINE = `Before you ask me something or work it out again, check what earlier sessions settled: run \`${COMMAND} "your question"\` at the top of the repository, or use Sleep Cycle's \`recall\` tool.`;

/** Only where there is more to recall than the agents load anyway, and no instruction names the command yet. */
export async function offerRecall(homes: Homes, hasSessions: boolean, context: PhaseContext): Promise<void> {
  const { brain, queue } = context;
  const hasMemory = [...brain.notes.keys()].some((path) => path.startsWith(MEMORY_ROOT));
  if (!brain.layout.instructions || !(hasSessions || hasMemory)) return;
  const isSettled = [...queue.pending.values(), ...queue.decided].some(({ kind }) => kind === "recall");
  if (isSettled || homes.notes().some(({ text }) => text.includes(COMMAND))) return;
  const title = "Tell your agents to use recall";
  const { findProgram } = await import("../../model/providers/program");
  const reason = [
    "They can then look up what was said and learned in this project, and need not ask you again.",
    findProgram(PROGRAM) ? `The ${PROGRAM} command is installed.` : NOT_INSTALLED,
    "Recall reads the sessions that you have allowed, and leaves out secrets and whatever you have marked as private.",
  ].join(" ");
  const draft = await lineDraft({ text: LINE, title, reason, about: COMMAND }, context);
  if (draft) await context.propose({ ...draft, kind: "recall" });
}
