/**
 * Which parts of a memory are rules. A plan can be looked up when it is needed. A rule works only if it is loaded
 * before the agent acts, so it is the last thing to leave a startup file.
 */

import { memoryTypeOf } from "../../brain/listings";
import type { Entry } from "../../brain/notes/entries";
import type { Note } from "../../brain/notes/note";

/** What a store or its owner calls rules, as a type or in a heading. */
const RULE_NAME = /\b(?:feedback|preferences?|rules?|polic(?:y|ies)|conventions?|constraints?|lessons?)\b|^user$/i;
const COMMANDS = /(?:^|[.;:—–(*-] ?)(?:never|always|don['’]t|do not)\b|\b(?:must|mandatory)\b/im;

export function namesRules(heading: string): boolean {
  return RULE_NAME.test(heading);
}

/** Whether a text is worded as a rule. */
export function commands(text: string): boolean {
  return COMMANDS.test(text);
}

/** A memory with no type is judged by the word with which its file's name opens, as in `feedback_tests.md`. */
export function isRuleMemory(note: Note): boolean {
  return namesRules(memoryTypeOf(note) ?? /^[a-z]+(?=_)/i.exec(note.path)?.[0] ?? "");
}

export function isRuleEntry({ text, title }: Entry): boolean {
  return namesRules(/^type: *(\w+)/m.exec(text)?.[1] ?? "") || commands(title);
}

/** Whether a section is named for rules, or a third of its lines are worded as such. */
export function holdsRules({ title, body }: Pick<Entry, "title" | "body">): boolean {
  const lines = body.split("\n").filter((line) => line.trim());
  return namesRules(title) || 3 * lines.filter(commands).length >= lines.length;
}
