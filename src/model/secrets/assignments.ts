import type { Range } from "../../markdown";

const PASSWORD = "pass(?:word|wd|phrase)|[_-](?:pass|pwd)|密码|パスワード";
const KEY =
  "(?:api|access|secret|private|auth|account|signing|encryption|master|license)[_ -]?key|secret(?:_key_base)?";
const VAGUE = "token|credentials?|_key|_pat";

/** A name that suggests a secret, then what joins it to a value. Markdown and JSON may wrap either. */
const HEAD = new RegExp(
  `(?:(?<password>${PASSWORD})|${KEY}|(?<vague>${VAGUE}))(?:_(?:\\d{1,2}|prod|dev|test|live))?` +
    String.raw`[\\"'\x60*\]]{0,3}(?<joint>[ \t]{0,20}(?::=|=>|::?(?!:)|：|=(?!=))| is:? | )(?:\*\*(?!\*))?[ \t]{0,20}`,
  "gi",
);
const QUOTED = /(\\?["'`]|[“‘])((?:(?!\1)(?:\\.|[^\r\n\\”’])){1,1000})(?:\1|[”’])/y;
/** A value is judged by its start, which keeps the scan linear. */
const BARE_START = /[^\s"'`\u3000-\u9fff\uff00-\uffef]{1,200}/y;
const BARE_REST = /[^\s"'`\u3000-\u9fff\uff00-\uffef]*/y;
const NEXT_FIELD = /[&;,](?=[\w-]{1,40}[=:])|\\n|<\//;

const REFERENCE = /^(?:\$[{(A-Za-z_]|\$\d$|%\w+%|%s$|[<{[(…]|#\{|\.\.|[~.]?\/[a-z.]+(?:\/|$)|[A-Z]:\\|\w+:\/\/)/;
const FILLER =
  /^(?:[\w-]{0,12}(?:\.{3}|…|\*{3,}|x{4,})|\W+|(?:your|my|the)[a-z _-]*[ _-](?:key|token|secret|password|here))$/i;
const NOT_A_VALUE =
  /^(?:true|false|yes|null|nil|none|undefined|string|str|text|number|boolean|bool|required|optional|unset|empty|hidden|unchanged|changed|expired|reset|inherit|write|read|todo|password|secret|token)$/i;
const EXPRESSION = /^[A-Za-z_][A-Za-z_-]*(?:(?:\??\.|\/)[A-Za-z_-]+\d{0,2}(?!\w)|[([<])/;
const VARIABLE =
  /^[A-Za-z_-]*(?:[a-z](?:Key|Token|Secret|Password)|[_-](?:key|token|secret|password|KEY|TOKEN|SECRET|PASSWORD))$/;

/** Whether a value only stands for a secret: `$TOKEN`, `<your key>`, `****`. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || FILLER.test(value);
}

interface Assignment {
  readonly name: "password" | "key" | "vague";
  /** `shell` is `NAME=value`; `phrase` is "the password is value" or `--password value`. */
  readonly form: "shell" | "pair" | "phrase";
  readonly value: string;
  readonly quoted: boolean;
  readonly endsLine: boolean;
}

/** Finds values given to names such as `API_KEY` or `password`. */
export function findAssignedSecrets(text: string): Range[] {
  const spans: Range[] = [];
  let reached = 0;
  for (const head of text.matchAll(HEAD)) {
    if (head.index < reached) continue;
    const form = formOf(text, head);
    if (!form) continue;
    const start = head.index + head[0].length;
    const quoted = matchAt(QUOTED, text, start);
    const value = quoted?.[2] ?? bareValue(matchAt(BARE_START, text, start)?.[0] ?? "", form);
    const from = start + (quoted?.[1]?.length ?? 0);
    let end = from + value.length;
    const name = head.groups?.password ? "password" : head.groups?.vague ? "vague" : "key";
    const endsLine = /^ *(?:[\r\n#]|$)/.test(text.slice(end, end + 20));
    if (!isSecret({ name, form, value, quoted: quoted !== null, endsLine })) continue;
    if (!quoted && value.length > 190) end += matchAt(BARE_REST, text, end)?.[0].length ?? 0;
    spans.push([from, end]);
    reached = end;
  }
  return spans;
}

function formOf(text: string, head: RegExpExecArray): Assignment["form"] | undefined {
  const joint = head.groups?.joint;
  if (joint === " ") {
    const isFlag = /(?:^|\s)--[a-z-]*$/.test(text.slice(Math.max(0, head.index - 30), head.index));
    return isFlag ? "phrase" : undefined;
  }
  if (joint?.startsWith(" is")) return "phrase";
  // Names such as `sort_key` are everyday code; only `STRIPE_KEY` suggests a secret.
  if (/^_(?:key|pat)/.test(head[0])) return undefined;
  return joint === "=" && /^[A-Z\d_]+=$/.test(head[0]) ? "shell" : "pair";
}

function bareValue(run: string, form: Assignment["form"]): string {
  const value = run.split(NEXT_FIELD, 1)[0] ?? "";
  if (/(?:\.{3}|\*{3})$/.test(value)) return value;
  return value.replace(form === "shell" ? /[.,;)\\]{1,4}$/ : /[.,;:)\]}*\\]{1,4}$/, "");
}

function isSecret({ name, form, value, quoted, endsLine }: Assignment): boolean {
  if (value.length < 4 || isPlaceholder(value) || NOT_A_VALUE.test(value)) return false;
  if (name !== "password" && /\s|^[\d.,_:-]{1,11}$|^\d{4}-\d\d-\d\d/.test(value)) return false;
  if (form === "shell") return name !== "vague" || value.length >= 8;
  if (VARIABLE.test(value) || (!quoted && EXPRESSION.test(value))) return false;

  const unlikeWords =
    /\d|[A-Za-z][!@#$%^&+=]+[A-Za-z]/.test(value) && !/^(?:\d+-[a-z]+|[a-z]+-?(?:8|32|64|256))$/i.test(value);
  if (name === "password") return unlikeWords || quoted || (form === "pair" && endsLine && value.length >= 6);
  if (unlikeWords) return value.length >= (name === "key" && form === "pair" ? 6 : 8);
  if (form === "phrase") return false;
  return name === "key" && quoted
    ? value.length >= 8
    : /[A-Za-z]{16}/.test(value) && !/^[a-zA-Z][a-z]+(?:[A-Z][a-z]{2,})+$/.test(value);
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
