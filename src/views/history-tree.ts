import * as vscode from "vscode";
import { counted } from "../base";
import { isScoredAsNow } from "../brain/health/metrics";
import type { HistoryEntry } from "../engine/types/engine";
import type { CycleSummary, SourceAccount } from "../engine/types/queries";
import type { EngineClient } from "./engine-client";
import { type RowName, rowNames } from "./row-names";
import { createRowTree, icon, type RowTree, VERDICT_ICONS, WARNING_COLOUR } from "./row-tree";
import type { Row } from "./rows";
import type { Session } from "./session";

const STATE_ICONS = { pending: icon("circle-large-outline"), ...VERDICT_ICONS } as const;

/** History: each cycle with its journal, what it left out, and the decisions on it. It loads only while visible. */
export function createHistoryTree(session: Session): RowTree {
  return createRowTree("sleepCycle.history", session, async () => {
    const engine = await session.engine;
    if (!engine || !vscode.workspace.isTrusted) return [];
    const cycles = await engine.api.cycles();
    const decisions = await engine.api.history();
    const known = new Set(cycles.map(({ id }) => id));
    const own = decisions.filter(({ cycle }) => !known.has(cycle));
    const outside: Row = {
      id: "outside",
      label: "Outside a cycle",
      description: tally(own),
      icon: icon("person"),
      children: () => decisionRows(own),
    };
    const rows = cycles.map((cycle, index) => {
      const decided = decisions.filter((each) => each.cycle === cycle.id);
      return { ...cycleRow(engine, cycle, decided), expanded: index === 0 };
    });
    return own.length > 0 ? [...rows.slice(0, 1), outside, ...rows.slice(1)] : rows;
  });
}

function cycleRow(engine: EngineClient, cycle: CycleSummary, decided: readonly HistoryEntry[]): Row {
  const { id, at, journal, succeeded, before, projected } = cycle;
  const pages: Row[] = [
    { id: `${id}/journal`, label: "Journal", icon: icon("book"), command: ["sleepCycle.openJournal", journal] },
    {
      id: `${id}/sources`,
      label: "What was left out",
      tooltip: ["For each source that was read: what was used, what was not, and why"],
      icon: icon("filter"),
      children: async () => sourceRows(id, await engine.api.accountOf(id)),
    },
  ];
  const children = [...(journal ? pages : []), ...decisionRows(decided)];
  const isScored = isScoredAsNow(before) && before.score !== null && projected.score !== null;
  // The year would crowd out the tally.
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const parts = { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  const label = new Date(at).toLocaleString(vscode.env.language, parts);
  return {
    id,
    cycle: id,
    label,
    description: tally(decided) || (succeeded ? undefined : "failed or cancelled"),
    tooltip: [
      `Cycle of ${label}`,
      ...(isScored ? [`Health ${before.score}%, and ${projected.score}% with everything accepted`] : []),
    ],
    icon: succeeded ? icon("sync") : icon("warning", WARNING_COLOUR),
    context: decided.some(({ verdict }) => verdict === "accepted") ? "cycle" : undefined,
    children: children.length > 0 ? () => children : undefined,
  };
}

function tally(decided: readonly HistoryEntry[]): string {
  return (["accepted", "rejected"] as const)
    .map((verdict) => [decided.filter((each) => each.verdict === verdict).length, verdict])
    .flatMap(([count, verdict]) => (count ? [`${count} ${verdict}`] : []))
    .join(", ");
}

function decisionRows(entries: readonly HistoryEntry[]): Row[] {
  const names = rowNames(entries);
  return entries.map((entry, index) => decisionRow(entry, index, names[index]));
}

function decisionRow(entry: HistoryEntry, index: number, name: RowName | undefined): Row {
  const { id, title, verdict, reason, edited, automatic, files, at, cycle } = entry;
  const ruling = automatic
    ? `${verdict} automatically, ${automatic === "qa" ? "on QA's verdict" : "by your rule"}`
    : verdict;
  const description = [reason ? `${ruling}: ${reason}` : ruling, edited && "edited by you"].filter(Boolean).join(", ");
  return {
    id: `${cycle}/decision/${id}/${index}`,
    proposals: [id],
    label: name?.subject ?? title,
    title,
    description: [description, name?.rest].filter(Boolean).join(" · "),
    tooltip: [title, `${description} (${new Date(at).toLocaleString(vscode.env.language)})`, ...files],
    icon: automatic ? icon("robot", "testing.iconPassed") : VERDICT_ICONS[verdict],
    context: "decision",
    command: ["sleepCycle.openDecision", id],
  };
}

function sourceRows(cycle: string, accounts: readonly SourceAccount[]): Row[] {
  if (accounts.length === 0) return [{ id: `${cycle}/sources/none`, label: "This cycle read no source." }];
  return accounts.map(({ source, title, used, leftOut }): Row => {
    const id = `${cycle}/sources/${source}`;
    const rows = [
      ...leftOut.map<Row>(({ text, reason }, index) => ({
        id: `${id}/left/${index}`,
        label: text || "A passage",
        description: `left out: ${reason}`,
        tooltip: [text, `Left out, because ${reason}`],
        icon: icon("circle-slash", WARNING_COLOUR),
        command: ["sleepCycle.openSource", { source, quote: text }, { loosely: true }],
      })),
      ...used.map<Row>(({ text, evidence, state }, index) => ({
        id: `${id}/used/${index}`,
        label: text,
        description: state,
        tooltip: [text, `“${evidence.quote}”`],
        icon: STATE_ICONS[state],
        command: ["sleepCycle.openSource", evidence],
      })),
    ];
    return {
      id,
      label: title,
      description:
        rows.length > 0 ? `${counted(used.length, "claim")} used, ${leftOut.length} left out` : "nothing found",
      tooltip: [title, source],
      icon: icon("file"),
      command: rows.length > 0 ? undefined : ["sleepCycle.openSource", { source, quote: "" }, { loosely: true }],
      children: rows.length > 0 ? () => rows : undefined,
    };
  });
}
