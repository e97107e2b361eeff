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
 * Words of the task's own title do not count: "Fix the failed import" is neither done nor undone by being repeated.
 * @param isDeed The passage records the doing itself, as a commit's subject does, and needs no word for it.
 */
export function readSign(passage: string, title: string, isDeed: boolean): Sign {
  const own = wordsOf(title);
  const rest = passage
    .toLowerCase()
    .replace(/\[\[[^[\]]*\]\]|\]\([^()]*\)/g, " ")
    .replace(/[a-z]+/g, (word) => (own.includes(word) ? " " : word));
  if (/^\W{0,4}\[ \]|^\W{0,4}(TODO|LATER|DOING|NOW) /.test(passage) || UNDONE.test(rest)) return "undone";
  if (/^\W{0,4}\[x\]/i.test(passage)) return "done";
  if (INTENDED.test(rest)) return "none";
  const past = pastForms(own[0] ?? "");
  return isDeed || DONE.test(rest) || wordsOf(rest).some((word) => past.includes(word)) ? "done" : "none";
}

export function pastForms(verb: string): string[] {
  const regular = [`${verb}d`, `${verb}ed`, `${verb}${verb.at(-1)}ed`, verb.replace(/y$/, "ied")];
  return [...regular, IRREGULAR.get(verb) ?? verb].filter((form) => form !== verb);
}

/** Whether words other than the title's deny, intend, report or qualify. */
export function castsDoubt(text: string, title: string): boolean {
  const own = wordsOf(title);
  const rest = text.toLowerCase().replace(/[a-z]+/g, (word) => (own.includes(word) ? " " : word));
  return /\[ \]/.test(rest) || [UNDONE, INTENDED, HEDGED].some((words) => words.test(rest));
}
