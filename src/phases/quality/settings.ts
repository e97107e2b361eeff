import * as z from "zod";
import { count, setting } from "../setting";

export const qualitySettings = {
  qa: setting(true, "Whether a second model pass judges each knowledge proposal.", () => z.boolean()),
  qaProposals: count(40, "Knowledge proposals that QA judges per cycle."),
  qaBatch: count(6, "The most proposals that QA judges in one call.", 1),
  qaMinutes: count(5, "Minutes after which QA starts nothing new."),
  feedbackCycles: count(3, "In how many cycles a quality problem must occur to get a task. Zero turns this off."),
  guidanceFile: setting(
    "sleep-cycle/AGENTS.md",
    "The path of the note whose text ends every prompt, when it exists.",
    () => z.string(),
  ),
  guidanceCharacters: count(4000, "How much of the guidance file a prompt includes."),
  rejectionReasons: count(5, "How many recent rejection reasons a prompt includes."),
};
