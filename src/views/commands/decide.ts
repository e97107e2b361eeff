import type { Outcome } from "../../engine/api";
import { unsavedFiles } from "../brain-files";
import { mention, tell } from "../messages";
import { openProposal, type Review } from "./review";

const VERBS = { accepted: "Accepted", rejected: "Rejected", undone: "Undone" } as const;

/** Writes a proposal, unless a target has unsaved changes or its open diff is no longer what would be written. */
export async function accept(review: Review, id: string): Promise<Outcome[]> {
  const { engine, tabs } = review;
  const seen = tabs.revisionShown(id);
  const outcomes = await engine.request("sleepCycle/accept", {
    ids: [id],
    revisions: seen === undefined ? {} : { [id]: seen },
    unsaved: unsavedFiles(engine.root),
  });
  await settle(review, "accept", outcomes);
  if (seen !== undefined && outcomes.some((outcome) => outcome.id === id && outcome.status === "refused")) {
    const now = await engine.request("sleepCycle/show", { id }).catch(() => undefined);
    if (now?.item.outdated !== undefined) await tabs.close([id]);
    else if (now && now.revision !== seen) await openProposal(review, id);
  }
  return outcomes;
}

export async function reject(review: Review, id: string): Promise<Outcome[]> {
  return settle(review, "reject", await review.engine.request("sleepCycle/reject", { ids: [id] }));
}

/** Takes back the last accepted proposal, which returns to the queue. */
export async function undo(review: Review): Promise<Outcome[]> {
  const { engine } = review;
  const outcomes = await engine.request("sleepCycle/undo", { target: "last", unsaved: unsavedFiles(engine.root) });
  if (outcomes.length === 0) tell("info", "There is nothing to undo.");
  return settle(review, "undo", outcomes);
}

async function settle({ session, tabs }: Review, verb: string, outcomes: Outcome[]): Promise<Outcome[]> {
  for (const { id, title, status, reason } of outcomes) {
    if (status === "refused" || status === "skipped") {
      const message = `Could not ${verb} “${title}”: ${reason ?? status}`;
      session.log.warn(message);
      tell("warning", message);
    } else {
      session.log.info(`${VERBS[status]} ${id}: ${title}`);
      mention(`${VERBS[status]}: ${title}`);
      await tabs.close([id]);
    }
  }
  await session.refresh();
  return outcomes;
}
