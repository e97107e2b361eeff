/**
 * `secrets/` takes keys, passwords and card numbers out of text before it is sent or stored. Some are known by their
 * form (rules.ts, shapes.ts, tokens.ts, cards.ts, phrases.ts). The rest are values that look like a secret (values.ts) and belong to a word that
 * names one (names.ts): assigned to it, near it, in its column or in its list. Each search takes time in proportion to the text.
 */
import { type Range, withoutPictures } from "../../markdown";
import { findAssignedSecrets } from "./assignments";
import { findCardNumbers } from "./cards";
import { findSecretsInColumns } from "./columns";
import { findCodes, findListedSecrets } from "./lists";
import { findNames } from "./names";
import { findNearbySecrets } from "./nearby";
import { findPhrases } from "./phrases";
import { findPlainPasswords } from "./plain-passwords";
import { findKnownKeys } from "./rules";
import { findShapes } from "./shapes";
import { findTokens } from "./tokens";

/** Where the secrets are, in order. No two of the spans overlap. */
export async function findSecrets(text: string): Promise<Range[]> {
  const found = [...findByPattern(text), ...(await findKnownKeys(text)), ...(await findCardNumbers(text))];
  if (found.length === 0) return [];
  const spans: [number, number][] = [];
  for (const [start, end] of [...found, ...findRepeats(text, found)].sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}

/** All that is found without a library. */
export function findByPattern(text: string): Range[] {
  const names = findNames(text);
  const searches = [
    findAssignedSecrets,
    findNearbySecrets,
    findSecretsInColumns,
    findPlainPasswords,
    findListedSecrets,
  ];
  return [
    ...findShapes(text),
    ...findTokens(text),
    ...findPhrases(text),
    ...findCodes(text),
    ...searches.flatMap((find) => find(text, names)),
  ];
}

/** A text as it may leave the machine: with no secret, and no inline picture or drawing. All outgoing text passes here. */
export function redact(text: string): Promise<string> {
  return withoutSecrets(withoutPictures(text));
}

/** Replaces each secret by `[REDACTED]`. Text without one comes back as it is. */
export async function withoutSecrets(text: string): Promise<string> {
  let result = "";
  let reached = 0;
  for (const [start, end] of await findSecrets(text)) {
    result += `${text.slice(reached, start)}[REDACTED]`;
    reached = end;
  }
  return result + text.slice(reached);
}

/** Drops what a cut has left of an emoji or the like. The API refuses a request that holds half a surrogate pair. */
export function wholeCharacters(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "");
}

/** A value that was named as a secret once is still one where it stands alone. */
function findRepeats(text: string, found: readonly Range[]): Range[] {
  const secrets = found.map((span) => text.slice(...span));
  const values = new Set(secrets.filter((value) => /\d/.test(value) && /\D/.test(value)));
  const runs =
    values.size === 0 ? [] : [/[\w-]{6,}/g, /[\w!@#$%^&*+~-]{6,}/g].flatMap((run) => [...text.matchAll(run)]);
  return runs.filter(([word]) => values.has(word)).map(({ 0: word, index }) => [index, index + word.length]);
}
