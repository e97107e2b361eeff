/** An agent's proposals. They pass the checks that a model's do, and then the same validator. */

import { clipped, daysBetween, oneLine, Refusal } from "../../base";
import { isEpisode, isOpen, isWork, type Note } from "../../brain/notes/note";
import type { Source } from "../../brain/sources";
import type { ModelPort } from "../../model/port";
import { redact } from "../../model/secrets/redact";
import { pageChooser } from "../../phases/knowledge/pages";
import { noteDraft, READING_PHASES } from "../../phases/knowledge/topics";
import { isParentKey } from "../../phases/shared/changes";
import { exemptionFinder, mayBeNamed } from "../../phases/tasks/left-alone";
import { taskMergeDraft } from "../../phases/tasks/merge";
import type { Claim } from "../../review/claims/claim";
import type { Draft } from "../../review/proposal";
import { sourceNamed } from "../connections/sources";
import { judgedAtOnce } from "../cycle/judging-at-once";
import type { OpenBrain } from "../open/open-brain";
import { type Drafter, type Drafting, enqueue } from "../queue/enqueue";
import { moveDraft } from "../queue/moving";
import { parseNoteInput, verifyAll } from "../queue/propose";
import type { Queued } from "../types/agent";
import type { NoteInput } from "../types/engine";
import { LISTED_FILES } from "./queries";
import { type AgentTurn, hasSeenWhole } from "./reader";
import { requiredNote } from "./shared-brain";

const LONGEST_REASON = 500;

export async function proposeNote(turn: AgentTurn, input: NoteInput & { readonly kind?: string }): Promise<Queued> {
  const { open } = turn;
  const kinds = Object.keys(open.layout.filing?.kinds ?? {});
  const kind = kinds.length > 1 ? input.kind : undefined;
  if (kind !== undefined && !kinds.includes(kind))
    throw new Refusal(`Nothing was queued. The kinds of memory here are ${kinds.join(", ")}.`);
  const { title, consumer, claims: stated } = parseNoteInput(input);
  const find = (source: string): Promise<Source | undefined> =>
    sourceNamed(open, source).then((found) => (found && open.shared.has({ source: found.name }) ? found : undefined));
  const { brain, settings } = open;
  // A stamp on an episode that is half read, or still being written, would hide the rest of it from later cycles.
  const isDue = (note: Note | undefined): boolean =>
    note !== undefined &&
    isEpisode(note) &&
    hasSeenWhole(turn, note) &&
    !(isWork(note) && isOpen(note)) &&
    daysBetween(brain.roughDay(note, "ended"), open.today()) > settings.episodeAgeDays;

  const draftOf: Drafter = async (context) => {
    // The objection may name a private note as the origin, so it is not passed on.
    const repeats = "its quotation is known, pending or rejected already, so leave it out";
    const claims = await verifyAll(stated, find, (claim: Claim) => context.known.objectionTo(claim) && repeats);
    const topic = { title, consumer: open.shared.named(consumer)?.path ?? consumer };
    const destination = pageChooser(context)(topic, claims);
    if (!open.shared.has({ source: destination.path }))
      throw new Refusal("Nothing was queued. That title cannot be used: choose another.");
    const draft = noteDraft(context, { ...destination, ...(kind && { entry: { kind } }) }, claims, {
      how: "from an agent, each quotation found in its source",
      stamp: true,
    });
    return {
      ...draft,
      joins: READING_PHASES,
      operations: draft.operations?.filter(({ op, path }) => op !== "stamp" || isDue(brain.notes.get(path))),
    };
  };
  return submit(turn, draftOf, turn.model);
}

export async function proposeMerge(turn: AgentTurn, paths: readonly string[], reason: string): Promise<Queued> {
  const { brain, shared } = turn.open;
  const notes = [...new Set(paths.map((path) => openWork(turn.open, path)))];
  if (notes.length < 2) throw new Refusal("A merge needs at least two different tasks.");
  if (new Set(notes.map(({ type }) => type)).size > 1)
    throw new Refusal("A task and an epic are not merged. To put the task under the epic, propose a reparent.");
  return submitIfFree(
    turn,
    taskMergeDraft(notes, await worded(reason), { brain, shared, exemptionOf: exemptionFinder(brain) }),
  );
}

