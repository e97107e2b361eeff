/** What belongs to any finished change, such as its tests. Having to ask for it afterwards is a correction. */

import { bestFirst, groupBy } from "../../base";
import { asSentence, type Clause, clausesOf } from "./clauses";
import { daysIn, FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";

const WORD = String.raw`(?!(?:to|for|in|of|and|the|that|this|it)\b)[\w-]+(?<!ings?)`;
/** Before a noun, as in "test data", the word names something else. */
const TEST = String.raw`test(?! (?!(?:for|if|when|after|as|that|which|to|so|cases?)\b)\w)`;
const THINGS = `tests|${TEST}|docs|documentation|changelog|readme|types|comments|translations`;
/** Tests of any sort count. Other words around the thing pick out one piece of it, which makes the order a task. */
const UPKEEP = new RegExp(
  String.raw`^(add|write|update) (?:(?:${WORD} ){0,4}(?=test)|(?:the|some) )?@?(${THINGS})(?:\.md|/[\w/]+)?(?:$| (?!(?:first|with|in|on|about|above|below|of|from|files?|folder|page|section|data|scripts?|helpers?)\b))`,
  "i",
);

/** The changes after which each thing is due. */
const OCCASIONS: Readonly<Record<string, string>> = {
  tests: "behaviour or fix a bug",
  documentation: "behaviour that it describes",
  readme: "behaviour that it describes",
  changelog: "behaviour",
};

/** The thing that an order asks to have kept up, such as "tests". */
export function upkeepIn(order: string): string | undefined {
  const thing = UPKEEP.exec(order)?.[2]?.toLowerCase();
  return thing?.replace(/^test$/, "tests").replace(/^docs$/, "documentation");
}

export function repeatedUpkeep(remarks: readonly Remark[]): Repeat[] {
  const orders = remarks.flatMap(clausesOf).filter(({ isOrder, from, to }) => isOrder && from === to);
  return [...groupBy(orders, ({ text }) => upkeepIn(text))].flatMap(([thing, said]) => {
    // A session that opens with it was called in for that task.
    const later = [...new Set(said.map(({ remark }) => remark))].filter(({ message }) => !message.opens);
    if (!thing || sessionsIn(later) < FEWEST_SESSIONS || daysIn(later) < 2) return [];
    const verb = usualVerb(said);
    const gist = verb === "update" ? `update the ${thing}` : `${verb} ${thing}`;
    const when = `whenever you change ${OCCASIONS[thing] ?? "what they describe"}`;
    return [{ text: asSentence(`${gist} ${when}`), gist, remarks: later }];
  });
}

function usualVerb(orders: readonly Clause[]): string {
  const byVerb = groupBy(orders, ({ text }) => UPKEEP.exec(text)?.[1]?.toLowerCase());
  return bestFirst([...byVerb], ([, own]) => own.length)[0]?.[0] ?? "add";
}
