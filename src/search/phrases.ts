/** Pairs of words that recur. Most pairs occur only once, so they are counted by hash and never cut out as strings. */
import { codeUnits, NumberList, repeatedIn } from "./typed-arrays";

const PHRASE = /(?<![\p{L}\p{N}'’-])\p{L}{3,} \p{L}{3,}(?![\p{L}\p{N}'’-])/uy;
const LETTER = /\p{L}/u;
const SPACE = 32;

/** In lower case, the phrases of two words that at least so many of the texts hold, in the order met. */
export function recurringPhrases(texts: readonly string[], fewest: number): string[] {
  const lowered = texts.map((text) => text.toLowerCase());
  const [hashes, starts] = [new NumberList(), new NumberList()];
  const ends = lowered.map((text) => {
    addPairs(text, hashes, starts);
    return hashes.length;
  });
  const common = repeatedIn(hashes, fewest);
  const phrases = new Map<string, { holders: number; last: number }>();
  for (let at = 0, holder = 0; at < hashes.length; at++) {
    while (at >= (ends[holder] as number)) holder++;
    if (!common.has(hashes.items[at] as number)) continue;
    PHRASE.lastIndex = starts.items[at] as number;
    const phrase = PHRASE.exec(lowered[holder] as string)?.[0];
    if (phrase === undefined) continue;
    const seen = phrases.get(phrase);
    if (seen?.last !== holder) phrases.set(phrase, { holders: (seen?.holders ?? 0) + 1, last: holder });
  }
  return [...phrases].flatMap(([phrase, { holders }]) => (holders >= fewest ? [phrase] : []));
}

/** Adds the hash and the start of every two runs of letters that have one space between them. */
function addPairs(text: string, hashes: NumberList, starts: NumberList): void {
  const units = codeUnits(text);
  let [formerStart, formerEnd, formerHash] = [0, -2, 0];
  for (let start = 0, end = 0; start < text.length; start = ++end) {
    let hash = 0x811c9dc5 | 0;
    for (; end < text.length && isLetter(units[end] as number); end++)
      hash = Math.imul(hash ^ (units[end] as number), 0x01000193);
    if (end === start) continue;
    if (formerEnd === start - 1 && units[formerEnd] === SPACE) {
      hashes.push(Math.imul(formerHash, 31) + hash);
      starts.push(formerStart);
    }
    formerStart = start;
    formerEnd = end;
    formerHash = hash;
  }
}

function isLetter(unit: number): boolean {
  return unit < 128 ? unit >= 97 && unit <= 122 : LETTER.test(String.fromCharCode(unit));
}
