/** Finds the placeholders that a note tool fills in when it makes a note from a template. */
import { headingLevel, isRule, isSubstantial, withoutBullet } from "./lines";

/** Foam's variables, the commands of Templater and Logseq, and the variables of Obsidian, QuickAdd and Dendron. */
const PLACEHOLDER =
  /\$\{?(?:FOAM|CURRENT|TM)_[A-Z_]+(?:[^{}\n]{0,80}\})?|<%[\s\S]{1,2000}?%>|\{\{ ?(?:title|date|time|today|yesterday|tomorrow|value|name|(?:mon|tues|wednes|thurs|fri|satur|sun)day|CURRENT_[A-Z_]+)(?:[:+-][^{}\n]{0,60})? ?\}\}/gi;
/** Stands where a placeholder was. No note holds this character. */
const GAP = "\0";
/** What a person leaves to be filled in by hand. */
const BLANK =
  /\{\{(?! ?fm\.)|<%|\$\{|YYYY|^[^\p{L}\n]*(?:\p{L}[^:\n]{0,30}:[*_ \t]*)?(?:\[[^[\]\n]{3,}\]|<\p{L}[^<>:="\n]*>|\{[^{}\n]+\}|…|\.{3}|_{3,}|TODO|TBD)[ \t\r]*$/mu;
const MOST_WORDS_BEFORE = 4;

/** The cheap test that spares most notes the rest. */
export function mayHoldPlaceholder(text: string): boolean {
  return text.includes("{{") || text.includes("<%") || (text.includes("$") && /\$\{?(?:FOAM|CURRENT|TM)_/.test(text));
}

export function holdsPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

/** How a text without its code uses placeholders. */
export interface PlaceholderUse {
  /** The lines that are waiting to be filled in, such as `Date: {{date}}`. */
  readonly slots: number;
  /** The lines that say something, whether of a placeholder or not. Headings, questions and checklists say nothing. */
  readonly statements: number;
}

export function placeholderUse(prose: string): PlaceholderUse {
  const lines = prose.replace(PLACEHOLDER, GAP).split("\n");
  const isSlot = (line: string): boolean =>
    line.includes(GAP) &&
    (headingLevel(line) > 0 ||
      (wordsIn(line.replaceAll(GAP, " ")) <= MOST_WORDS_BEFORE && wordsIn(line.slice(line.lastIndexOf(GAP))) <= 1));
  const isStatement = (line: string): boolean =>
    !isSlot(line) &&
    isSubstantial(line) &&
    !/^(?:#|>|\||\[.\])|[?:：？][*_\s]*$/.test(withoutBullet(line).slice(0, 500));
  return { slots: lines.filter(isSlot).length, statements: lines.filter(isStatement).length };
}

/** Whether it is a form: it has a blank to fill in, or sections and labels with nothing under them. `prose` has no code. */
export function isForm(body: string, prose: string): boolean {
  const lines = body.split("\n").filter((line) => line.trim() !== "" && !isRule(line));
  const isEmptySection = (line: string, at: number): boolean =>
    headingLevel(line) > 1 &&
    headingLevel(lines[at + 1] ?? "# ") > 0 &&
    headingLevel(lines[at + 1] ?? "# ") <= headingLevel(line);
  const isEmptyItem = (line: string): boolean =>
    /^(?:\[ \]|\*\*[^*]{1,30}:\*\*|[\w-]+::)?\s{0,20}$/.test(withoutBullet(line));
  return BLANK.test(prose) || lines.some((line, at) => isEmptySection(line, at) || isEmptyItem(line));
}

/** Logseq's mark on a page or a block. Searching for the rarer character first is several times quicker. */
export function holdsTemplateProperty(text: string): boolean {
  return text.includes("::") && text.includes("template:: ");
}

/** Whether every outermost block is one that Logseq offers as a template. */
export function holdsOnlyTemplateBlocks(prose: string): boolean {
  if (!holdsTemplateProperty(prose)) return false;
  const blocks = prose.split(/^(?=- )/m).filter((block) => /[\p{L}\p{N}]/u.test(block));
  return blocks.every((block) => /^(?: {2}|- )?template:: \S/m.test(block));
}

function wordsIn(text: string): number {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{L}{2,}/gu)?.length ?? 0;
}
