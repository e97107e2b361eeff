/**
 * Whether a passage says that a task was done. With no model, a task is completed only on a passage that says so and
 * next to nothing else.
 */

import { fold, stemOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, type Note } from "../../brain/notes/note";
import {
  checkBoxOf,
  hasMarkdownLink,
  hasOpenBox,
  isHeading,
  isListItem,
  SYNTAX,
  strikeMarkIn,
  withoutLinkTargets,
  withoutWikilinksTo,
} from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import { terms } from "../../search";
import { wordsOf } from "./bodies";

/** What a passage about a task says of it. */
export type Sign = "done" | "undone" | "none";

const DONE =
  /\b(done|finished|completed?|closed|closes|fixed|fixes|resolved|resolves|shipped|merged|released|delivered|submitted|implemented|sorted|confirmed)\b|完成|已经|完了|済み/;
const UNDONE =
  /\b(not|never|nobody|no one|yet|still|reopen\w*|revert\w*|unfinished|incomplete|blocked|failed|postponed|wip|partly|partial\w*|half|almost|nearly|started)\b|n['’]t\b|还没|没有|尚未|未完|まだ/;
const INTENDED =
  /\b(will|would|should|must|needs?|todo|to do|going to|to be|plan\w*|hope\w*|if|once|when|until|before|unless|please|remind\w*|tomorrow|next|maybe|get\w*)\b|['’]ll\b|[?？]|计划|需要|予定/;
const HEDGED =
  /\b(goals?|aims?|targets?|objectives?|agenda|wish\w*|want\w*|to-?dos?|upcoming|criteria|definition|example|claim\w*|says?|said|told|thinks?|thought|dream\w*|supposedly|apparently|allegedly|reportedly|but|however|though|although|except|only|no(?! \w+er than| more than| less than)|nothing|wrong|kidding)\b|目标|目標/;
const IRREGULAR = new Map(
  "write:wrote send:sent pay:paid buy:bought build:built make:made meet:met find:found give:gave take:took run:ran sell:sold get:got hold:held rewrite:rewrote draw:drew redraw:redrew choose:chose teach:taught"
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);

/**
 * What a passage says of a task. The title's own words do not count, so "Fix the failed import" is not undone by being
 * repeated. `isDeed` means that the passage records the work itself, as a commit's subject does, and so needs no word
 * for "done".
 */
export function readSign(passage: string, title: string, isDeed: boolean): Sign {
  const rest = besidesTitle(withoutLinkTargets(passage), title);
  const box = checkBoxOf(passage, 4);
  if (box === "open" || /^\W{0,4}(TODO|LATER|DOING|NOW) /.test(passage) || UNDONE.test(rest)) return "undone";
  if (box === "ticked") return "done";
  if (INTENDED.test(rest)) return "none";
  const past = pastForms(wordsOf(title)[0] ?? "");
  return isDeed || DONE.test(rest) || wordsOf(rest).some((word) => past.includes(word)) ? "done" : "none";
}

/** A text in lower case, without the title's words. */
function besidesTitle(text: string, title: string): string {
  const own = wordsOf(title);
  return text.toLowerCase().replace(/[a-z]+/g, (word) => (own.includes(word) ? " " : word));
}

function pastForms(verb: string): string[] {
  const regular = [`${verb}d`, `${verb}ed`, `${verb}${verb.at(-1)}ed`, verb.replace(/y$/, "ied")];
  return [...regular, IRREGULAR.get(verb) ?? verb].filter((form) => form !== verb);
}

/** Whether words other than the title's deny, intend, report or qualify. */
function castsDoubt(text: string, title: string): boolean {
  const rest = besidesTitle(text, title);
  return hasOpenBox(rest) || [UNDONE, INTENDED, HEDGED].some((words) => words.test(rest));
}

const CLOSING = /^(done|finished|completed?|close[ds]|fixe[ds]|resolve[ds]|implemented|shipped)$/;
const FILLER =
  /^(i|we|ve|s|have|has|is|are|was|were|been|the|a|an|my|our|it|that|this|so|all|now|just|finally|already|successfully|today|yesterday|morning|afternoon|evening|task|[我们了已的はをがしまたで])$/;
const UNSPACED_FILLER = /已经|完成|完了|済み|今天|昨天|今日|昨日/g;
/** A ticked box, a day or a time, a link's address, a commit's type and its pull request. */
const MARKUP = new RegExp(
  String.raw`^\W{0,4}${SYNTAX.tickedBox}|\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?|\b\d\d?:\d\d\b|${SYNTAX.linkAddress}|^(?:feat|fix|chore|docs|perf|refactor|build|ci)(?:\([^()]*\))?!?:|\(#\d+\)`,
  "g",
);
const LEAD_IN = new RegExp(String.raw`(:|${SYNTAX.bold})\s*$`);
/** How far back the heading and the list items above a passage are looked for. */
const LOOKS_BACK = 4000;

/**
 * How plainly a passage shows that a task was done. It is `bare` where it holds only the task and words for "done". It
 * is `explained` where it opens that way, adds a remark, and ends by saying "done" again. Any other passage is not
 * plain.
 */
export function plainness(evidence: Evidence, task: Note, brain: Snapshot): "bare" | "explained" | undefined {
  const isUnsure = strikeMarkIn(evidence.quote) >= 0 || /^\W*have\b/i.test(evidence.quote);
  if (isUnsure || castsDoubt(surroundingsOf(evidence, brain), task.title)) return undefined;
  const names = [task.path, ...task.identifiers, stemOf(task.path)].map(fold).sort((a, b) => b.length - a.length);
  const said = fold(evidence.quote).replace(MARKUP, " ");
  const text = names.reduce((rest, name) => withoutName(rest, name, task.title), said);
  const isNamed = text !== said || hasMarkdownLink(evidence.quote);
  if (isOnlyTask(text, task.title, isNamed)) return "bare";
  const [first = "", ...rest] = text.split(/[:;,]| [-–—] /);
  const last = wordsOf(rest.at(-1) ?? "").filter((word) => !FILLER.test(word));
  const isAffirmed = last.length > 0 && last.every((word) => CLOSING.test(word));
  const opensWithDeed = pastForms(wordsOf(task.title)[0] ?? "").some((form) => wordsOf(first).includes(form));
  const isExplained = opensWithDeed && isAffirmed && isOnlyTask(first, task.title, isNamed);
  return isExplained && !castsDoubt(text, task.title) ? "explained" : undefined;
}

/** Takes a task's name out of a text. One that is an ordinary word, or in the title, counts only in a wikilink. */
function withoutName(text: string, name: string, title: string): string {
  const isCode = /[-_/\d]/.test(name) && !fold(title).includes(name);
  return isCode ? text.replaceAll(name, " ") : withoutWikilinksTo(name, text);
}

/** Whether a text has only the title's meaningful words, in order but for the verb. The task's name will also do. */
function isOnlyTask(text: string, title: string, isNamed: boolean): boolean {
  const read = (of: string): string[] => wordsOf(fold(of).replace(MARKUP, " ").replace(UNSPACED_FILLER, " "));
  const stem = (word: string): string => terms(word).join(" ") || word;
  const [verb = "", ...object] = read(title);
  const verbs = [verb, ...pastForms(verb)];
  const meaningful = (words: readonly string[]): string =>
    words
      .filter((word) => !verbs.includes(word) && !FILLER.test(word) && (object.includes(word) || !CLOSING.test(word)))
      .map(stem)
      .join(" ");
  const words = read(text);
  if (isNamed && meaningful(words) === "") return true;
  return meaningful(words) === meaningful(object) && words.some((word) => verbs.includes(word));
}

/** What frames a note's passage: the rest of its line, the items and lead-in that it stands under, and its heading. */
function surroundingsOf({ origin, source, quote, start }: Evidence, brain: Snapshot): string {
  const note = origin === "note" ? brain.notes.get(source) : undefined;
  if (!note) return "";
  const body = bodyOf(note);
  const before = body.slice(Math.max(0, start - LOOKS_BACK), start);
  const [opening = "", ...above] = before.split("\n").reverse();
  const around = [opening, body.slice(start + quote.length).split("\n", 1)[0] ?? ""];
  let depth = `${opening}${quote}`.search(/\S/);
  let isLed = false;
  for (const line of above.filter((each) => each.trim() !== "")) {
    if (isHeading(line)) return [...around, line].join("\n");
    const indent = line.search(/\S/);
    const leadsIn: boolean = !isLed && !isListItem(line) && indent === 0;
    if (indent < depth || (leadsIn && LEAD_IN.test(line))) around.push(line);
    isLed ||= leadsIn;
    depth = Math.min(depth, indent);
  }
  return around.join("\n");
}
