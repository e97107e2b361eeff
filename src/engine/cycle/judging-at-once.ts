/** Has QA judge a note from a script or an agent before it is queued, as it would judge a cycle's. */

import { Refusal } from "../../base";
import type { ModelPort } from "../../model/port";
import { redact } from "../../model/secrets/redact";
import { judgeKnowledge } from "../../phases/quality/qa";
import { hasUnchecked } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import { type Drafter, enqueue } from "../queue/enqueue";
import { verifiedNote } from "../queue/propose";
import type { Judging, Proposed } from "../types/engine";
import { Cycle } from "./cycle";

interface Judged extends Judging {
  /** Gives the note as QA has left it. */
  readonly draftOf: Drafter;
}

/** Queues a note from a script. */
export async function proposeNote(open: OpenBrain, input: unknown, model?: ModelPort): Promise<Proposed> {
  const { draftOf, ...judging } = await judgedAtOnce(open, await verifiedNote(open, input), model);
  return { ...(await enqueue(open, draftOf, { phase: "propose", cycle: "" })), ...judging };
}

/**
 * The note is proposed in a cycle that is never saved, so that privacy, redaction, the settings and the token cap hold
 * as in any other. A note of which nothing would be left is refused.
 */
export async function judgedAtOnce(open: OpenBrain, draftOf: Drafter, model: ModelPort | undefined): Promise<Judged> {
  if (!model) return { draftOf };
  const cycle = new Cycle(open, { model });
  const ignore = (): void => undefined;
  const context = cycle.contextFor("propose", ignore, ignore);
  const draft = await draftOf(context);
  const { status, id } = await context.propose({ ...draft, joins: undefined, isExempt: true });
  const stated = cycle.intake.pending.get(id);
  if (status !== "queued" || !stated || !hasUnchecked(stated)) return { draftOf };

  const { setbacks: [setback] = [] } = await judgeKnowledge(context, [stated]);
  const judged = cycle.intake.pending.get(cycle.proposed[0] ?? "") ?? stated;
  if (judged.qa?.passed === false) throw new Refusal(`Nothing was queued. QA failed it. ${judged.qa.reason}`);
  const { title, reason, operations } = judged;
  return {
    draftOf: () => ({ ...draft, title, reason, operations }),
    ...(cycle.leftOut.length > 0 && { leftOut: cycle.leftOut }),
    ...(hasUnchecked(judged) && setback && { notJudged: await redact(setback.message) }),
  };
}
