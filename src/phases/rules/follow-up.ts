/** Whether an accepted rule works: how often the person has still had to say it, and a sharper wording where they have. */

import { counted } from "../../base";
import type { Operation } from "../../review/proposal";
import { clausesOf } from "./clauses";
import { checkRunBy, failingCheck, runSameCheck } from "./failures";
import type { Ledger, Rule } from "./ledger";
import { type Desk, evidenceFrom, roomForRules } from "./proposing";
import { type Remark, type Repeat, sessionsIn } from "./remarks";
import { Likeness, subjectOf } from "./sameness";
import { upkeepIn } from "./upkeep";
import { rewordingOf } from "./written";

/** A rule is sharpened once it has been said again in this many sessions, and again after as many more. */
const STILL_COMING = 2;
const MARK = "IMPORTANT: ";

/** Adds to each known rule the remarks that say it again, in its own words or in those that it was first said in. */
export function noteRepeats(ledger: Ledger, remarks: readonly Remark[]): void {
  if (ledger.rules.length === 0) return;
  const orders = new Likeness(remarks.flatMap(clausesOf).filter(({ isOrder }) => isOrder));
  for (const rule of ledger.rules.filter(({ skill }) => !skill)) {
    const quotes = rule.isWorded ? ledger.sayingsOf(rule).map(({ quote }) => quote) : [];
    const order = rule.gist ?? rule.text;
    const said = [
      // The few words of "update the docs" are in many a task, so upkeep is known only by its form.
      ...(upkeepIn(rule.gist ?? "") ? [] : orders.restating(order)),
      ...quotes.filter((quote) => subjectOf(quote).length > 1).flatMap((quote) => orders.echoing(quote)),
    ];
    ledger.note(rule, [...said.map(({ remark }) => remark), ...remarks.filter(lapseTest(rule, ledger))]);
  }
}

/**
 * Gives a test of whether a remark shows that a rule was not kept: its check fails, or its upkeep has to be asked for.
 * A model has chosen the evidence for its own rule, so there only what came after the rule was accepted is added.
 */
function lapseTest(rule: Rule, ledger: Ledger): (remark: Remark) => boolean {
  const [check, upkeep] = [checkRunBy(rule.text), upkeepIn(rule.gist ?? "")];
  return (remark: Remark): boolean => {
    if (rule.isWorded && !ledger.isLater(rule, remark.message)) return false;
    if (check) return failingCheck(remark.text) === check;
    if (!upkeep || remark.message.opens) return false;
    return clausesOf(remark).some(({ isOrder, text }) => isOrder && upkeepIn(text) === upkeep);
  };
}

/** The known rule of which a repeat is another wording: it has the same words, or rests on the same turns. */
export function knownAs({ text, gist = text, skill, remarks }: Repeat, ledger: Ledger): Rule | undefined {
  const alike = ledger.rules.filter((rule) => Boolean(rule.skill) === Boolean(skill));
  const said = new Set(remarks.map(({ message, text }) => `${message.key} ${text}`));
  const restsOnSame = (rule: Rule): boolean => {
    const sayings = ledger.sayingsOf(rule);
    const shared = sayings.filter(({ key, quote }) => said.has(`${key} ${quote}`)).length;
    // One sentence may hold two rules, so their subjects must meet too.
    const meets = subjectOf(gist).some((word) => subjectOf(rule.gist ?? rule.text).includes(word));
    return meets && shared * 2 > Math.min(sayings.length, said.size);
  };
  const [same] = new Likeness(alike.map((rule) => ({ rule, text: rule.gist ?? rule.text }))).repeating(gist);
  return same?.rule ?? alike.find((rule) => runSameCheck(rule.text, text) || restsOnSame(rule));
}

/** The accepted rules that the person has had to repeat since they were last worded. */
export function stillComing({ ledger, context }: Desk): Rule[] {
  return ledger.rules.filter((rule) => {
    const last = rule.sharper.at(-1);
    if (rule.skill || context.queue.pending.has(last?.proposal ?? "")) return false;
    const decision = ledger.decisionOn(last?.proposal);
    if (decision?.verdict === "rejected") return false;
    return sessionsIn(ledger.laterSayingsOf(rule)) >= (decision && last ? last.sessions : 0) + STILL_COMING;
  });
}

/** `worded` has a model's sharper wordings. With none, a rule is marked as important, which agents are trained to heed. */
export async function proposeSharper(desk: Desk, worded: ReadonlyMap<Rule, string>): Promise<void> {
  const { context, ledger, written, homes } = desk;
  for (const rule of stillComing(desk)) {
    const places = written.placesOf(ledger.wordingOf(rule)).filter(({ note }) => homes.isGeneral(note));
    const old = places[0]?.quote;
    const text = worded.get(rule) ?? (old?.startsWith(MARK) ? undefined : `${MARK}${old}`);
    if (!old || !text || text === old || roomForRules(context) <= 0) continue;
    const later = ledger.laterSayingsOf(rule);
    const sessions = sessionsIn(later);
    const { status, id } = await context.propose({
      kind: "rule",
      topic: "sharper",
      about: `${rule.key} ${rule.sharper.length}`,
      title: `Sharpen the rule: ${text}`,
      reason: `Since you accepted “${old}”, you have had to say it again in ${counted(sessions, "session")}.`,
      targets: [],
      evidence: evidenceFrom(later),
      operations: places.map((line): Operation => rewordingOf(line, text)),
    });
    if (status !== "refused") rule.sharper.push({ text, proposal: id, sessions });
  }
}
