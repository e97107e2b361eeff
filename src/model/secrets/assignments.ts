/** Values that are given straight to a name, where even a plain word is a secret. */
import type { Range } from "../../markdown";
import type { Name, NameKind } from "./names";
import { isExpression, isPlaceholder, looksRandom } from "./values";

/** What joins a name to a value. Markdown and JSON may wrap either, and code may put a type between them. */
const JOINT = new RegExp(
  String.raw`[\\"'\x60*\]]{0,3}(?:(?:: ?| )&?(?:str|[Ss]tring)\b\??(?= ?=))?` +
    String.raw`(?<joint>[ \t\u00a0]{0,20}(?::=|=>|::?(?!:)|：|=(?!=))|(?<=\w)>|\((?=["'])| is:? | )(?:\*\*(?!\*))?[ \t]{0,20}`,
  "y",
);
const QUOTED = /(\\?["'`]|[“‘])((?:(?!\1)(?:\\.|[^\r\n\\”’])){1,1000})(?:\1|[”’])/y;
/** A value is judged by its start, which keeps the scan linear. */
const BARE_START = /[^\s"'`\u3000-\u9fff\uff00-\uffef]{1,200}/y;
const BARE_REST = /[^\s"'`\u3000-\u9fff\uff00-\uffef]*/y;
const NEXT_FIELD = /[&;,](?=[\w-]{1,40}[=:]|\w+,\w+,)|\\n|<\/|\)\]\(/;

const VARIABLE =
  /^[A-Za-z_-]*(?:[a-z](?:Key|Token|Secret|Password)|[_-](?:key|token|secret|password|KEY|TOKEN|SECRET|PASSWORD))$/;

interface Assignment {
  readonly name: NameKind;
  /** `shell` is `NAME=value`; `phrase` is "the password is value" or `--password value`. */
  readonly form: "shell" | "pair" | "phrase";
  readonly value: string;
  readonly quoted: boolean;
  readonly endsLine: boolean;
}

/** Finds values given to names such as `API_KEY` or `password`. */
export function findAssignedSecrets(text: string, names: readonly Name[]): Range[] {
  const spans: Range[] = [];
  let reached = 0;
  for (const name of names) {
    const joint = name.start < reached || name.isQualified ? null : matchAt(JOINT, text, name.end);
    const form = joint && formOf(text, name, joint.groups?.joint ?? "");
    if (!joint || !form) continue;
    const start = name.end + joint[0].length;
    const quoted = matchAt(QUOTED, text, start);
    const value = quoted?.[2] ?? bareValue(matchAt(BARE_START, text, start)?.[0] ?? "", form);
    const from = start + (quoted?.[1]?.length ?? 0);
    let end = from + value.length;
    const endsLine = /^(?: *(?:[\r\n#]|$)|<\/|[;&]\w+=)/.test(text.slice(end, end + 20));
    if (!isSecret({ name: name.kind, form, value, quoted: quoted !== null, endsLine })) continue;
    if (!quoted && value.length > 190) end += matchAt(BARE_REST, text, end)?.[0].length ?? 0;
    spans.push([from, end]);
    reached = end;
  }
  return spans;
}

function formOf(text: string, { kind, start, end }: Name, joint: string): Assignment["form"] | undefined {
  const [before, word] = [text.slice(Math.max(0, start - 30), start), text.slice(start, end)];
  // Names such as `sort_key` are everyday code. Only "token" and `STRIPE_KEY` say enough by themselves.
  const isTelling = /^(?:token|credentials?)(?:_|$)/i.test(word) || (/^(?:KEY|PAT)/.test(word) && before.endsWith("_"));
  if (kind === "pin" || ((kind === "vague" || kind === "login") && !isTelling)) return undefined;
  if (joint === " ") {
    const isSql = /^[A-Z ]+$/.test(word) && text[end + 1] === "'";
    return isSql || /(?:^|\s)--[a-z-]*$/.test(before) ? "phrase" : undefined;
  }
  if (joint === ">") return /<[\w:-]*$/.test(before) ? "pair" : undefined;
  if (joint === "(") return /set[A-Za-z_]*$/.test(before) ? "pair" : undefined;
  if (joint.startsWith(" is")) return "phrase";
  return joint === "=" && /^[A-Z\d_]+$/.test(word) ? "shell" : "pair";
}

function bareValue(run: string, form: Assignment["form"]): string {
  const value = run.split(NEXT_FIELD, 1)[0] ?? "";
  if (/(?:\.{3}|\*{3})$/.test(value)) return value;
  return value.replace(form === "shell" ? /[.,;)\\]{1,4}$/ : /[.,;:)\]}*\\]{1,4}$/, "");
}

function isSecret({ name, form, value, quoted, endsLine }: Assignment): boolean {
  if (value.length < 4 || isPlaceholder(value)) return false;
  if (name !== "password" && /\s|^[\d.,_:-]{1,11}$|^\d{4}-\d\d-\d\d/.test(value)) return false;
  if (form === "shell") return name === "password" || name === "key" || value.length >= 8;
  if (VARIABLE.test(value) || (!quoted && isExpression(value))) return false;

  const unlikeWords =
    /\d|[A-Za-z][!@#$%^&+=]+[A-Za-z]/.test(value) && !/^(?:\d+-[a-z]+|[a-z]+-?(?:8|32|64|256))$/i.test(value);
  if (name === "password") return unlikeWords || quoted || (form === "pair" && endsLine && value.length >= 5);
  if (unlikeWords) return value.length >= (name === "key" && form === "pair" ? 6 : 8);
  if (form === "phrase") return false;
  return name === "key" && quoted ? value.length >= 8 : looksRandom(value);
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
