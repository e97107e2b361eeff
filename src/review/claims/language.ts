/** The little that code can tell of a text's language: whether it is English, and whom its pronouns mean. */

import { terms } from "../../search";

/** By language, the words for the one who speaks, and then for the one who is addressed. */
const PRONOUNS = [
  ["I me my mine myself we us our ours", "you your yours yourself"],
  ["ich mich mir mein[a-z]* wir uns unser[a-z]*", "du dich dir dein[a-z]* euch eure?[mnrs]? Ihnen"],
  ["je j me m moi mon ma mes nous notre nos", "tu te t toi ton ta tes vous votre vos"],
  ["yo me mí mis? conmigo nos nosotr[oa]s nuestr[oa]s?", "tú te ti tus? contigo usted(?:es)? vuestr[oa]s?"],
  ["eu me mim meus? minhas? comigo nós noss[oa]s?", "tu te ti teus? tuas? contigo vocês?"],
  ["io ho mi me mi[oae] miei noi nostr[oaie]", "tu hai ti te tu[oae] tuoi voi vostr[oaie]"],
  ["ik me mij mijn wij we ons onze", "je jij jou jouw jullie uw"],
  ["j[ae]g m[ie]g mina? mine mitt? vi oss vår[at]?", "du d[ie]g dina? dine ditt? dere"],
  ["ja mnie mi mój moj[aeą] moich nasz[aeą]?", "ty ciebie cię ci tobie twój twoj[aeą] wasz[aeą]?"],
  [
    "я меня мне мной мені мене мо[йяёеию] мій мы ми нас нам наш[аеиу]?",
    "ты ти тебя тебе тобі тво[йяёеию] твій вы ви вас вам ваш[аеиу]?",
  ],
].map((row) =>
  row.map((words) => new RegExp(`(?<![\\p{L}\\p{N}-])(?:${words.replaceAll(" ", "|")})(?![\\p{L}\\p{N}-])`, "giu")),
);
/** The same for Chinese, Japanese and Korean, where no space sets a pronoun apart. */
const UNSPACED = [/我|私|僕|俺|나는|내가|저는|제가|우리/g, /你|您|妳|あなた|君|너는|네가|당신/g];

/** A pronoun's place in a text, and whom it means. */
export interface Pronoun {
  readonly at: number;
  readonly means: "speaker" | "addressee";
}

/** Gives a reader of pronouns in the language of `whole`. One word may be "I" in one language and "you" in another. */
export function pronounReader(whole: string): (text: string) => Pronoun[] {
  const sample = whole.slice(0, SAMPLE).toLowerCase();
  const hits = (row: readonly RegExp[]): number => new Set(row.flatMap((words) => sample.match(words) ?? [])).size;
  const rows = isForeign(sample) ? [...PRONOUNS, UNSPACED] : PRONOUNS.slice(0, 1);
  const most = Math.max(...rows.map(hits));
  const likely = rows.filter((row) => hits(row) === most);
  return (text: string): Pronoun[] =>
    likely
      .flatMap((row) =>
        row.flatMap((words, person) =>
          Array.from(
            text.matchAll(words),
            ({ index }): Pronoun => ({ at: index, means: person ? "addressee" : "speaker" }),
          ),
        ),
      )
      .sort((a, b) => a.at - b.at);
}

const SAMPLE = 4000;

/** Whether a text lacks the small words that English is full of. The shortest are words of other languages too. */
export function isForeign(text: string): boolean {
  const words = text.match(/\p{L}+/gu) ?? [];
  const small = words.filter((word) => /^[a-z]+$/i.test(word) && terms(word).length === 0);
  if (small.filter(({ length }) => length > 2).length >= 0.08 * words.length) return false;
  return small.length < 0.2 * words.length || words.some((word) => /[^a-z]/i.test(word));
}
