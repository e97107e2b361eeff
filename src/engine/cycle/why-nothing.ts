/** Why a cycle has nothing new to propose, and what would change that. */

import { counted } from "../../base";
import { dueAfterDays, recentEpisodes, unreadEpisodes } from "../../phases/knowledge/episodes";
import { unmined } from "../../phases/knowledge/mine";
import { isNarrowed, type PhaseContext } from "../../phases/shared/phase";
import { TranscriptScope } from "../../phases/shared/transcripts";
import type { Cause } from "../types/orientation";

/** At least one cause, the weightiest first. `read` is the number of sources that the cycle's model has read. */
export async function whyNothing(context: PhaseContext, hasModel: boolean, read = 0): Promise<Cause[]> {
  const { brain, scope, outside } = context;
  const queued = queueCauses(context);
  if (scope.only || isNarrowed(scope.focus)) {
    const text = "This cycle ran only some phases, and they found nothing more that they can change.";
    return [...queued, { code: "narrowed", text }];
  }
  const isChosen = Boolean(scope.notes ?? scope.session);
  const lacksTranscripts = !isChosen && !(await outside.transcripts());
  // A project has no episodes, so all that it can learn is in its transcripts.
  if (lacksTranscripts && brain.layout.instructions) {
    const text = "No transcripts are allowed, and a project's rules come from them.";
    return [...queued, { code: "no-transcripts", text, action: "allow-transcripts" }];
  }
  const causes = [...queued, ...(isChosen ? [] : tooRecent(context)), ...(hasModel ? [] : [await noModel(context)])];
  if (read > 0 || causes.length === 0) causes.push({ code: "nothing-found", text: nothingFound(context, read) });
  if (lacksTranscripts && !brain.layout.lacks.knowledge)
    causes.push({
      code: "no-transcripts",
      text: "No transcripts are allowed.",
      action: "allow-transcripts",
      isAside: true,
    });
  return causes;
}

function queueCauses({ queue }: PhaseContext): Cause[] {
  const held = [...queue.pending.values()].filter((each) => each.held).length;
  const waiting = queue.pending.size - held;
  if (waiting > 0) {
    const text = `${counted(waiting, "item")} ${waiting === 1 ? "waits" : "wait"} for review already.`;
    return [{ code: "waiting", text, action: "review" }];
  }
  const text = `${counted(held, "item is", "items are")} held back for now, and the journal says why.`;
  return held > 0 ? [{ code: "held-back", text }] : [];
}

function tooRecent(context: PhaseContext): Cause[] {
  const notes = readsEpisodes(context) ? recentEpisodes(context).map(({ note }) => note.path) : [];
  const days = dueAfterDays(context);
  const when = days === 0 ? "the day after" : `once it is more than ${counted(days, "day")} old`;
  const text = `${counted(notes.length, "note is", "notes are")} too recent: a note is read ${when}.`;
  return notes.length > 0 ? [{ code: "too-recent", text, action: "read-recent", notes }] : [];
}

async function noModel(context: PhaseContext): Promise<Cause> {
  const sessions = context.brain.layout.instructions && (await context.outside.transcripts())?.transcripts.length;
  if (sessions) {
    const text = `No model is connected. One would read ${counted(sessions, "session")} for rules that you gave in other words each time.`;
    return { code: "no-model", text, action: "connect-model" };
  }
  const inScope = context.phases.includes("mine") ? await TranscriptScope.open(context) : undefined;
  const transcripts = inScope instanceof TranscriptScope ? unmined(inScope, context).length : 0;
  const notes = readsEpisodes(context) ? unreadEpisodes(context).length : 0;
  const unread = [notes > 0 && counted(notes, "note"), transcripts > 0 && counted(transcripts, "transcript")];
  const text = unread.some(Boolean)
    ? `No model is connected, and only a model can find the knowledge in ${unread.filter(Boolean).join(" and ")}.`
    : "No model is connected, so cycles find only what needs no judgement.";
  return { code: "no-model", text, action: "connect-model" };
}

function readsEpisodes({ phases }: PhaseContext): boolean {
  return phases.includes("consolidate");
}

function nothingFound({ brain, scope }: PhaseContext, read: number): string {
  if (read > 0) return `The model read ${counted(read, "source")}, and nothing new came of it.`;
  if (brain.notes.size === 0 && !brain.layout.instructions) return "This folder holds no notes yet.";
  return scope.since
    ? `Nothing from ${scope.since} on is unread.`
    : "Nothing is unread, and no repair is plain enough to propose.";
}
