/**
 * `formats/` has one reader for each agent's log. A JSON format is one file that exports a `JsonFormat`, and one entry
 * in the list below. Markdown and plain-text exports are read by `markdown.ts`.
 */
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { copilotCli } from "./copilot-cli";
import { cursor } from "./cursor";
import type { JsonFormat } from "./format";
import { gemini } from "./gemini";
import { openclaw } from "./openclaw";

/** In the order in which a file is tried against them. */
export const jsonFormats: readonly JsonFormat[] = [claudeCode, openclaw, codex, copilot, copilotCli, cursor, gemini];
