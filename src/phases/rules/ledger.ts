/**
 * What is kept of each rule that was found: its words, its proposals, and each time that the person said it. It lies in
 * the notebook, so none of it is in an instruction file. The queue and the decisions say what became of a rule.
 */

import * as z from "zod";
import { hashOf } from "../../base";
import type { Decision } from "../../review/decision";
import { type Notebook, storedList } from "../shared/phase";
import type { Remark, Repeat } from "./remarks";
import { wordsOf } from "./sameness";

const ruleSchema = z.object({
  key: z.string(),
  text: z.string(),
  /** The order alone, where code has added a condition to it. */
  gist: z.string().optional(),
  skill: z.object({ name: z.string(), steps: z.array(z.string()).readonly() }).optional(),
  /** The id of its latest proposal. */
  proposal: z.string().optional(),
  /** A model worded it. */
  isWorded: z.boolean().optional(),
  /** The sharper wordings that were proposed, oldest first, each with how many sessions had repeated the rule by then. */
  sharper: z.array(z.object({ text: z.string(), proposal: z.string(), sessions: z.number() })),
});
export type Rule = z.infer<typeof ruleSchema>;

/** Kept apart from its rule, so that forgetting one transcript takes only its own sayings. */
const sayingSchema = z.object({
  rule: z.string(),
  source: z.string(),
  id: z.string(),
  session: z.string(),
  quote: z.string(),
  /** The key of its turn. */
  key: z.string(),
  turn: z.number().int(),
  date: z.string().optional(),
  time: z.string().optional(),
  /** It was said after the rule was accepted. */
  isLater: z.boolean().optional(),
});
export type Saying = z.infer<typeof sayingSchema>;

/** A hash of a session's id, and when the person last said something in it. */
const sessionSchema = z.tuple([z.string(), z.string()]);

export const RULES_PAGE = "rules";
const SAYINGS_PAGE = "rule-sayings";
const SESSIONS_PAGE = "rule-sessions";

export class Ledger {
  readonly rules: Rule[];
  private sayings: Saying[];

  constructor(
    private readonly notebook: Notebook,
    private readonly decided: readonly Decision[],
  ) {
    this.rules = storedList(notebook, RULES_PAGE, ruleSchema);
    this.sayings = storedList(notebook, SAYINGS_PAGE, sayingSchema);
  }

  /** Oldest first. */
  sayingsOf({ key }: Rule): Saying[] {
    return this.sayings.filter(({ rule }) => rule === key).sort((a, b) => momentOf(a).localeCompare(momentOf(b)));
  }

  decisionOn(id: string | undefined): Decision | undefined {
    return this.decided.findLast((each) => each.id === id);
  }

  /** When it was accepted, if it was. */
  acceptedAt({ proposal }: Rule): string | undefined {
    const decision = this.decisionOn(proposal);
    return decision?.verdict === "accepted" ? decision.at : undefined;
  }

  /** Its words as they were last accepted. */
  wordingOf(rule: Rule): string {
    return (rule.sharper.findLast(({ proposal }) => this.decisionOn(proposal)?.verdict === "accepted") ?? rule).text;
  }

  /** What the person has said of it since they accepted it. */
  laterSayingsOf(rule: Rule): Saying[] {
    const at = this.acceptedAt(rule);
    return this.sayingsOf(rule).filter((each) => at && each.isLater && momentOf(each) > at);
  }

  /** How many sessions have gone on since this time, as of the last cycle. */
  sessionsSince(at: string): number {
    return storedList(this.notebook, SESSIONS_PAGE, sessionSchema).filter(([, last]) => last > at).length;
  }

  add({ text, gist, skill, remarks }: Repeat, isWorded: boolean): Rule {
    const rule = { key: keyOf(gist ?? text), text, gist, skill, isWorded, sharper: [] };
    this.rules.push(rule);
    this.note(rule, remarks);
    return rule;
  }

  /** Records that the person said a rule in these remarks, once for each turn. */
  note(rule: Rule, remarks: readonly Remark[]): void {
    const known = new Set(this.sayingsOf(rule).map(({ key }) => key));
    for (const { text: quote, source, id, session, message } of remarks) {
      const { key, turn, date, time } = message;
      const isLater = this.isLater(rule, message);
      if (!known.has(key))
        this.sayings.push({ rule: rule.key, source, id, session, quote, key, turn, date, time, isLater });
      known.add(key);
    }
  }

  /** Whether a message came after the rule was accepted. */
  isLater(rule: Rule, message: Remark["message"]): boolean {
    const at = this.acceptedAt(rule);
    return at !== undefined && momentOf(message) > at;
  }

  /** Drops the rules that `goes` picks, and the sayings that `stays` does not. */
  prune(goes: (rule: Rule) => boolean, stays: (saying: Saying) => boolean): void {
    this.rules.splice(0, this.rules.length, ...this.rules.filter((rule) => !goes(rule)));
    const keys = new Set(this.rules.map(({ key }) => key));
    this.sayings = this.sayings.filter((each) => keys.has(each.rule) && stays(each));
  }

  /** Writes nothing while there has never been a rule. */
  save(remarks: readonly Remark[]): void {
    if (this.rules.length === 0 && this.notebook.get(RULES_PAGE) === undefined) return;
    this.notebook.set(RULES_PAGE, this.rules);
    this.notebook.set(SAYINGS_PAGE, this.sayings);
    // A session still counts after its agent has deleted the transcript.
    const latest = new Map(storedList(this.notebook, SESSIONS_PAGE, sessionSchema));
    for (const { session, message } of remarks) latest.set(hashOf(session), momentOf(message));
    this.notebook.set(SESSIONS_PAGE, [...latest]);
  }
}

/** The same for two wordings with the same words. */
export function keyOf(text: string): string {
  return hashOf([...wordsOf(text)].join(" ")).slice(0, 12);
}

/** A time that can be compared with a decision's. A turn that has only a day counts from that day's start. */
function momentOf({ time, date }: Pick<Saying, "time" | "date">): string {
  const parsed = new Date(time ?? date ?? 0);
  return Number.isNaN(parsed.getTime()) ? "" : parsed.toISOString();
}
