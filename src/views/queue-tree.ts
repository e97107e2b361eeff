import { counted, groupBy } from "../base";
import type { Candidate, ListedPart, QueueItem } from "../engine/types/engine";
import type { Evidence } from "../review/claims/claim";
import { plain } from "../server/text";
import { orientationRows, type ScheduleNews } from "./orientation-rows";
import { families, GROUPS, type Group, groupOf, heldInPlace, inPlace, type Round } from "./review-order";
import { type RowName, rowNames } from "./row-names";
import { createRowTree, icon, type RowTree, VERDICT_ICONS, WARNING_COLOUR } from "./row-tree";
import type { Row } from "./rows";
import type { ReadyState, Session } from "./session";
import { CHECKS, citation, moveOf, partWords, remarksOn } from "./wording";

/**
 * Review Queue: the next step and the brain, proposals grouped by kind, then the sources that the next cycle will read.
 * A decided item keeps its row until others arrive or the last is decided, and those others wait for a pause in the
 * clicking. So no row moves or is redrawn under the pointer.
 */
export function createQueueTree(session: Session, round: Round, schedule: ScheduleNews): RowTree {
  let listed: readonly QueueItem[] = [];
  const rows = (state: ReadyState): Row[] => {
    const { queue, candidates } = state;
    listed = (round.isClicking ? heldInPlace : inPlace)(listed, queue) ?? queue;
    return [
      ...orientationRows(state, session.brain, schedule.words),
      // Groups keep the engine's order, which puts the most valuable first.
      ...[...groupBy(listed, groupOf)].map(([group, items]) => groupRow(group, items, queue, round)),
      ...(candidates.some(isDue) ? [candidatesRow(candidates.filter(isDue), state, session)] : []),
      ...(candidates.every(isDue)
        ? []
        : [
            setAsideRow(
              candidates.filter((each) => !isDue(each)),
              session,
            ),
          ]),
    ];
  };
  const tree = createRowTree(
    "sleepCycle.queue",
    session,
    rows,
    ({ queue, next }) => (queue.length === 0 && next?.why) || "",
  );
  const { view, redraw, reveal, selection } = tree;
  session.onDidChange(() => {
    const pending = session.queue.length;
    view.description = session.brain && plain(session.brain.name);
    view.badge = { value: pending, tooltip: `${counted(pending, "proposal")} to review` };
  });
  schedule.onDidChange(redraw);
  round.onDidChange(redraw);
  round.onDidOpen(({ id }) => {
    // Following the diff must neither open the side bar nor undo a selection of several.
    if (view.visible && selection().length <= 1) void reveal(id);
  });
  return tree;
}

function groupRow(kind: Group, items: readonly QueueItem[], queue: readonly QueueItem[], round: Round): Row {
  const pending = new Set(queue);
  const pendingIn = (some: readonly QueueItem[]): string[] =>
    some.flatMap((item) => (pending.has(item) ? item.id : []));
  const names = rowNames(items);
  const rowOf = (item: QueueItem): Row => {
    const name = names[items.indexOf(item)] ?? { subject: item.title };
    return pending.has(item) ? itemRow(item, name, queue, round.isSkipped(item.id)) : decidedRow(item, name, round);
  };
  const familyRow = (family: readonly [QueueItem, ...QueueItem[]]): Row => {
    const [{ parent, parentTitle }] = family;
    return {
      id: `under/${parent}`,
      label: `Under ${parentTitle === undefined ? parent : `“${parentTitle}”`}`,
      description: String(family.length),
      icon: icon("type-hierarchy"),
      context: "group",
      proposals: pendingIn(family),
      expanded: true,
      children: () => family.map(rowOf),
    };
  };
  return {
    id: `kind/${kind}`,
    label: GROUPS[kind].label,
    description: String(items.length),
    context: kind === "question" ? "questions" : kind === "outdated" ? "outdatedGroup" : "group",
    proposals: pendingIn(items),
    expanded: true,
    children: () => families(items).map((family) => (family.length > 1 ? familyRow(family) : rowOf(family[0]))),
  };
}

function decidedRow({ id, title }: QueueItem, { subject }: RowName, round: Round): Row {
  const outcome = round.outcomes.get(id);
  const isKnown = outcome === "accepted" || outcome === "rejected";
  return {
    id,
    label: subject,
    title,
    description: isKnown ? outcome : "no longer pending",
    tooltip: [title],
    icon: isKnown ? VERDICT_ICONS[outcome] : icon("dash", "disabledForeground"),
    context: "decided",
    command: isKnown ? ["sleepCycle.openDecision", id] : undefined,
  };
}

function itemRow(item: QueueItem, name: RowName, queue: readonly QueueItem[], isSkipped: boolean): Row {
  const { id, kind, outdated } = item;
  const remarks = remarksOn(item, queue);
  const doubts = remarks.filter(({ isDoubt }) => isDoubt).length;
  const why = outdated === undefined ? item.reason : `Outdated: ${outdated}`;
  const states = [isSkipped && "Skipped", item.edited && "Edited by you", doubts > 0 && `${doubts} to check`];
  const does = outdated === undefined && (moveOf(item) ?? name.rest);
  const details = [
    ...remarks.map<Row>((remark, index) => ({
      id: `${id}/remark/${index}`,
      label: remark.text,
      icon: icon(remark.icon, remark.isDoubt ? WARNING_COLOUR : undefined),
      command: remark.about === undefined ? undefined : ["sleepCycle.review", remark.about],
    })),
    ...(item.parts ? item.parts.map((part) => partRow(part, id)) : contentRows(item)),
  ];
  return {
    id,
    proposals: [id],
    label: name.subject,
    title: item.title,
    description: [...states, does, why].filter(Boolean).join(" · "),
    tooltip: [...new Set([item.title, why, item.reason, ...remarks.map(({ text }) => text)])],
    icon:
      outdated === undefined
        ? icon(GROUPS[groupOf(item)].icon, doubts > 0 ? WARNING_COLOUR : undefined)
        : icon("history", WARNING_COLOUR),
    context: outdated !== undefined ? "outdated" : kind === "question" || kind === "reparent" ? kind : "proposal",
    command: ["sleepCycle.review", id],
    children: details.length > 0 ? () => details : undefined,
  };
}

