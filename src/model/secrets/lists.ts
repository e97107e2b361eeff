/** Secrets in the lines under a heading or a lead-in that names them, and runs of codes for a second factor. */
import { headingLevel, isListItem, type Range, withoutBullet } from "../../markdown";
import type { Name, NameKind } from "./names";
import { isSecretValue, wordsIn } from "./nearby";
import { hasKnownForm, isPlaceholder } from "./values";

/** A longer line is a sentence, and no heading. */
const LONGEST_HEADING = 60;
/** What may follow the name in a heading. "Password hashing" is only about passwords. */
const AFTER_NAME = /^[\s*_:：#]*$|^ (?:(?:for|of|to|and|list|für|und|pour|et|de|para|y) |list\b|[&(/])/i;
const LONGEST_LINE = 200;

const CODE_NAME =
  /(?:recovery|backup|scratch|2fa|mfa|two-factor|one-time)[ _-]?codes?|(?<![a-z])(?:[th]?otp|2fa|mfa|authenticator)[ _-](?:setup )?(?:seed|secret|key)/gi;
const CODE = String.raw`(?:[a-z2-7]{4}(?: [a-z2-7]{4}){3,7}|(?=[a-z-]{0,30}\d)[a-z\d]{4,64}(?:-[a-z\d]{4,8}){0,7}|[a-z]{16,64})(?!\w|-\w)`;
const BETWEEN = String.raw`(?:[\s,;*"'\x60[\]-]|\d\d?[.)] |and ){1,12}`;
const CODES = new RegExp(
  String.raw`^(?:[^\n.:=]{0,40}?(?:[:：=]| (?:is|are)\b|(?=\r?\n)))?${BETWEEN}(${CODE}(?:${BETWEEN}${CODE}){0,30})`,
  "i",
);

export function findListedSecrets(text: string, names: readonly Name[]): Range[] {
  const spans: Range[] = [];
  let reached = 0;
  for (const { kind, start, end, isQualified } of names) {
    if (start < reached || kind === "vague" || isQualified) continue;
    const before = text.slice(Math.max(0, start - LONGEST_HEADING), start).split("\n");
    const [rest = ""] = text.slice(end, end + LONGEST_HEADING).split(/\r?\n/, 1);
    const line = `${before.at(-1)}${text.slice(start, end)}${rest}`;
    if (line.length >= LONGEST_HEADING || !AFTER_NAME.test(rest)) continue;
    for (const [from, to] of linesUnder(line, text, end + rest.length)) {
      spans.push(...secretsInLine(text, from, to, kind === "login" ? "password" : kind));
      reached = to;
    }
  }
  return spans;
}

/** A heading has its section, an item what is nested in it, and any other line the list or the lines that follow it. */
function* linesUnder(lead: string, text: string, from: number): Generator<Range> {
  const level = headingLevel(withoutBullet(lead.trimStart()));
  const depth = isListItem(lead.trimStart()) && level === 0 ? lead.search(/\S/) : -1;
  const lines = /\n([^\r\n]*)/g;
  let hasBegun = false;
  lines.lastIndex = from;
  for (let found = lines.exec(text); found; found = lines.exec(text)) {
    const line = found[1] ?? "";
    const own = headingLevel(withoutBullet(line.trimStart()));
    if (line.trim() === "") {
      if (level === 0 && hasBegun) return;
    } else if (line.search(/\S/) <= depth || (own > 0 && (level === 0 || own <= level))) return;
    else if (own === 0) {
      hasBegun = true;
      if (line.length <= LONGEST_LINE) yield [found.index + 1, lines.lastIndex];
    }
  }
}

/** The value of an entry stands alone, or after its label. In a sentence, nothing says which word would be the secret. */
function secretsInLine(text: string, from: number, to: number, kind: NameKind): Range[] {
  const entry = withoutBullet(text.slice(from, to).trimStart());
  const label = /^[^:：=]{1,40}?(?:[:：=]+[*_]*(?!\/)|\s[-–—→|]\s)/.exec(entry)?.[0] ?? "";
  const words = wordsIn(text, to - entry.length + label.length, to);
  if (!label && words.length > 3) return [];
  const isPlain = (value: string): boolean =>
    kind === "password" && label !== "" && /^[a-z]{6,}$/.test(value) && !isPlaceholder(value);
  const isAlone = words.length === 1;
  return words
    .filter(({ value }) => isSecretValue(kind, value, isAlone ? "introduced" : "near") || (isAlone && isPlain(value)))
    .map(({ span }) => span);
}

export function findCodes(text: string): Range[] {
  return Array.from(text.matchAll(CODE_NAME)).flatMap(({ 0: name, index }): Range[] => {
    const from = index + name.length;
    const { 0: whole = "", 1: codes = "" } = CODES.exec(text.slice(from, from + 1000)) ?? [];
    const isCode = codes.length >= 6 && !hasKnownForm(codes) && /\d|^[A-Z ]+$/.test(codes);
    return isCode ? [[from + whole.length - codes.length, from + whole.length]] : [];
  });
}
