/** The general rule: a value that looks like a secret, in the same sentence as a word that names one, or given in the next. */
import type { Range } from "../../markdown";
import type { Name, NameKind } from "./names";
import { hasKnownForm, isExpression, isPlaceholder, looksLikeHash, looksRandom, passwordLikeness } from "./values";

/** How many words after a name, and before it, may be its value. */
const WORDS_AFTER = 12;
const WORDS_BEFORE = 5;
/** No more characters than these are read on each side, which keeps the search linear. */
const REACH = 400;

/** Quotation marks and commas end a word, and so do the scripts that put no space around a value. */
const WORD = /(?:[^\s"'`“”‘’„«»|,\\\u0e00-\u0e7f\u3000-\ud7af\uff00-\uffef]|\\(?![nrt"]))+/g;
/** The punctuation and emphasis around a word, and a label that is joined to it, as in `--value=`. */
const OPENING = /^(?:[\w.-]{0,30}[:=](?![/=:]|$)|[*_]{2}|[(>/*;])*/;
const CLOSING = /(?:[.,;:)\]}]|\*\*|__|<\/.*|[&;][\w-]{1,40}=.*){1,4}$|\?$|(?<=\w{16})#[a-z-]+$/;
const SENTENCE_END = /[.!?] +(?=\p{Lu}\p{Ll}* )|。|\r?\n|\\n/u;
/** The rest of a sentence, and the one after it in the same paragraph. */
const NEXT_SENTENCE = /^[^\n]*?[.!?](?: +|\r?\n)(\p{Lu}[^\r\n]*?)(?=[.,;] |\r?\n|$)/u;
/** A line that leaves its value to the next: it ends with the name, or with a sign that opens something. */
const LEADS_ON = /^[\s"'*_`,]*$|(?:[:：={(]|[>|][+-]?)[\s*_]*$/;
const NEXT_LINE = /^(?:\s|\\n|```\w*|~~~\w*)+([^\r\n]*)/;
/** That next line is one value, with at most a bullet, or a label that only says "here is the value". */
const LONE_VALUE = /^(?:[-*>] )?(?:"?(?:value|default)"? ?[:=] ?)?\S+[\s},]*$/i;
/** What says "here it comes": a sign, an opening quotation mark, or the verb "to be". */
const INTRODUCTION =
  /(?:[:：=—–→是为為は는은]|[-=]>|\s[-/]|(?:^|\s)(?:is|was|to|now|ist|lautet|est|es|é|è|är|er|это|jest|je))[\s*]*$|["'`“‘„«「]\s?$/i;
/** A word that says that what follows is something else. */
const OTHER_NAME =
  /(?:(?:\b|_)(?:ids?|uuid|guid|commit|sha\d*|hash|digest|checksum|fingerprint|rev|session|user(?:name)?|host|ssid|in|at|ssh-\w+)|[a-z]Id)[\s"'`:=(*]{1,5}$/i;

const YEAR = /^(?:19|20)\d\d$/;

interface Word {
  readonly value: string;
  readonly span: Range;
}

/** How a value stands to its name: straight after it, announced as in "… is", or merely near. */
export type Tie = "adjacent" | "introduced" | "near";

export function findNearbySecrets(text: string, names: readonly Name[]): Range[] {
  const spans: Range[] = [];
  let reached = 0;
  for (const name of names) {
    // A name that a secret happens to spell is none.
    if (name.start < reached) continue;
    // As a label, "Login:" or `pass=` gives a password as surely as the word itself.
    const kind = name.kind === "login" && isLabel(text, name) ? "password" : name.kind;
    for (const { value, span } of [...wordsBefore(text, name), ...wordsAfter(text, name)]) {
      const tie = value.length >= 3 && tieOf(text, name, span[0]);
      if (!tie || !isSecretValue(kind, value, tie)) continue;
      if (name.kind === "login" && /^\d+$/.test(value)) continue;
      spans.push(span);
      if (span[0] >= name.end && tie === "adjacent") reached = span[1];
    }
    if (name.kind === "password" || name.kind === "key") spans.push(...givenInNextSentence(text, name));
  }
  return spans;
}

/** As in "Ann set a new password. It is …". The sentence must be short, and end with a value that is plainly a secret. */
function givenInNextSentence(text: string, { end }: Name): Range[] {
  const { 0: both, 1: next = "" } = NEXT_SENTENCE.exec(text.slice(end, end + REACH)) ?? [""];
  const words = wordsIn(text, end + both.length - next.length, end + both.length);
  const last = words.length <= WORDS_BEFORE + 2 ? words.at(-1) : undefined;
  if (!last || looksLikeHash(last.value) || passwordLikeness(last.value) !== "strong") return [];
  const lead = text.slice(Math.max(0, last.span[0] - 16), last.span[0]);
  return INTRODUCTION.test(lead) && !OTHER_NAME.test(lead) ? [last.span] : [];
}

/** The weaker the name and the tie, the more the value itself must look like a secret. */
export function isSecretValue(kind: NameKind, value: string, tie: Tie): boolean {
  if (kind === "pin")
    return /^\d{3,8}$/.test(value) && (tie === "adjacent" || (tie === "introduced" && !YEAR.test(value)));
  if (value.length < 6 || isPlaceholder(value) || isExpression(value) || hasKnownForm(value)) return false;
  if (looksLikeHash(value)) return kind === "vague" || kind === "login" ? tie === "adjacent" : tie !== "near";
  if (looksRandom(value)) return true;
  const likeness = passwordLikeness(value);
  if (kind === "password") return likeness === "strong" || (likeness === "weak" && tie !== "near");
  return kind !== "vague" && likeness === "strong" && tie !== "near";
}

function tieOf(text: string, name: Name, at: number): Tie | undefined {
  const lead = text.slice(Math.max(0, at - 16), at);
  if (at >= name.end && /^(?:[^\p{L}\d,.;]|value|is|,(?= ?["'`]))*$/u.test(text.slice(name.end, at))) return "adjacent";
  if (OTHER_NAME.test(lead)) return undefined;
  return at >= name.end && INTRODUCTION.test(lead) ? "introduced" : "near";
}

function wordsAfter(text: string, { end }: Name): Word[] {
  const ahead = text.slice(end, end + REACH);
  const rest = ahead.split(SENTENCE_END, 1)[0] ?? "";
  // What is joined to the name, as in `Token.java`, is the rest of the name's own word.
  const own = /\w/.test(text[end - 1] ?? "") ? (/^[.#$(-][^\s=:"'`]*/.exec(rest)?.[0].length ?? 0) : 0;
  const words = wordsIn(text, end + own, end + rest.length).slice(0, WORDS_AFTER);
  const next = LEADS_ON.test(rest.slice(-20)) ? NEXT_LINE.exec(ahead.slice(rest.length)) : null;
  const line = next?.[1];
  if (!next || !line || !LONE_VALUE.test(line)) return words;
  const lineEnd = end + rest.length + next[0].length;
  const isField = /^[\w-]+[:=][^=]/.test(line) && !/^(?:value|default)/i.test(line);
  return isField ? words : [...words, ...wordsIn(text, lineEnd - line.length, lineEnd)];
}

/** As in "Use this as the password". A name that has a value after it, as in `password:`, looks no further back. */
function wordsBefore(text: string, name: Name): Word[] {
  const { kind, start } = name;
  if (kind === "login" || kind === "pin" || isLabel(text, name)) return [];
  const behind = text.slice(Math.max(0, start - REACH), start).split(SENTENCE_END);
  const words = wordsIn(text, start - (behind.at(-1)?.length ?? 0), start);
  return words.filter(({ span }) => span[1] < start).slice(-WORDS_BEFORE);
}

function isLabel(text: string, { end }: Name): boolean {
  return /^["'*]{0,2} ?[:=]/.test(text.slice(end, end + 4));
}

/** The words that start in a stretch of the text, without the punctuation around them. */
export function wordsIn(text: string, from: number, to: number): Word[] {
  return Array.from(text.slice(from, to).matchAll(WORD), ({ 0: written, index }) => {
    const opening = OPENING.exec(written)?.[0].length ?? 0;
    const value = written.slice(opening).replace(CLOSING, "");
    const start = from + index + opening;
    // A long value is judged by its start.
    const isCut = value.length > 100 && start + value.length === to;
    return { value, span: [start, isCut ? endOfRun(text, to) : start + value.length] };
  });
}

function endOfRun(text: string, from: number): number {
  return from + (/^[\w+/=.~%-]*/.exec(text.slice(from, from + 10 * REACH))?.[0].length ?? 0);
}
