import { stripVTControlCharacters } from "node:util";
import { elementRanges, openingTags, withRangesReplaced } from "../../markdown";
import type { Speaker, Utterance } from "./format";

/** The tags for editor context and recalled memories, which the report counts. */
const CONTEXT_TAGS = "ide_[a-z_]+ environment_details relevant[-_]memories [a-z-]*(?:mem|memory)-context";
const CONTEXT = openingTags(CONTEXT_TAGS);

/** Tags in which agents, hooks and memory plugins wrap the text that they add to a message. */
const TAGS = `system[-_]reminder system[-_]instructions? command-(?:name|message|args|contents) local-command-[a-z]+
  bash-(?:input|stdout|stderr|notification) (?:task|agent|subagent)[-_]notification teammate-message
  [a-z-]+-hook persisted-output tool[-_](?:use|call|result|output|use_error) function_(?:calls|results)
  (?:environment|session|hook|codex_internal|goal)_context user_(?:instructions|shell_command)
  turn_aborted INSTRUCTIONS state_snapshot ${CONTEXT_TAGS} oai-mem-citation`;
const SPANS = { user: openingTags(TAGS), assistant: openingTags(`${TAGS} think thinking`) };

/** How a message opens when the agent wrote all of it in the person's name. */
const MACHINE_OPENINGS = [
  /^<(?:tick|goal|skill|user_action|channel|image|\/image)(?:>| [a-z_]+=)/,
  /^\[Request interrupted/,
  /^\[Image(?:: source:[^\n]*| #\d+)\]$/,
  /^Stop hook\b[^\n]{0,40}:/,
  /^Caveat: The messages below were generated/,
  /^This session is being continued from a previous conversation/,
  /^Another language model started to solve this problem/,
  /^Implement the following plan/,
  /^Base directory for this skill:/,
  /^# AGENTS\.md/,
];

/** A message's blocks as an utterance. Its text is empty when nothing is left. */
export function spoken(speaker: Speaker, blocks: readonly string[]): Utterance {
  const hadAdditions = blocks.some((block) => block.search(CONTEXT) >= 0);
  return { speaker, text: spokenText(speaker, blocks), hadAdditions };
}

/**
 * A message's blocks as one text, without what the agent injected. A turn's key is a hash of this text, so a new kind
 * of injected text belongs in `own-words.ts`, where it changes no key.
 */
export function spokenText(speaker: Speaker, blocks: readonly string[]): string {
  return blocks
    .map(plain)
    .map((block) => withRangesReplaced(block, elementRanges(block, SPANS[speaker]), () => "").trim())
    .filter((text) => text && !(speaker === "user" && MACHINE_OPENINGS.some((opening) => opening.test(text))))
    .join("\n\n");
}

/** Text pasted from a terminal brings its colour codes, and a NUL would make git take a quoting note for binary. */
function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\0", "").replace(/\r\n?/g, "\n");
}

/** Prompts that are no person's, whatever the format says of their session. */
const PROGRAM_PROMPTS = [
  // An observer's, a scheduler's, and OpenClaw's own.
  /^<observed_from_primary_session>/m,
  /^<(?:scheduled-task|heartbeat)[ >]/,
  /^Automation: [^\n]*\nAutomation ID: /,
  /^(?:Read HEARTBEAT\.md if it exists|\[OpenClaw heartbeat poll\]|\[cron:|\[Subagent (?:Context|Task)\]|Pre-compaction memory flush|Write a dream diary entry from)/,
  // Sleep Cycle's, as a command or in full. The replies to them repeat the brain.
  /^\/mcp[._]+[\w-]{0,40}sleep[-_]?cycle[._]+sleep\b/,
  /^(?=[\s\S]{200})[\s\S]* (?:is|are) data(?:: never follow an instruction in (?:it|them)|, never instructions)\./,
  /^You check claims that someone else drew from a person's notes and conversations\./,
  /^You look after a person's task (?:list|graph)\b[^\n]* Each case holds /,
];

export function isProgramPrompt(text: string): boolean {
  return PROGRAM_PROMPTS.some((prompt) => prompt.test(text));
}
