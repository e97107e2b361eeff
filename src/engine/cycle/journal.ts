import { basename } from "node:path";
import { counted } from "../../base";
import { escapeMarkup } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { PHASES } from "../../phases";
import type { CycleScope, JournalLines, JournalSection } from "../../phases/shared/phase";
import { STATE_VERSION } from "../../review/state/state";
import type { OpenBrain } from "../open/open-brain";
import type { CycleReport, PhaseReport } from "../types/engine";

/** What one phase did. */
export interface Work {
  readonly proposals: readonly string[];
  readonly lines?: JournalLines;
}

/** A cycle as a page for people. `work` lacks the idle phases. The first line keeps a copy from being read as an episode. */
export async function journalOf(
  open: OpenBrain,
  report: CycleReport,
  scope: CycleScope,
  work: ReadonlyMap<string, Work>,
): Promise<string> {
  // The report is redacted already.
  const safe = new Map<string, Work>();
  for (const [name, { proposals, lines = {} }] of work) {
    const places = Object.entries(lines).map(async ([place, texts]) => [place, await Promise.all(texts.map(redact))]);
    safe.set(name, { proposals, lines: Object.fromEntries(await Promise.all(places)) });
  }
  const phases = (section: JournalSection): string[] =>
    report.phases
      .filter(({ name }) => PHASES.find((phase) => phase.name === name)?.section === section)
      .flatMap((phase) => phaseLines(phase, report, safe.get(phase.name)));
  const lines = (place: keyof JournalLines): string[] =>
    [...safe.values()].flatMap((each) => each.lines?.[place] ?? []).map(item);
  const { failures = [] } = report;
  const sections: Record<string, readonly string[]> = {
    Failed: failures.map(({ message, phases: names }) => item(`${message} (${names.join(", ")})`)),
    "Slept on": [...(await sleptOn(open, report, scope)).map(item), ...phases("Slept on")],
    Consolidated: phases("Consolidated"),
    Pruned: phases("Pruned"),
    Integrated: [...phases("Integrated"), ...lines("integrated")],
    Regulated: [...lines("regulated"), ...phases("Regulated")],
    "Open loops": lines("openLoops"),
    Next: [
      ...(report.pending > 0 ? [`Review ${counted(report.pending, "pending proposal")}.`] : []),
      ...report.next,
    ].map(item),
    "Left out": report.leftOut.map(({ source, text, reason }) => item(`${source}: “${text}”, because ${reason}`)),
  };
  return `${[
    `<!-- sleep-cycle journal, version ${STATE_VERSION} -->`,
    `# Sleep cycle ${report.at.slice(0, 16).replace("T", " ")} UTC`,
    achieved(report),
    ...Object.entries(sections).flatMap(([heading, items]) =>
      items.length > 0 ? [`## ${heading}`, items.join("\n")] : [],
    ),
  ].join("\n\n")}\n`;
}

function achieved(report: CycleReport): string {
  const { proposals, accepted = [], before, projected, cancelled, phases, whyNothing = [] } = report;
  const failures = phases.filter(({ status }) => status === "failed").length;
  const kinds = [...new Set(proposals.map(({ kind }) => kind))].map(
    (kind) => `${kind} ${proposals.filter((each) => each.kind === kind).length}`,
  );
  return [
    failures > 0 && `${counted(failures, "phase")} failed.`,
    proposals.length > 0
      ? `${counted(proposals.length, "new proposal")} (${kinds.join(", ")}).`
      : failures === 0 && ["Nothing new to propose.", ...whyNothing.map(({ text }) => text)].join(" "),
    accepted.length > 0 && `${accepted.length} accepted automatically.`,
    before.score !== null &&
      (projected.score === before.score || projected.score === null
        ? `Health ${before.score}%.`
        : `Health ${before.score}%, and ${projected.score}% if everything is accepted.`),
    cancelled && "The cycle was cancelled.",
  ]
    .filter(Boolean)
    .join(" ");
}

async function sleptOn({ root, brain }: OpenBrain, report: CycleReport, scope: CycleScope): Promise<string[]> {
  const { model, usage, read } = report;
  const limits = [
    scope.session && `the transcript ${scope.session}`,
    scope.notes && counted(scope.notes.length, "chosen note"),
    scope.since && `from ${scope.since} on`,
    scope.focus && `focus “${await redact(scope.focus)}”`,
    scope.only && `only ${scope.only.join(", ")}`,
    scope.catchUp !== undefined && `catching up within ${scope.catchUp} tokens`,
  ].filter(Boolean);
  const sources = new Set(read.map(({ source }) => source)).size;
  const bytes = [...brain.notes.values()].reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const size = bytes < 1024 ? counted(bytes, "byte") : `${Math.round(bytes / 1024)} KB`;
  const spent = `${counted(usage.calls, "call")}, ${usage.inputTokens + usage.outputTokens} tokens`;
  return [
    `Scope: ${limits.join("; ") || "everything new"}.${sources > 0 ? ` Read ${counted(sources, "source")}.` : ""}`,
    `Store: ${basename(root)} (${brain.layout.name}), ${counted(brain.notes.size, "note")}, ${size}.`,
    `Mode: ${scope.mode ?? "full"}, with ${model === null ? "no model" : `${model} (${spent})`}.`,
  ];
}

/** Nothing for a phase that had nothing to do. A failure's reason stands under Failed. */
function phaseLines({ name, status, reason, remarks }: PhaseReport, report: CycleReport, work?: Work): string[] {
  const placed = new Set(Object.values(work?.lines ?? {}).flat());
  const made = new Set(work?.proposals);
  const titles = report.proposals.filter(({ id }) => made.has(id)).map(({ title }) => title);
  const details = [...titles, ...remarks.filter((remark) => !placed.has(remark) && !titles.includes(remark))];

  if (details.length === 0 && !(status === "done" && work)) return [];
  return [
    item(`${name}: ${status === "failed" ? "before it failed" : reason}`),
    ...details.map((line) => `  ${item(line)}`),
  ];
}

/** Words from notes and models must not come alive as links, images, tags, headings or HTML. */
function item(line: string): string {
  return `- ${escapeMarkup(line.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim())}`;
}
