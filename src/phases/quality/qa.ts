/** QA: a second, independent model pass over the knowledge proposals that have no verdict. */
import { hashOf } from "../../brain/hash";
import { counted } from "../../brain/wording";
import { claimKey } from "../../review/identity";
import { claimsOf, type Proposal } from "../../review/proposal";
import { deadline, type PhaseContext, type Setback } from "../phase";
import { touchesPrivate } from "../privacy";
import { steering } from "../prompt";
import { safeLine } from "../safe-text";
import { type Dossier, dossiers } from "./dossier";
import { QA_SYSTEM, QA_TESTS, type QaVerdict, qaAnswer } from "./qa-prompt";

const BATCH_CHARACTERS = 24_000;
const LONGEST_REASON = 400;

interface Case extends Dossier {
  readonly proposal: Proposal;
}

export async function judgeKnowledge(context: PhaseContext): Promise<{ did: string; setbacks: Setback[] }> {
  const { judge, settings, queue, readings } = context;
  const setbacks: Setback[] = [];
  if (!judge || !settings.qa) return { did: "", setbacks };
  const unjudged = [...queue.pending.values()].filter(
    (each) => !each.qa && claimsOf(each).length > 0 && !readings.marks("qa", each.id).includes(markOf(each)),
  );
  const due = unjudged.filter((proposal) => !touchesPrivate(proposal, context));
  if (due.length < unjudged.length)
    context.remark(`QA did not see ${counted(unjudged.length - due.length, "proposal")} touching a private note.`);
  if (due.length === 0) return { did: "", setbacks };

  const isOver = deadline(context, settings.qaMinutes);
  const describe = dossiers(context);
  const cases: Case[] = [];
  for (const proposal of context.scope.catchUp === undefined ? due.slice(0, settings.qaProposals) : due)
    cases.push({ proposal, ...(await describe(proposal)) });
  const tally = { passed: 0, failed: 0, unanswered: 0 };

  const review = async (batch: readonly Case[]): Promise<void> => {
    const judgement = await judge.ask({
      purpose: `qa ${batch.map(({ proposal }) => proposal.id).join(", ")}`,
      system: QA_SYSTEM,
      prompt: `${[...batch.map(({ text }) => text), ...new Set(batch.flatMap(({ known }) => known))].join("\n\n")}${steering(context)}`,
      schema: qaAnswer,
    });
    if (judgement.outcome !== "answered") return void setbacks.push(judgement);
    for (const { proposal } of batch) {
      const qa = await verdictOn(proposal, judgement.answer.verdicts);
      tally[!qa ? "unanswered" : qa.passed ? "passed" : "failed"]++;
      if (qa) context.annotate(proposal.id, { qa });
      else {
        readings.record("qa", proposal.id, markOf(proposal), [proposal.id]);
        context.remark(`QA gave no verdict on ${proposal.id}, which waits for you.`);
      }
    }
  };
  const waiting = batchesOf(cases, settings.qaBatch);
  const reviewer = async (): Promise<void> => {
    for (let batch = waiting.shift(); batch && !isOver(); batch = waiting.shift()) await review(batch);
  };
  await Promise.all(Array.from({ length: settings.concurrentCalls }, reviewer));

  const left = due.length - tally.passed - tally.failed - tally.unanswered;
  if (left > 0) context.next(`QA ${counted(left, "knowledge proposal")}.`);
  return {
    did: `QA passed ${tally.passed} and failed ${tally.failed} of ${counted(due.length, "proposal")}.`,
    setbacks,
  };
}

/** The claims as they were when QA passed over them. It is not paid to see the same ones again. */
function markOf(proposal: Proposal): string {
  return hashOf(claimsOf(proposal).map(claimKey).join(" "));
}

/** A failure's reason starts with its cause and a colon. Of two verdicts the worse counts, and a pass needs a reason. */
async function verdictOn({ id }: Proposal, verdicts: readonly QaVerdict[]): Promise<Proposal["qa"]> {
  const own = verdicts.filter(({ proposal }) => proposal.trim() === id);
  const worded = ({ reason }: QaVerdict): Promise<string> => safeLine(reason, LONGEST_REASON);
  for (const [test, cause] of QA_TESTS) {
    const failure = own.find((verdict) => !verdict[test]);
    if (failure) return { passed: false, reason: `${cause}: ${(await worded(failure)) || "QA gave no reason."}` };
  }
  const pass = own.find(({ reason }) => /\p{L}/u.test(reason));
  return pass && { passed: true, reason: await worded(pass) };
}

function batchesOf(cases: readonly Case[], most: number): Case[][] {
  const batches: Case[][] = [];
  let room = 0;
  for (const each of cases) {
    if (each.text.length > room || batches.at(-1)?.length === most) {
      batches.push([]);
      room = BATCH_CHARACTERS;
    }
    batches.at(-1)?.push(each);
    room -= each.text.length;
  }
  return batches;
}
