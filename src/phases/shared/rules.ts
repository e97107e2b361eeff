/**
 * Which parts of a memory are rules. A plan can be looked up when it is needed. A rule works only if it is loaded
 * before the agent acts, so it is the last thing to leave a startup file.
 */

import { memoryTypeOf } from "../../brain/listings";
import type { Entry } from "../../brain/notes/entries";
import type { Note } from "../../brain/notes/note";

/** What a store or its owner calls rules, as a type or in a heading. */
const RULE_NAME =
  /\b(?:feedback|preferences?|rules?|polic(?:y|ies)|conventions?|constraints?|lessons?|principles)\b|^user$/i;
const COMMANDS = /(?:^|[.;:—–(*-] ?)(?:never|always|don['’]t|do not)\b|\b(?:must|mandatory)\b/im;
/** A "must" also describes how things work. An order that opens a clause, is in capitals or is labelled does not. */
const PLAIN_RULE =
  /(?:^|[.;:—–(*-] ?)(?:[Nn]ever|[Aa]lways|[Dd]on['’]t|[Dd]o (?:not|NOT))\b|\b(?:ALWAYS|NEVER|MUST|DO NOT|MANDATORY|CRITICAL|IMPORTANT)\b|\b(?:[Rr]ules?|RULES?|[Pp]olicy|POLICY)[*_]*:/m;

export function namesRules(heading: string): boolean {
  return RULE_NAME.test(heading);
}

/** Whether a text is worded as a rule, or bears a warning sign, which reads the same in any language. */
export function commands(text: string): boolean {
  return COMMANDS.test(text) || /[⚠⛔🚨🚩🚫❗]/u.test(text);
}

/** A memory with no type is judged by the word with which its file's name opens, as in `feedback_tests.md`. */
export function isRuleMemory(note: Note): boolean {
  return namesRules(memoryTypeOf(note) ?? /^[a-z]+(?=_)/i.exec(note.path)?.[0] ?? "");
}

export function isRuleEntry({ text, title }: Entry): boolean {
  return namesRules(/^type: *(\w+)/m.exec(text)?.[1] ?? "") || commands(title);
}

/** Whether a section is named for rules, has a line that is plainly one, or words a third of its lines as such. */
export function holdsRules({ title, body }: Pick<Entry, "title" | "body">): boolean {
  const lines = body.split("\n").filter((line) => line.trim());
  return namesRules(title) || PLAIN_RULE.test(body) || 3 * lines.filter(commands).length >= lines.length;
}