/** A dropped or outdated part has no diff, so its row opens the note. */
function partRow(part: ListedPart, id: string): Row {
  const { key, line, dropped, outdated } = part;
  const [path = ""] = part.files;
  const state = dropped ? "Dropped" : outdated && `Outdated: ${outdated}`;
  return {
    id: `${id}/part/${key}`,
    label: partWords(part),
    description: state,
    tooltip: state ? [line, state] : [line],
    icon: dropped ? icon("circle-slash") : outdated ? icon("history", WARNING_COLOUR) : icon("file"),
    context: dropped ? "droppedPart" : "part",
    command: state ? ["sleepCycle.openNote", { path }] : ["sleepCycle.openFile", id, path],
    proposals: [id],
    part: key,
  };
}

/** A knowledge proposal opens to its claims; any other to its evidence and files. */
function contentRows({ id, claims, evidence, files, kind }: QueueItem): Row[] {
  const quoting = (rowId: string, label: string, each: Evidence): Row => ({
    id: rowId,
    label,
    description: citation(each),
    tooltip: [...(label === each.quote ? [] : [label]), `“${each.quote}”`, citation(each)],
    icon: icon("quote"),
    command: each.origin === "external" ? undefined : ["sleepCycle.openSource", each],
  });
  if (claims.length > 0) {
    return claims.map(({ also, ...claim }, index) => ({
      ...quoting(`${id}/claim/${index}/${claim.key}`, claim.text.slice(claim.leadIn?.length), claim.evidence),
      tooltip: [claim.text, `“${claim.evidence.quote}”`, citation(claim.evidence), CHECKS[claim.check]],
      description: `${claim.check} · ${citation(claim.evidence)}`,
      ...(also && {
        children: (): Row[] =>
          [claim.evidence, ...also].map((each, at) => quoting(`${id}/claim/${index}/passage/${at}`, each.quote, each)),
      }),
      context: claims.length > 1 ? "claim" : undefined,
      proposals: [id],
      claim: claim.key,
    }));
  }
  return [
    ...evidence.map((each, index) => quoting(`${id}/evidence/${index}`, each.quote, each)),
    ...[...new Set(files)].map<Row>((path) => ({
      id: `${id}/file/${path}`,
      label: path.split("/").at(-1) ?? path,
      description: path.split("/").slice(0, -1).join("/"),
      tooltip: [path],
      icon: icon("file"),
      command: kind === "question" ? ["sleepCycle.openNote", { path }] : ["sleepCycle.openFile", id, path],
    })),
  ];
}

function candidatesRow(candidates: readonly Candidate[], state: ReadyState, session: Session): Row {
  const { circumstances, transcripts = 0 } = state;
  const waitForModel = !circumstances?.hasModel;
  const count = candidates.length.toLocaleString("en");
  // A cycle takes only a few sessions, and the view gives the number of them all.
  const isFew = candidates.length < transcripts && candidates.every(({ origin }) => origin === "transcript");
  const all = waitForModel ? `${count} for a model` : count;
  return {
    id: "candidates",
    label: "Pending candidates",
    description: isFew ? `next ${count} of ${counted(transcripts, "session")}` : all,
    tooltip: [
      waitForModel
        ? "With no model, a cycle takes only what you have marked. These stay here until a model reads them."
        : "What the next cycle will read",
    ],
    children: () => sourceRows(candidates, "candidates", session),
  };
}

function isDue({ setAside }: Candidate): boolean {
  return setAside === undefined;
}

function setAsideRow(candidates: readonly Candidate[], session: Session): Row {
  return {
    id: "set-aside",
    label: "Set aside",
    description: `${candidates.length.toLocaleString("en")} refused by the model`,
    tooltip: ["No cycle sends these again, unless you edit one or run a cycle for it alone."],
    children: () => sourceRows(candidates, "set-aside", session),
  };
}

/** A session goes by how it begins, which is read only once its row is to be shown. */
async function sourceRows(candidates: readonly Candidate[], parent: string, session: Session): Promise<Row[]> {
  const only = candidates.flatMap(({ origin, source }) => (origin === "transcript" ? source : []));
  const named = only.length > 0 ? await (await session.engine)?.api.transcripts({ only, withOpenings: true }) : [];
  return candidates.map((candidate, index) => {
    const title = named?.find(({ id }) => id === candidate.source)?.opening ?? candidate.title;
    return sourceRow({ ...candidate, title }, `${parent}/${index}`);
  });
}

function sourceRow({ source, origin, title, date, setAside }: Candidate, id: string): Row {
  return {
    id,
    label: title,
    description: date,
    tooltip: [title, source, ...(setAside ? [setAside] : [])],
    icon: icon(origin === "note" ? "file" : "comment-discussion"),
    command: origin === "note" ? ["sleepCycle.openNote", { path: source }] : ["sleepCycle.openTranscript", source],
  };
}
