import { stripVTControlCharacters } from "node:util";
import type { Speaker } from "./format";

/** Tags in which agents, hooks and memory plugins wrap the text that they add to a message. */
const TAGS = `system[-_]reminder system[-_]instructions? command-(?:name|message|args|contents) local-command-[a-z]+
  bash-(?:input|stdout|stderr|notification) (?:task|agent|subagent)[-_]notification teammate-message ide_[a-z_]+
  [a-z-]+-hook persisted-output tool[-_](?:use|call|result|output|use_error) function_(?:calls|results)
  (?:environment|session|hook|codex_internal|goal)_context environment_details user_(?:instructions|shell_command)
  turn_aborted INSTRUCTIONS state_snapshot relevant[-_]memories [a-z-]*(?:mem|memory)-context oai-mem-citation`;
const tagPattern = (tags: string): RegExp => new RegExp(`(?<!\`)<(${tags.split(/\s+/).join("|")})(?: [^<>\n]*)?>`, "g");
const SPANS = { user: tagPattern(TAGS), assistant: tagPattern(`${TAGS} think thinking`) };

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

/** A message's blocks as one text, without what the agent injected. Empty when nothing is left. */
export function spokenText(speaker: Speaker, blocks: readonly string[]): string {
  return blocks
    .map((block) => withoutSpans(plain(block), SPANS[speaker]).trim())
    .filter((text) => text && !(speaker === "user" && MACHINE_OPENINGS.some((opening) => opening.test(text))))
    .join("\n\n");
}

/** Text pasted from a terminal brings its colour codes, and a NUL would make git take a quoting note for binary. */
function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\0", "").replace(/\r\n?/g, "\n");
}

function withoutSpans(text: string, openings: RegExp): string {
  const unclosed = new Set<string>();
  let kept = "";
  let at = 0;
  for (const match of text.matchAll(openings)) {
    if (match.index < at) continue;
    const closing = `</${match[1]}>`;
    const end = unclosed.has(closing) ? -1 : text.indexOf(closing, match.index);
    if (end >= 0) {
      kept += text.slice(at, match.index);
      at = end + closing.length;
      continue;
    }
    // Never closed: at the start of a line it is a span cut short, and inside one it is a mention.
    if (match.index === at || text[match.index - 1] === "\n") return kept + text.slice(at, match.index);
    unclosed.add(closing);
  }
  return kept + text.slice(at);
}
