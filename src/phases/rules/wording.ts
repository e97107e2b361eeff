/** Has a model find repeats in different words, and word them. Code checks that each rests on what was said. */

import * as z from "zod";
import { estimateTokens, groupBy, oneLine } from "../../base";
import { codeIn, withoutBullet, withoutCodeSpans } from "../../markdown";
import { roomForSources } from "../shared/asking";
import type { Setback } from "../shared/phase";
import { hasMarkup, joined, steering } from "../shared/prompt";
import { asSentence } from "./clauses";
import { commandsIn } from "./commands";
import { type Clash, generalLines } from "./doubts";
import { knownAs, stillComing } from "./follow-up";
import type { Rule } from "./ledger";
import { skillName } from "./procedures";
import { type Desk, isOffered } from "./proposing";
import { FEWEST_SESSIONS, type Remark, sessionsIn } from "./remarks";
import { answerSchema, linesToShow, promptOf, remarksToShow, SYSTEM } from "./request";

/** The page with the keys of the messages that a model has been through. */
const READ_PAGE = "rules-read";
const KEY_LENGTH = 10;
const TOKENS = { said: 50_000, written: 10_000, leastSaid: 3000 };
/** A later request shows this many tokens of remarks for each that is new. */
const OLD_FOR_NEW = 3;
const LONGEST = 220;

export interface Worded {
  readonly setbacks: readonly Setback[];
  readonly sharper: ReadonlyMap<Rule, string>;
  readonly clashes: readonly Clash[];
}

export const UNWORDED: Worded = { setbacks: [], sharper: new Map(), clashes: [] };

/** Adds what the model finds to the ledger. It asks once a few sessions are new, or a rule is to be sharpened. */
export async function askModel(all: readonly Remark[], desk: Desk): Promise<Worded> {
  const { context, ledger, written } = desk;
  const { judge, shared, notebook } = context;
  const keyOf = ({ message }: Remark): string => message.key.slice(0, KEY_LENGTH);
  const read = new Set(z.string().catch("").parse(notebook.get(READ_PAGE)).split(" "));
  const fresh = all.filter((remark) => !read.has(keyOf(remark)));
  const unheeded = stillComing(desk);
  if (!judge || sessionsIn(fresh) < (unheeded.length > 0 ? 1 : FEWEST_SESSIONS)) return UNWORDED;

  const room = await roomForSources(context, { system: SYSTEM, prompt: steering(context), schema: answerSchema });
  if (typeof room !== "number") return { ...UNWORDED, setbacks: [room] };
  const wanted = OLD_FOR_NEW * estimateTokens(fresh.map(({ text }) => text).join(" "));
  const tokens = Math.min(Math.max(wanted, TOKENS.leastSaid), TOKENS.said, 0.8 * room);
  const bySession = [...groupBy(shared.only(all), ({ session }) => session).values()].flat();
  const remarks = remarksToShow(bySession, new Set(fresh), tokens);
  if (sessionsIn(remarks) < 2) return UNWORDED;
  const lines = linesToShow(shared.only(written.lines), Math.min(TOKENS.written, 0.2 * room));
  const known = shared.onlyFrom(
    ledger.rules
      .filter((rule) => rule.isWorded || isOffered(rule, desk))
      .map((rule) => ({ rule, text: `${ledger.wordingOf(rule)}${unheeded.includes(rule) ? " (not heeded)" : ""}` })),
    ({ rule }) => ledger.sayingsOf(rule),
  );
  const prompt = joined([promptOf({ remarks, lines, known }), steering(context)]);
  const judgement = await judge.ask({
    purpose: "find rules in what you typed",
    system: SYSTEM,
    prompt,
    schema: answerSchema,
  });
  if (judgement.outcome !== "answered") return { ...UNWORDED, setbacks: [judgement] };
  notebook.set(READ_PAGE, [...new Set([...read, ...all.map(keyOf)])].join(" "));

  const { rules, again, clashes } = judgement.answer;
  const cited = (numbers: readonly number[]): Remark[] => [...new Set(numbers)].flatMap((at) => remarks[at - 1] ?? []);
  const writtenWords = lines.map(({ text }) => text);
  for (const { text, said, name, steps } of rules) {
    const sources = cited(said);
    const fault =
      sessionsIn(sources) < 2
        ? "It was not said in two sessions."
        : faultIn([text, ...steps], [...sources.map((each) => each.text), ...writtenWords]);
    const skill = steps.length > 1 ? { name: skillName(name), steps: steps.map(asLine) } : undefined;
    const repeat = { text: asLine(text), skill, remarks: sources };
    const same = knownAs(repeat, ledger);
    if (fault) context.leaveOut({ source: sources[0]?.source ?? "", text: oneLine(text), reason: fault });
    else ledger.note(same ?? ledger.add(repeat, true), sources);
  }
  const sharper = new Map<Rule, string>();
  for (const { known: at, said, sharper: text } of again) {
    const { rule } = known[at - 1] ?? {};
    if (!rule) continue;
    ledger.note(rule, cited(said));
    const words = [rule.text, ...ledger.sayingsOf(rule).map(({ quote }) => quote), ...writtenWords];
    if (!faultIn([text], words)) sharper.set(rule, asLine(text));
  }
  const general = generalLines(desk);
  const pairs = clashes.flatMap(({ one, other }): Clash[] => {
    const [first, second] = [lines[one - 1], lines[other - 1]];
    return first && second && first !== second && general.includes(first) && general.includes(second)
      ? [[first, second]]
      : [];
  });
  return { setbacks: [], sharper, clashes: pairs };
}

function asLine(text: string): string {
  return asSentence(withoutBullet(oneLine(text)));
}

/** Why a model's words may not go where an agent will act on them. `sources` are the words that it may draw on. */
function faultIn(texts: readonly string[], sources: readonly string[]): string | undefined {
  if (texts.some((text) => text.length > LONGEST || !/^[\p{L}`]/u.test(asLine(text)) || text.trim() === ""))
    return "It is not one short line.";
  // In a skill, Claude Code runs a command that follows an exclamation mark.
  if (texts.some((text) => hasMarkup(text) || text.includes("!`"))) return "It holds a link or markup.";
  const said = sources.join("\n").replaceAll("`", "").toLowerCase();
  const literals = texts.flatMap((text) => [
    ...codeIn(text),
    ...commandsIn(text).map((command) => command.text),
    ...(withoutCodeSpans(text).match(LITERAL) ?? []),
  ]);
  const invented = literals.find((literal) => !said.includes(literal.toLowerCase()));
  return invented && `Nobody said “${invented}”.`;
}

/** A flag, a file's name, a path from a known place, or a sign of the shell, with no backticks around it. */
const LITERAL = /(?<!\S)(?:--?[a-z][\w-]*|[~.]*\/[\w./-]*\w)|[\w/-]{2,}\.[a-z]{2,4}\b|\||&&|\$\(/gi;
