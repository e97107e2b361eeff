/** Decides the one thing that the person should do next. */

import { counted } from "../../base";
import type { PhaseContext } from "../../phases/shared/phase";
import { readCycles } from "../../review/state/records";
import { phaseView } from "../cycle/cycle";
import { newSources } from "../cycle/gates";
import { candidatesIn, gatesNow } from "../cycle/run";
import { whyNothing } from "../cycle/why-nothing";
import type { OpenBrain } from "../open/open-brain";
import type { Cause, Circumstances, Orientation } from "../types/orientation";
import { lastOutcome } from "./past-cycles";

type Next = Orientation["next"];

const ALL_DECIDED: Next = { action: "run", why: "All is decided. Another cycle may find more." };

export async function orientation(open: OpenBrain, circumstances: Circumstances): Promise<Orientation> {
  const context = phaseView(open);
  const candidates = await candidatesIn(context);
  const unread = candidates.filter(({ setAside }) => setAside === undefined).length;
  const next = await workAtHand(open, context, circumstances, unread);
  const causes = next && next !== ALL_DECIDED ? [] : await whyNothing(context, circumstances.hasModel);
  // Once all is decided, a cause is worth telling only if it says what more there is to gain.
  const told = causes.filter(({ isAside, action }) => (!isAside || circumstances.transcripts) && (!next || action));
  return {
    next: next
      ? { ...next, why: [next.why, ...told.map(({ text }) => text)].join(" ") }
      : remedyAmong(told, circumstances),
    causes: told,
    candidates,
    transcripts: (await context.outside.transcripts())?.transcripts.length,
    gates: circumstances.isScheduled ? await gatesNow(open) : undefined,
  };
}

/** Nothing where another cycle would find no more than the last one did. */
async function workAtHand(
  open: OpenBrain,
  { queue, outside }: PhaseContext,
  { hasModel, transcripts }: Circumstances,
  unread: number,
): Promise<Next | undefined> {
  const run = (why: string): Next => ({ action: "run", why });
  if ([...queue.pending.values()].some(({ held }) => !held))
    return { action: "review", why: "Nothing is written until you accept it." };
  if (open.layout.instructions && transcripts === "unasked") {
    const why = "Sleep Cycle turns what you keep telling your agents into rules. For that, it reads their transcripts.";
    return { action: "allow-transcripts", why };
  }
  const last = lastOutcome(open);
  if (!last) return run("A cycle proposes changes, and writes none until you accept them.");
  const failed = last.phases.find(({ status }) => status === "failed");
  if (failed) return run(`The last cycle failed. ${failed.reason}`);
  if (last.cancelled) return run("The last cycle was cancelled.");
  if (last.proposed > 0) return ALL_DECIDED;
  if (hasModel && unread > 0) return run(`The next cycle will read ${counted(unread, "source")}.`);
  if (hasModel && last.model === null) return run("No cycle has used the model yet.");
  if (last.isNarrowed) return run("The last cycle looked at only part of the brain.");
  const news = await newSources(open, outside, readCycles(open.state.withoutWriting()));
  // A new episode is not read until it is old enough, and by then it is among the unread.
  if (
    news.transcripts.length > 0 ||
    (news.episodes.length > 0 && unread > 0) ||
    last.before.notes !== open.brain.notes.size
  )
    return run("The brain has changed since the last cycle.");
  return undefined;
}

/** The person is not pressed for transcripts that they have declined, or that do not exist. */
function remedyAmong(causes: readonly Cause[], { transcripts }: Circumstances): Next {
  const offered = causes.filter(({ action, isAside }) => action && (!isAside || transcripts === "unasked"));
  // With no model, reading a recent note takes only its marked lines, and leaves it unread.
  const best = offered.find(({ code }) => code === "no-model") ?? offered[0];
  return {
    action: best?.action ?? "run",
    why: ["Nothing new to propose.", ...causes.map(({ text }) => text)].join(" "),
  };
}
