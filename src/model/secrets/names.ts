/** The words that name a secret, in prose and inside identifiers such as `dbPassword`. */
import { looksRandom } from "./values";

/**
 * A `password` may be any text that a person chose, and a `login` line may hold one. A `key` is made by a machine. A
 * `vague` name, such as "token", mostly means something else. A `pin` is a few digits.
 */
export type NameKind = "password" | "login" | "key" | "vague" | "pin";

export interface Name {
  readonly kind: NameKind;
  readonly start: number;
  /** The end of the whole identifier, as in `API_KEY_STAGING`. */
  readonly end: number;
  /** Whether the identifier goes on after the name, so that it may be only about a secret. */
  readonly isQualified: boolean;
}

/** `long` names count inside any word. `short` ones count only as a word, or as one word of an identifier. */
const NAMES: Record<NameKind, { readonly long: string; readonly short: string }> = {
  password: {
    long: `pass(?:word(?!less)|wd|phrase|code|wort|wört|ord)|(?:require|store|key|ssh)pass|identified by|kennwort
      |mots? de passe|contrase[ñn]a|palavra-passe|wachtwoord|lösenord|adgangskode|salasana|hasło|jelszó|[şŞ]ifre
      |mật khẩu|kata sandi|парол|κωδικ[όο]|סיסמ|كلمة ال(?:مرور|سر)|رمز عبور|पासवर्ड|รหัสผ่าน|密[码碼]|口令|パスワード
      |비밀 ?번호|암호`,
    short: "pwd?|psk|mdp|senha|heslo|haslo",
  },
  key: {
    long: `(?:api|access|secret|private|auth|account|signing|encryption|master|licen[cs]e|product|stream|app)[_ .-]?key
      |secret_key_base|(?:recovery|backup)[_ -]?code|api[ -]?(?:schlüssel|ключ|キー|키)|cl[ée] (?:d['’])?api
      |密[钥鑰]|秘[钥密]鍵?|シークレット`,
    short: "secret[os]?|секрет",
  },
  login: {
    long: "credential|zugangsdaten|identifiants|логин",
    short: "pass|logins(?=[*:]*\\r?\\n)|login|creds|clave|parola",
  },
  vague: {
    long: "token(?!i[sz])|schlüssel|токен|ключ|令牌|トークン|토큰|signature|webhook|sess(?:ion)?id(?==)",
    short: "keys?|pat|auth|sig|cookie|bearer|cl[ée]|clef|jeton|chave|chiave|sleutel|klucz",
  },
  pin: {
    long: "暗証番号|geheimzahl|пин-?код|(?:security|door|gate|alarm|access) code",
    short: "pins(?=[*:]*\\r?\\n)|pin|puk|cvv|cvc",
  },
};
const KINDS = Object.keys(NAMES) as NameKind[];
const NAME = new RegExp(
  [...KINDS.map((kind) => NAMES[kind].long), ...KINDS.map((kind) => NAMES[kind].short)]
    .map((words) => `(${words.replace(/\n */g, "")})`)
    .join("|"),
  "gi",
);
const LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}]/u;
/** A word's ending, then the further words of an identifier. */
const REST = /[a-zà-ÿа-я]{0,12}(?<more>(?:_[A-Za-z\d]{1,12}|[A-Z][a-z]{1,11}){0,3})\d{0,2}/y;
/** `password_hash` and `tokenId` hold no secret. */
const ONLY_ABOUT = /(?:ids?|name|file|path|dir|hash|digest|count|ur[il]|type|length|field|arn|ref|version|at)$/i;
const SAME_SECRET = /^(?:_(?:\d+|prod|dev|test|live))?$/i;

export function findNames(text: string): Name[] {
  const names: Name[] = [];
  for (const match of text.matchAll(NAME)) {
    const { 0: word, index: start } = match;
    const group = match.indexOf(word, 1) - 1;
    const isShort = group >= KINDS.length;
    if (isShort && !standsAlone(text, start, start + word.length)) continue;
    REST.lastIndex = start + word.length;
    const more = REST.exec(text)?.groups?.more ?? "";
    // In a longer run, what follows the name may already be its value.
    const end = /\w/.test(text[REST.lastIndex] ?? "") ? start + word.length : REST.lastIndex;
    if (ONLY_ABOUT.test(more) || /^public[_ -]?$/i.test(text.slice(Math.max(0, start - 7), start).trimStart()))
      continue;
    // By itself "pass" is an everyday verb, but not in `db.pass` or `smtpPass`.
    const isPassword = /^pass$/i.test(word) && /[\w.-]/.test(text[start - 1] ?? "");
    const kind = isPassword ? "password" : (KINDS[group % KINDS.length] ?? "vague");
    names.push({ kind, start, end, isQualified: !SAME_SECRET.test(more) });
  }
  return names;
}

/** A few letters also turn up by chance in a random run. */
function standsAlone(text: string, start: number, end: number): boolean {
  if (!isBoundary(text, start) || !isBoundary(text, end)) return false;
  const before = /[\w+-]*$/.exec(text.slice(Math.max(0, start - 20), start))?.[0] ?? "";
  const after = /^[\w+-]*/.exec(text.slice(start, end + 20))?.[0] ?? "";
  return !looksRandom(before + after);
}

/** Whether a word starts or ends here, counting the humps of `camelCase`. */
function isBoundary(text: string, at: number): boolean {
  const [before = "", after = ""] = [text[at - 1], text[at]];
  return !LETTER.test(before) || !LETTER.test(after) || (/[a-z]/.test(before) && /[A-Z]/.test(after));
}
