/**
 * `secrets/` takes keys and passwords out of text before it is sent or stored. It finds them in three ways: by their
 * shape (here), by the name that they are assigned to (assignments.ts), and by secretlint's rules (rules.ts).
 */
import { type Range, withoutPictures } from "../../markdown";
import { findAssignedSecrets, isPlaceholder } from "./assignments";
import { findKnownKeys } from "./rules";

/** Secrets known by their shape. Each match ends with the secret, which is its first group. */
const SHAPES: readonly RegExp[] = [
  /:\/\/[^\s:/?#]{0,200}:(?!\d{1,5}[/?#])([^\s/"'`]{1,300})(?=@[\w[])/g,
  /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,300})(?=(?::x-oauth-basic)?@)/gi,
  /\bBearer[ \t]{1,4}((?=[\w.~+/-]{0,100}\d|[a-z]{20})[\w.~+/-]{7,}[\w-]=*)/gi,
  /\bAuthorization["']?:[ \t"']{0,4}(?:Basic|Bearer|Token)[ \t]{1,4}(?![A-Z_]+\b(?<=TOKEN|KEY))([\w.~+/-]{7,}[\w-]=*)/gi,
  /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']{1,300})/g,
  /\b(?:mysql(?:dump|admin)?|mariadb)\b[^\n]{0,200}? -p["']?([^\s"'`]{3,300})/g,
  /\b(?:sshpass|docker login\b[^\n]{0,200}?) -p ?["']?([^\s"'`]{3,300})/g,
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/g,
  /\b((?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|hf_[A-Za-z]{34}\b)/g,
  /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|pypi-AgE)(?=[\w-]{0,60}[A-Za-z\d]{12})(?=[\w-]{0,60}\d)[\w-]{16,})/g,
  // The END line is optional, since pasted keys get cut short.
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s>]|\\[rn]){1,40}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,100}){0,4}(?:(?:[\s>]|\\[rn]){0,40}[A-Za-z\d+/=]{16,})+(?:(?:[\s>]|\\[rn]){1,40}[A-Za-z\d+/=]{1,15}(?=[\r\n\\]| -|$)){0,2}(?:(?:[\s>]|\\[rn]){0,40}-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?)/g,
];

/** A text as it may leave the machine: with no secret, and no inline picture or drawing. All outgoing text passes here. */
export function redact(text: string): Promise<string> {
  return withoutSecrets(withoutPictures(text));
}

/** Replaces each secret by `[REDACTED]`. Text without one comes back as it is. */
export async function withoutSecrets(text: string): Promise<string> {
  const found = [...findShapes(text), ...findAssignedSecrets(text), ...(await findKnownKeys(text))];
  if (found.length === 0) return text;

  let result = "";
  let reached = 0;
  for (const [start, end] of [...found, ...findRepeats(text, found)].sort((a, b) => a[0] - b[0])) {
    if (start >= reached) result += `${text.slice(reached, start)}[REDACTED]`;
    reached = Math.max(reached, end);
  }
  return result + text.slice(reached);
}

/** Drops what a cut has left of an emoji or the like. The API refuses a request that holds half a surrogate pair. */
export function wholeCharacters(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "");
}

function findShapes(text: string): Range[] {
  const spans: Range[] = [];
  for (const shape of SHAPES) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      const secret = match[1] ?? "";
      if (isPlaceholder(secret) || /^pass(?:word)?$/i.test(secret)) continue;
      spans.push([shape.lastIndex - secret.length, shape.lastIndex]);
    }
  }
  return spans;
}

/** A value that was named as a secret once is still one where it stands alone. */
function findRepeats(text: string, found: readonly Range[]): Range[] {
  const secrets = found.map((span) => text.slice(...span));
  const values = new Set(secrets.filter((value) => /\d/.test(value) && /\D/.test(value)));
  const repeats = [...text.matchAll(/[\w-]{6,}/g)].filter(([word]) => values.has(word));
  return repeats.map(({ 0: word, index }) => [index, index + word.length]);
}