export async function proposeReparent(turn: AgentTurn, path: string, to: string, reason: string): Promise<Queued> {
  const { open } = turn;
  const [task, parent] = [openWork(open, path), requiredNote(open, to)];
  if (!isWork(parent) && parent.type !== "project")
    throw new Refusal(`${parent.path} has the type ${parent.type}. A parent is an epic, a project or a task.`);
  const exemption = exemptionFinder(open.brain)(parent);
  if (!mayBeNamed(exemption)) throw new Refusal(`${parent.path} ${exemption?.clause}. Choose another parent.`);
  if (open.brain.parentOf(task.path) === parent) throw new Refusal(`${task.path} is under ${parent.path} already.`);
  return submitIfFree(turn, moveDraft(task, parent, await worded(reason), open.brain));
}

function openWork(open: OpenBrain, path: string): Note {
  const note = requiredNote(open, path);
  if (!isWork(note)) throw new Refusal(`${note.path} has the type ${note.type}. Give a task or an epic.`);
  if (!isOpen(note)) throw new Refusal(`${note.path} is ${note.status}. Give an open task.`);
  const exemption = exemptionFinder(open.brain)(note);
  if (exemption) throw new Refusal(`${note.path} ${exemption.clause}. Leave it to the person.`);
  return note;
}

async function worded(reason: string): Promise<string> {
  if (!/\p{L}/u.test(reason)) throw new Refusal("Give a reason: the person reads it when reviewing.");
  return `An agent's reason: ${clipped(oneLine(await redact(reason)), LONGEST_REASON).replace(/(?<![.!?…。])$/, ".")}`;
}

/** Any subset of the queue must apply, so a note is in at most one pending merge, and moves to one parent. */
function submitIfFree(turn: AgentTurn, draft: Draft): Promise<Queued> {
  return submit(turn, ({ brain, queue }) => {
    const moved = draft.kind === "merge" ? draft.targets : draft.targets.slice(0, 1);
    const isMoving = (path: string): boolean => {
      const note = brain.notes.get(path);
      return [...queue.pending.values()].some(({ operations }) =>
        operations.some((each) => each.op === "set" && each.path === path && isParentKey(each.key, note, brain)),
      );
    };
    const busy = draft.targets.find((path) => queue.holds(path)) ?? moved.find(isMoving);
    if (busy && !queue.isKnown(draft))
      throw new Refusal(
        `A pending proposal already merges, moves or archives ${busy}. Leave it until the person has decided.`,
      );
    return draft;
  });
}

async function submit({ open, cycle }: AgentTurn, draftOf: Drafter, model?: ModelPort): Promise<Queued> {
  let isDrafted = false;
  const drafting = async (context: Drafting): Promise<Draft> => {
    const draft = await draftOf(context);
    isDrafted = true;
    return draft;
  };
  try {
    const { draftOf: judged, ...judging } = await judgedAtOnce(open, drafting, model);
    const { id, kind, title, files, claims } = await enqueue(open, judged, { phase: "agent", cycle });
    const listed = files.filter((path) => open.shared.has({ source: path })).slice(0, LISTED_FILES);
    return {
      id,
      kind,
      title,
      files: listed,
      ...(claims.length > 0 && { checks: claims.map(({ check }) => check) }),
      ...judging,
    };
  } catch (error) {
    // The validator may name a private or excluded note. Errors in drafting only repeat names that the agent gave.
    const isNamed = (source: string): boolean => String(error).includes(source) && !open.shared.has({ source });
    if (!isDrafted || ![...open.brain.notes.keys(), ...open.folder.unread.links().keys()].some(isNamed)) throw error;
    throw new Refusal("Nothing was queued. The change cannot be made safely, so leave it to the person.");
  }
}
