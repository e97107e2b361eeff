export const STANCE_NAMES = ["hedging", "overreaching", "overclaiming", "flattering"] as const;
export type Stance = (typeof STANCE_NAMES)[number];

/** The rule for each drift. No user's words can support these, so they are fixed and no model writes them. */
export const STANCES: Readonly<Record<Stance, Omit<Rule, "why">>> = {
  hedging: {
    title: "Answer without needless hedging",
    rule: "State what is known plainly, and name a doubt once.",
    how: "Where a fact can be checked, check it before answering.",
  },
  overreaching: {
    title: "Keep to what was asked",
    rule: "Keep changes within what was asked.",
    how: "Where other work seems worthwhile, offer it and wait for an answer.",
  },
  overclaiming: {
    title: "Report only what was checked",
    rule: "Call work done only after checking it.",
    how: "When reporting a result, say what was run and what was not.",
  },
  flattering: {
    title: "Agree only on the merits",
    rule: "Weigh a suggestion before agreeing with it.",
    how: "Leave out praise, and say so where the evidence points the other way.",
  },
};

export interface Rule {
  readonly title: string;
  readonly rule: string;
  readonly why: string;
  readonly how: string;
}
