/** What a value looks like, whatever stands around it. */

const REFERENCE =
  /^(?:\$[{(A-Za-z_]|\$\d$|%\w+%|%s$|[<{[(…]|#\{|\.\.|[~.]?\/(?:[a-z.]+|[A-Z][a-z]+)(?:\/|$)|[A-Z]:\\|\w+:\/\/)/;
const FILLER =
  /^(?:[\w-]{0,12}(?:\.{3}|…|\*{3,}|x{4,})|\W+|(?:your|my|the)[a-z _-]*[ _-](?:key|token|secret|password|here))$/i;
const NOT_A_VALUE =
  /^(?:true|false|yes|null|nil|none|undefined|string|str|text|number|boolean|bool|required|optional|unset|empty|hidden|unchanged|changed|expired|reset|inherit|write|read|todo|password|secret|token)$/i;

/** Things with digits or signs in them that have a form of their own. */
const WELL_KNOWN = [
  /^[\w.+-]*@[\w-]+(?:[./][\w-]+)*\.[a-z]{2,}$|^@[\w/-]+$/, // a mail address or a handle
  /^[\w./@~-]+\.[a-z]{1,5}\d?(?::\d+){0,2}(?:[/#?].*)?$/, // a file or a host
  /^[a-z]+\/[\w/.-]*[a-z]{4}[\w/.-]*\/[a-z\d._-]+$/, // a path
  /^(?:[A-Za-z@/_-]*[v@-])?\d+(?:\.[\dx]+)+.{0,20}$/, // a version
  /^\d{1,4}[-/:](?:\d\d?|[A-Z][a-z]{2})(?:[-/:T_]|$)/, // a date or a time
  /^(?:[A-Z]{2,10}|[a-z]{2,10})[-#]\d{1,6}$|^#/, // a ticket or a tag
  /^\d+\+?-?[a-z-]+$|^1Password/, // a measure, as in "12-character"
  /^(?:sha|aes|rsa|md|utf|base|u?int|argon|pbkdf|ed|x|oauth|fido|wpa|[her]s|pkcs|ipv|tls)-?\d+(?:[a-z]{0,2}|-[\w-]+)$/i,
  /\]\(|\[\[|\]\]|:\/\/|\$\{|\{\{/, // a link or a template
];
const EXPRESSION = /^[A-Za-z_][A-Za-z_-]*(?:(?:\??\.|\/)[A-Za-z_-]+\d{0,2}(?!\w)|[([<])/;
const HASH = /^(?:0x)?(?:[\da-f]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;

/** Whether a value only stands for a secret: `$TOKEN`, `<your key>`, `****`, `string`. */
export function isPlaceholder(value: string): boolean {
  return REFERENCE.test(value) || FILLER.test(value) || NOT_A_VALUE.test(value);
}

/** Whether it reads as code that gives a value, such as `config.token` or `getToken(user)`. */
export function isExpression(value: string): boolean {
  return EXPRESSION.test(value) && !looksRandom(value);
}

/** Hexadecimal, or a UUID. Keys look like this, but so do hashes and ids. */
export function looksLikeHash(value: string): boolean {
  return HASH.test(value) && /[a-f]/i.test(value);
}

/** Whether a machine drew it: it is long, and few of its letters make up words. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.~%:-]+$/.test(value) || !/[A-Za-z\d]{10}/.test(value)) return false;
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const letters = parts.join("").length;
  const inWords = parts.filter(isPronounceable).join("").length;
  return letters < parts.length * 3 || inWords < letters * (/\d[A-Za-z]+\d/.test(value) ? 0.75 : 0.55);
}

function isPronounceable(letters: string): boolean {
  const vowels = letters.match(/[aeiouy]/gi)?.length ?? 0;
  return letters.length >= 3 && vowels * 5 >= letters.length && !/[^aeiouy]{5}/i.test(letters);
}

/**
 * How much a value is like a password. A `weak` one, such as "hunter2", could also be the name of a server. A `strong`
 * one mixes three kinds of character.
 */
export function passwordLikeness(value: string): "strong" | "weak" | undefined {
  if (value.length < 6 || isPlaceholder(value) || isExpression(value) || hasKnownForm(value)) return undefined;
  const [hasDigit, hasSign] = [/\d/.test(value), /[!@#$%^&*+?~][\p{L}\d]|\d[!@#$%^&*+?~]/u.test(value)];
  if (!/\p{L}/u.test(value)) return /^\d+$/.test(value) ? "weak" : undefined;
  if (!hasDigit && !hasSign) return looksRandom(value) ? "strong" : undefined;
  const kinds = [hasDigit, hasSign, /\p{Ll}/u.test(value), /\p{Lu}/u.test(value)].filter(Boolean).length;
  return (kinds >= 3 && value.length >= 7) || (looksRandom(value) && !looksLikeHash(value)) ? "strong" : "weak";
}

export function hasKnownForm(value: string): boolean {
  return WELL_KNOWN.some((form) => form.test(value));
}
