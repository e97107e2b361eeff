import * as z from "zod";
import { count } from "../setting";

export const qualitySettings = {
  qa: z.boolean().default(true).describe("Whether a second model pass judges each knowledge proposal."),
  qaProposals: count(40, "Knowledge proposals that QA judges per cycle."),
  qaBatch: z.number().int().min(1).default(6).describe("The most proposals that QA judges in one call."),
  qaMinutes: count(5, "Minutes after which QA starts nothing new."),
  feedbackCycles: count(3, "In how many cycles a quality problem must occur to get a task. Zero turns this off."),
  guidanceFile: z
    .string()
    .default("sleep-cycle/AGENTS.md")
    .describe("The path of the note whose text ends every prompt, when it exists."),
  guidanceCharacters: count(4000, "How much of the guidance file a prompt includes."),
  rejectionReasons: count(5, "How many recent rejection reasons a prompt includes."),
};
