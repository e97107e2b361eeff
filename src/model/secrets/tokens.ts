/**
 * Tokens that no word names and no rule set knows yet. Most services make one from a short prefix and a random body.
 * Ids are made the same way, so the less the prefix says, the longer the body must be.
 */
import type { Range } from "../../markdown";
import { looksRandom } from "./values";

/** A run that stands by itself, and is no part of an address or a path. */
const RUN = /(?<![\w/.+%~\\@#^?&-])[A-Za-z\d][\w+/=.~%-]{19,}/g;
const FILE_OR_HOST = /\.[a-z]{2,5}\d?(?:\/|$)/;
/** One to three short parts, each with its separator. */
const PREFIX = /^(?:[a-z][a-z\d]{1,9}|[A-Z]{2,10})[_.-](?:(?:[a-z][a-z\d]{0,6}|[A-Z]{2,6}|\d)[_.-]){0,2}/;
/** A prefix that says what follows: by a part such as `live` or `pat`, or as GitLab's and Slack's families do. */
const OF_A_TOKEN =
  /^(?:gl[a-z]{1,5}|xox[a-z]|sq0[a-z]{3}|hv[sbr]|tskey)[_.-]|(?:^|[_.-])(?:sk|api|key|[aps]at|tkn|token|secret|oauth|live|prod)[_.-]/i;
/** A prefix or a word before the run that says that it is an id, a hash or a public key. */
const OF_AN_ID =
  /(?:^|[^a-z])(?:(?:uu|gu|c)?id|sha\d*|md5|hash|digest|checksum|integrity|fingerprint|commit|rev|build|cache|pk|pub|public key|ssh-\w+|nistp\d+|address|msg|req|resp|rs|fc|call|toolu|run|job|trace|span|session|user|file|doc|item|node|image|img|tx)(?: is)?[\s"'`:=(*_.-]{1,5}$/i;
/** What leads to other random text: a key such as `revisionId`, a part of an address, or the start of encoded data. */
const OF_DATA = /[a-z]Id["']?[:=][\s"'>|-]*$|[?&][\w-]+=\S*$|base64,$/;
const SHORTEST = { announced: 16, prefixed: 32, hexadecimal: 40, bare: 48 };

export function findTokens(text: string): Range[] {
  const spans: Range[] = [];
  for (const { 0: run, index } of text.matchAll(RUN)) {
    // In `name=value`, the value is judged.
    const start = index + (/^[A-Za-z_-]{1,30}=(?!=)/.exec(run)?.[0].length ?? 0);
    let end = index + run.length;
    while (text[end - 1] === ".") end--;
    const value = text.slice(start, Math.min(end, start + 400));
    if (FILE_OR_HOST.test(value)) continue;
    const before = text.slice(Math.max(0, start - 40), start);
    const isBare = (): boolean =>
      isBareToken(value) && !OF_AN_ID.test(before) && !OF_DATA.test(before) && !isInBlock(text, start, end);
    if (isPrefixedToken(value) || isBare()) spans.push([start, end]);
  }
  return spans;
}

function isPrefixedToken(value: string): boolean {
  const prefix = PREFIX.exec(value)?.[0];
  if (!prefix) return false;
  const body = value.slice(prefix.length);
  if (OF_A_TOKEN.test(prefix) && !/^pk/.test(prefix))
    return body.length >= SHORTEST.announced && (isMixed(body) ? isScrambled(body) : hasLongRun(body, 24));
  if (OF_AN_ID.test(prefix)) return false;
  if (isMixed(body)) return body.length >= SHORTEST.prefixed && /[A-Za-z\d]{16}/.test(body) && isScrambled(body);
  return hasLongRun(body, SHORTEST.hexadecimal) && !body.includes("/");
}

/** Hashes are hexadecimal, or have the length of 32, 48 or 64 bytes in base64. Public SSH keys open with `AAAA`. */
function isBareToken(value: string): boolean {
  if (value.length < SHORTEST.bare || /^AAAA[BCE]|^sha\d+-|^[\w+/]{86}==$|%/.test(value)) return false;
  return isMixed(value) && /[A-Za-z\d]{24}/.test(value) && isScrambled(value);
}

/** Whether it is one line of a block of encoded data, such as a certificate. */
function isInBlock(text: string, start: number, end: number): boolean {
  return (
    /[\w+/]{40}\r?\n[ \t]*$/.test(text.slice(Math.max(0, start - 50), start)) ||
    /^\r?\n[ \t]*[\w+/]{40}/.test(text.slice(end, end + 50))
  );
}

function isMixed(body: string): boolean {
  return [/[a-z]/g, /[A-Z]/g].every((letter) => (body.match(letter)?.length ?? 0) >= 3);
}

/** Separators may fall anywhere in a random body. */
function isScrambled(body: string): boolean {
  return looksRandom(body.replace(/[^A-Za-z\d]/g, "0"));
}

function hasLongRun(body: string, length: number): boolean {
  return (body.match(/[A-Za-z\d]+/g) ?? []).some((run) => run.length >= length && looksRandom(run));
}
