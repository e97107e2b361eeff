/**
 * Narrows a conversation to what the person and their assistant said to each other. It runs after turns have their
 * keys, so that a turn which loses more of its text, or its neighbour, is not read and paid for again.
 */
import { RECALL_TAGS } from "../brain/generated";
import { elementRanges, openingTags, PRIVATE_TAG, type Range, withRangesReplaced } from "../markdown";
import type { Utterance } from "./formats/format";
import { isProgramPrompt } from "./formats/injected";
import type { Conversation, Turn } from "./transcript";

/** The tags in which editors describe what is open, selected or attached. */
const EDITOR_TAGS = `editor[-_]?[cC]ontext editor_selection (?:current|active)_(?:note|file|selection) attachments
  attached_files additional_data open_and_recently_viewed_files user_info (?:workspace|environment)_info reminderInstructions`;
/** Other programs name their tags in the same way: in several words, one of which says what they add. */
const CONTEXT_WORDS = "(?:context|workspace|editor|ide|environment|system|session|reminders?|metadata|injected|hook)";
const CONTEXT_TAGS = openingTags(
  `(?:[a-z0-9]+[-_]){1,3}${CONTEXT_WORDS}(?:[-_][a-z0-9]+){0,3} ${CONTEXT_WORDS}(?:[-_][a-z0-9]+){1,3}`,
);
const ADDED = {
  user: openingTags(`${RECALL_TAGS} ${EDITOR_TAGS}`),
  assistant: openingTags(RECALL_TAGS),
};

const EDITOR_CONTEXT = [
  // Codex's extension and app put headed context first, and the request last.
  /^# [^\n]{1,80}:\n[\s\S]*\n## My request[^\n]{0,40}:/,
  /^# Context from my IDE setup:[\s\S]*/m,
  // Gemini CLI's editor mode.
  /^Here is (?:a summary of changes in )?the user's editor context[^\n]*\n```json\n[\s\S]*?(?:\n```|(?![\s\S]))/gm,
];
/** What Claude Code writes in the person's name when a task starts or ends in the background. The replies are to the person. */
const TASK_NOTICES = [
  /^\{"task_id":.*"task_type":.*\}$/gm,
  /^(?:Read the output file to retrieve the result|Full transcript available at): \S.*$/gm,
];

/** The turns less a program's prompts and the replies to them, private spans, editor context and recalled memories. */
export function ownWords(said: readonly (Utterance & Turn)[]): Pick<Conversation, "turns" | "leftOut"> {
  const turns: Turn[] = [];
  const leftOut = { programPrompts: 0, additions: 0 };
  const texts = withoutPrivateSpans(said.map(({ text }) => text));
  let inProgramRun = false;
  for (const [index, { speaker, time, key, byProgram, hadAdditions, isStep }] of said.entries()) {
    const whole = texts[index] ?? "";
    const text = withoutAdditions(speaker, whole);
    if (speaker === "user") inProgramRun = byProgram === true || isProgramPrompt(text);
    if (inProgramRun) {
      if (speaker === "user") leftOut.programPrompts++;
      continue;
    }
    if (hadAdditions || text !== whole) leftOut.additions++;
    if (text) turns.push({ speaker, text, ...(time && { time }), key, ...(isStep && { isStep }) });
  }
  return { turns, leftOut };
}

function withoutAdditions(speaker: Utterance["speaker"], text: string): string {
  // A tag that is known only by its name's form must be closed, since a placeholder such as `<session-id>` is not.
  const guessed = speaker === "user" ? elementRanges(text, CONTEXT_TAGS, (start) => start) : [];
  const untagged = withRangesReplaced(text, [...elementRanges(text, ADDED[speaker]), ...guessed], () => "").trim();
  return (speaker === "user" ? [...EDITOR_CONTEXT, ...TASK_NOTICES] : [])
    .reduce((rest, each) => rest.replace(each, ""), untagged)
    .trim();
}

/**
 * Spans may nest. One that is not closed hides the rest of its turn, and all up to a later closing tag that has no
 * opening, as when a span in an exported conversation quotes another speaker.
 */
function withoutPrivateSpans(texts: readonly string[]): string[] {
  const kept: string[] = [];
  let unclosedIn: number | undefined;
  for (const [turn, text] of texts.entries()) {
    const hidden: Range[] = [];
    const opened: number[] = [];
    for (const { 0: tag, 1: slash, index } of text.matchAll(PRIVATE_TAG)) {
      // A tag that has backticks to itself is being spoken of.
      if (text[index - 1] === "`" && text[index + tag.length] === "`") continue;
      if (!slash) {
        opened.push(index);
        continue;
      }
      if (opened.length === 0) {
        kept.fill("", (unclosedIn ?? turn) + 1);
        unclosedIn = undefined;
      }
      hidden.push([opened.pop() ?? 0, index + tag.length]);
    }
    if (opened[0] !== undefined) {
      hidden.push([opened[0], text.length]);
      unclosedIn = turn;
    }
    kept.push(withRangesReplaced(text, hidden, () => "").trim());
  }
  return kept;
}
