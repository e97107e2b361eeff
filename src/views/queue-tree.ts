import type * as vscode from "vscode";
import type { Candidate, QueueItem } from "../engine/api";
import type { Kind } from "../review/proposal";
import { counted } from "./plain-text";
import { createRowTree, icon, type Row, WARNING_COLOUR } from "./row-tree";
import type { Session } from "./session";

const GROUPS: Readonly<Record<Kind, { readonly label: string; readonly icon: string }>> = {
  note: { label: "Knowledge notes", icon: "lightbulb" },
  synthesis: { label: "Syntheses", icon: "combine" },
  map: { label: "Maps of content", icon: "map" },
  merge: { label: "Merges", icon: "git-merge" },
  reparent: { label: "Reparents", icon: "type-hierarchy-sub" },
  link: { label: "Links", icon: "link" },
  complete: { label: "Completions", icon: "pass" },
  archive: { label: "Archives", icon: "archive" },
  reclassify: { label: "Reclassifications", icon: "tag" },
  supersede: { label: "Supersessions", icon: "replace" },
  index: { label: "Indexes", icon: "list-ordered" },
  question: { label: "Questions", icon: "question" },
};

const QUOTES_IN_TOOLTIP = 3;

/** Review Queue: proposals grouped by kind, then the sources that the next cycle will read. */
export function createQueueTree(session: Session): vscode.Disposable {
  const view = createRowTree("sleepCycle.queue", session, ({ queue, candidates }) => [
    ...(queue.length === 0 && candidates.length > 0 ? [runRow()] : []),
    // Groups keep the engine's order, which puts the most valuable first.
    ...[...new Set(queue.map((item) => item.kind))].map((kind) => groupRow(kind, queue)),
    ...(candidates.length > 0 ? [candidatesRow(candidates)] : []),
  ]);
  session.onDidChange((state) => {
    const pending = state.status === "ready" ? state.queue.length : 0;
    view.badge = { value: pending, tooltip: `${counted(pending, "proposal")} to review` };
  });
  return view;
}

/** Stands in for the welcome text's button, which the editor shows only in an empty view. */
function runRow(): Row {
  return {
    id: "run",
    label: "Run Sleep Cycle",
    description: "nothing to review yet",
    icon: icon("play", "debugIcon.startForeground"),
    command: ["sleepCycle.run"],
  };
}

function groupRow(kind: Kind, queue: readonly QueueItem[]): Row {
  const items = queue.filter((item) => item.kind === kind);
  return {
    id: `kind/${kind}`,
    label: GROUPS[kind].label,
    description: String(items.length),
    expanded: true,
    children: () => items.map(itemRow),
  };
}

function itemRow(item: QueueItem): Row {
  const { outdated, evidence } = item;
  const unquoted = evidence.length - QUOTES_IN_TOOLTIP;
  return {
    id: item.id,
    proposal: item.id,
    label: item.title,
    description: outdated === undefined ? item.reason : `Outdated: ${outdated}`,
    tooltip: [
      item.title,
      ...(outdated === undefined ? [] : [`Outdated: ${outdated}`]),
      item.reason,
      ...item.flags.map((flag) => `Check: ${flag}`),
      ...item.losses.map((line) => `Not carried over: ${line}`),
      ...evidence.slice(0, QUOTES_IN_TOOLTIP).map(({ quote, source }) => `“${quote}” (${source})`),
      ...(unquoted > 0 ? [`And ${counted(unquoted, "more quotation")}`] : []),
    ],
    icon:
      outdated === undefined
        ? icon(GROUPS[item.kind].icon, item.flags.length > 0 ? WARNING_COLOUR : undefined)
        : icon("warning", WARNING_COLOUR),
    context: outdated !== undefined ? "outdated" : item.kind === "question" ? "question" : "proposal",
    command: ["sleepCycle.review", item.id],
  };
}

function candidatesRow(candidates: readonly Candidate[]): Row {
  return {
    id: "candidates",
    label: "Pending candidates",
    description: candidates.length.toLocaleString("en"),
    tooltip: ["What the next cycle will read"],
    children: () =>
      candidates.map(({ source, origin, title, date }, index) => ({
        id: `candidates/${index}`,
        label: title,
        description: date,
        tooltip: [title, source],
        icon: icon(origin === "note" ? "file" : "comment-discussion"),
        command: origin === "note" ? ["sleepCycle.openNote", { path: source }] : undefined,
      })),
  };
}
