/**
 * `rules/` turns what the person keeps telling their agents into instructions that the agents load. `sessions.ts` reads
 * their words, `repeats.ts` finds the repeats by code and `wording.ts` by a model, `homes.ts` says where a rule goes,
 * and `ledger.ts` keeps its evidence for `follow-up.ts`. `doubts.ts` questions the rules that are written.
 */

import { counted } from "../../base";
import type { Discovery, TranscriptFile } from "../../transcripts/transcript";
import { countQueued, describeQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { TranscriptScope } from "../shared/transcripts";
import { askAboutRules } from "./doubts";
import { knownAs, noteRepeats, proposeSharper } from "./follow-up";
import { Homes } from "./homes";
import { Ledger, type Rule } from "./ledger";
import { type Desk, isOffered, proposeRules } from "./proposing";
import { offerRecall } from "./recall-line";
import { type Remark, sessionsIn } from "./remarks";
import { repeatsIn } from "./repeats";
import { QUOTED_WORDS, remarksIn } from "./sessions";
import { askModel, UNWORDED, type Worded } from "./wording";
import { linesOf, Written } from "./written";

export const rules: Phase = {
  name: "rules",
  section: "Consolidated",
  lightest: "nap",
  focus: /rule|skill|instruction|repeat/,
  async run(context: PhaseContext): Promise<PhaseResult> {
    if (!new Homes(context.brain, []).exist)
      return { status: "skipped", reason: "The brain has no file of instructions for agents, such as AGENTS.md." };
    const scope = await TranscriptScope.open(context);
    const transcripts = "status" in scope ? [] : scope.transcripts.filter((each) => isAbout(each, context));
    const homes = new Homes(context.brain, transcripts);
    const ledger = new Ledger(context.notebook, context.queue.decided);
    const desk = { context, homes, ledger, written: new Written(homes.notes().flatMap((note) => linesOf(note))) };
    const [queued, described] = [countQueued(context), describeQueued(context)];
    const discovery = await context.outside.transcripts();
    const remarks = discovery ? await remarksIn(transcripts, discovery, context) : [];
    const worded = discovery ? await findRules(remarks, discovery, desk) : UNWORDED;
    await offerRecall(homes, transcripts.length > 0, context);
    await askAboutRules(desk, worded.clashes);
    if ("status" in scope) return queued() > 0 ? resultOf(`${scope.reason} ${described()}`) : scope;
    return resultOf(
      `Read what you typed in ${counted(sessionsIn(remarks), "session")}. ${described()}`,
      worded.setbacks,
    );
  },
};

/** A project's and a memory store's sessions are their own. A vault may be given those of every project. */
function isAbout(transcript: TranscriptFile, { brain, outside }: PhaseContext): boolean {
  return Boolean(brain.layout.instructions ?? brain.layout.filing) || outside.ranInBrain(transcript);
}

async function findRules(remarks: readonly Remark[], discovery: Discovery, desk: Desk): Promise<Worded> {
  const { context, ledger } = desk;
  const isShareable = context.shared.typedTextTest(QUOTED_WORDS);
  const [found, excluded] = [discovery.transcripts, discovery.excluded ?? []].map(
    (own) => new Set(own.map(({ id }) => id)),
  );
  // What was never offered is found anew. A model's findings were paid for, and wait while their sessions are there.
  const isWaiting = (rule: Rule): boolean =>
    rule.isWorded === true && sessionsIn(ledger.sayingsOf(rule).filter(({ id }) => found?.has(id))) > 1;
  ledger.prune(
    (rule) => !isOffered(rule, desk) && !isWaiting(rule),
    ({ id, quote }) => !excluded?.has(id) && isShareable(quote),
  );
  noteRepeats(ledger, remarks);
  // In a memory store, `mine` has the model read the same sessions for corrections.
  const hasModel = context.judge !== undefined && context.brain.layout.instructions !== undefined;
  const worded = hasModel ? await askModel(remarks, desk) : UNWORDED;
  const isJudged = hasModel && worded.setbacks.length === 0;
  for (const repeat of repeatsIn(remarks)) {
    const known = knownAs(repeat, ledger);
    if (!known && !isJudged) ledger.add(repeat, false);
    // A model's rule may be narrower than the repeat that resembles it.
    else if (known && !known.isWorded) ledger.note(known, repeat.remarks);
  }
  noteRepeats(ledger, remarks);
  await proposeSharper(desk, worded.sharper);
  await proposeRules(desk);
  ledger.save(remarks);
  return worded;
}
