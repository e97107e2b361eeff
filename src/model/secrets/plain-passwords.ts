/** Passwords that are ordinary words, given in a sentence or after a label: "the wifi password is sunflower". */
import type { Range } from "../../markdown";
import type { Name } from "./names";
import { wordsInARow } from "./phrases";
import { isPlaceholder } from "./values";

const REACH = 200;
/** What leads from the name to its value: a colon or "is", perhaps after "for the router". */
const JOINT =
  /^[*_]{0,2}(?: (?:for|of|to|on|at|für|zum|du|de|del|para|от|для)(?: [\p{L}\d'’-]{1,20}){1,4}?)?(?<tie> ?[:：]| (?:is|was|ist|lautet|est|es)(?: now| still| just)?:?(?= )| [—–](?= )| (?:(?:was |is )?(?:changed|set|reset) )?to(?= ))(?:[ *_]{1,4}|(?<=:)[ *_]{0,4}\r?\n(?=\p{L}+ *(?:[\r\n]|$)))/u;
/** As in: use the password "sunflower". */
const QUOTED = /^( ["“'‘])(\p{L}{4,30})["”'’](?!\w)/u;
/** Only after one of these does "password to" give a value. */
const SETTING = /\b(?:change[ds]?|(?:re)?sets?|updated?)\b[^.\n]{0,30}$/i;
/** One word, where its clause ends. */
const ONE_WORD =
  /^\p{L}{4,30}(?=[*_]{0,2}(?:[ \t]*(?:[\r\n,;!)|]|\.(?!\w)|$)| \(| [—–-] | (?:and|but|until|since|now|for now)\b))/u;
/** What is said about a password, where its value might stand. */
const DESCRIPTION = new RegExp(
  `^(?:\\p{L}{2,}(?:[^e]ed|ble|less|ive|ary|[^fi]ly)|(?:in|un|non)?(?:${`correct valid secure safe known set sent
  wrong right weak strong long short simple easy hard good fine okay same different similar unique random blank empty
  missing lost stolen forgotten gone broken hidden written kept shown given taken chosen present absent private public
  important enough sufficient mandatory optional default plain plaintext clear null true false here there below above
  this that these what which where mine yours ready fresh current complex better best longer shorter stronger weaker
  something anything nothing everything somewhere elsewhere again back only also always never pending working changing
  expiring leaking failing falsch richtig sicher abgelaufen leer erforderlich faux incorrecto obligatoire requis expiré
  vide obligatorio segura seguro incorrecta correcta obligatoria`.replace(/\s+/g, "|")}))$`,
  "iu",
);

export function findPlainPasswords(text: string, names: readonly Name[]): Range[] {
  const spans: Range[] = [];
  for (const name of names) {
    if (name.kind !== "password" || name.isQualified) continue;
    const written = text.slice(name.start, name.end);
    // What is said of passwords in general gives none of them, and `pwd` is also a command.
    if (/^pwd$|(?:words|phrases|codes|wörter)$/i.test(written)) continue;
    const ahead = text.slice(name.end, name.end + REACH);
    const [, opening = "", quoted] = QUOTED.exec(ahead) ?? [];
    if (quoted && !isPlaceholder(quoted) && !DESCRIPTION.test(quoted))
      spans.push([name.end + opening.length, name.end + opening.length + quoted.length]);
    const joint = JOINT.exec(ahead);
    const tie = joint?.groups?.tie ?? "";
    if (!joint || (tie === " to" && !SETTING.test(text.slice(Math.max(0, name.start - 40), name.start)))) continue;
    const rest = ahead.slice(joint[0].length);
    const value = ONE_WORD.exec(rest)?.[0] ?? severalWords(rest, tie);
    if (!value || isPlaceholder(value) || (!/[ -]/.test(value) && DESCRIPTION.test(value))) continue;
    const start = name.end + joint[0].length;
    spans.push([start, start + value.length]);
  }
  return spans;
}

/** Words that make no sentence. After a verb there must be more of them than after a label. */
function severalWords(text: string, tie: string): string | undefined {
  const value = wordsInARow(text);
  const words = value?.split(/[ -]/) ?? [];
  const describing = words.filter((word) => DESCRIPTION.test(word)).length;
  const isLabel = /[:：]$/.test(tie);
  return words.length >= (isLabel ? 2 : 3) && describing <= Number(words.length >= 4) ? value : undefined;
}
