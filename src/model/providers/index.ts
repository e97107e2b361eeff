/**
 * The ways to reach a model. Each provider describes itself in a file of its own: what the person must give it, and how
 * it opens a port. The command line and the editor both choose from the list below, and know no provider by name.
 */
import { claudeCode, codex } from "./agents";
import { anthropic, local } from "./anthropic";
import { openai } from "./openai";
import type { Provider } from "./provider";

/** The first is the command line's default. */
export const PROVIDERS: readonly [Provider, ...Provider[]] = [anthropic, openai, local, claudeCode, codex];
