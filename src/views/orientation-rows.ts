/** The rows at the top of the queue: the one next step, and which brain this is. */

import type * as vscode from "vscode";
import { counted } from "../base";
import type { Action } from "../engine/types/orientation";
import { modelName } from "./models/chosen-model";
import { icon } from "./row-tree";
import type { Row } from "./rows";
import type { BrainState, ReadyState, Session } from "./session";
import { STEPS } from "./wording";

/** Whether the schedule is on, and why it waits: in a few words, and in sentences. */
export interface ScheduleWords {
  readonly brief: string;
  readonly whole: string;
}

export interface ScheduleNews {
  readonly words: ScheduleWords;
  readonly onDidChange: vscode.Event<void>;
}

export const NEXT_ROW = "next";

/** In a side bar of the usual width, a longer name leaves no room for the layout and the model. */
const LONGEST_SHARED_NAME = 14;

/** While there is something to review, these rows keep their ids and places, so that the tree is not redrawn. */
export function orientationRows(state: ReadyState, brain: Session["brain"], schedule: ScheduleWords): Row[] {
  const { next, causes = [], queue } = state;
  const main = nextRow(state);
  if (!main || !brain) return [];
  const others = causes.flatMap(({ action, text }) =>
    action && action !== next?.action ? stepRow(state, action, text) : [],
  );
  return [main, ...(queue.length > 0 ? [] : others), ...brainRows(state, brain, schedule)];
}

/** The one next step, with its reason as the tooltip. */
export function nextRow(state: BrainState): Row | undefined {
  if (state.status !== "ready" || !state.next) return undefined;
  const { next, queue } = state;
  // Outdated items are in the queue too, and the engine does not count them as work.
  const row =
    queue.length > 0
      ? stepRow(state, "review", "Nothing is written until you accept it.")
      : stepRow(state, next.action, next.why);
  const words = queue.length > 0 ? `Review ${counted(queue.length, "item")}` : row.label;
  return { ...row, id: NEXT_ROW, label: `Next: ${words}`, icon: icon("arrow-circle-right", "textLink.foreground") };
}

function stepRow({ causes = [] }: ReadyState, action: Action, why: string): Row {
  const { label, command, icon: name } = STEPS[action];
  const notes = causes.find((each) => each.action === action)?.notes;
  return { id: action, label, tooltip: [why], icon: icon(name), command: notes ? [command, notes] : [command] };
}

/** It is unfolded while there is nothing to review. The editor folds a row only once, so each state has its own id. */
function brainRows(state: ReadyState, { name, root }: NonNullable<Session["brain"]>, schedule: ScheduleWords): Row[] {
  const { health, queue, transcripts, circumstances } = state;
  const id = queue.length > 0 ? "brain-folded" : "brain";
  const model = modelName();
  const fact = (
    label: string,
    description: string,
    name: string,
    tooltip: string,
    ...command: [string, ...unknown[]]
  ): Row => ({
    ...{ id: `${id}/${label}`, label, description, command },
    ...{ icon: icon(name), tooltip: [`${label}: ${description}`, tooltip] },
  });
  const allowed = transcripts === undefined ? undefined : `${transcripts.toLocaleString("en")} allowed`;
  const { notes, score } = health.figures;
  const setup = `${health.layout} · ${model ?? "no model"}`;
  const row: Row = {
    id,
    label: name,
    description: setup,
    tooltip: [name, root, `${counted(notes, "note")} in the ${health.layout} layout, with ${model ?? "no model"}`],
    icon: icon("book"),
    context: "brain",
    expanded: queue.length === 0,
    children: () => [
      fact("Model", model ?? "none, so nothing is sent", "plug", "Click to choose one.", "sleepCycle.connectModel"),
      fact(
        "Transcripts",
        allowed ?? (circumstances?.transcripts ? "not allowed" : "none found"),
        "comment-discussion",
        "Your sessions with coding agents. Click to choose which may be read.",
        "sleepCycle.chooseTranscripts",
      ),
      fact("Schedule", schedule.brief, "watch", schedule.whole, "workbench.action.openSettings", "sleepCycle.schedule"),
      fact(
        "Dashboard",
        score === null ? "no notes yet" : `health ${score}%`,
        "dashboard",
        "What is most worth mending, and what cycles have gained.",
        "sleepCycle.showDashboard",
      ),
      fact(
        "Recall",
        "ask a question",
        "search",
        "Finds the passages that answer it, with no model.",
        "sleepCycle.recall",
      ),
    ],
  };
  if (name.length <= LONGEST_SHARED_NAME) return [row];
  return [
    { ...row, id: "name", description: undefined, children: undefined },
    { ...row, label: setup, description: undefined, icon: icon("settings") },
  ];
}
