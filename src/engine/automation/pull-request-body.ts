import { clipped, counted } from "../../base";
import { type Figures, figureWords, METRICS, type Metric } from "../../brain/health/metrics";
import { inertMarkdown } from "../../git/inert";
import type { BranchCommit } from "../../review/commit-message";
import type { CycleRecord } from "../../review/state/records";

/** GitHub takes 65,536 characters. Bytes are counted here, which are never fewer. */
const LIMIT = 64_000;
const CYCLES_SHOWN = 10;

interface BodyParts {
  /** The metrics that apply to the brain. */
  readonly applies: readonly Metric[];
  readonly before: Figures;
  readonly projected: Figures;
  readonly entries: readonly BranchCommit[];
  /** Oldest first. */
  readonly cycles: readonly CycleRecord[];
}

/** Where all will not fit, the last proposals lose their evidence, and then their lines. */
export function pullRequestBody({ applies, before, projected, entries, cycles }: BodyParts): string {
  const proposals = entries.filter(({ id }) => id);
  const questions = entries.flatMap((entry) => entry.questions);
  const flags = proposals.flatMap(({ title, flags }) => flags.map((flag) => `${title}: ${flag}`));
  const head = [
    "<!-- sleep-cycle journal, in a pull request -->",
    `${counted(proposals.length, "proposal")}, one commit each. Merge to accept them, or close to reject them.`,
    "## Health",
    [
      "| | Before | Projected |",
      "|---|--:|--:|",
      `| Score | ${[before, projected].map(({ score }) => (score === null ? "none" : `${score}%`)).join(" | ")} |`,
      ...applies.map(
        (metric) => `| ${METRICS[metric].label} | ${figureWords(metric, before)} | ${figureWords(metric, projected)} |`,
      ),
    ].join("\n"),
  ];
  const tail = [
    ...section("Self-check flags", fitted(flags.map(item), 6000)),
    ...section("Questions", fitted(questions.map(item), 12_000)),
    ...(questions.length > 0 ? ["To answer one, run a cycle in the editor or the terminal, and pick a choice."] : []),
    ...section("Cycle log", cycles.slice(-CYCLES_SHOWN).map(logLine)),
    ...section("Next", fitted(cycles.findLast(({ succeeded }) => succeeded)?.next.map(item) ?? [], 3000)),
  ];

  let room = LIMIT - size([...head, ...tail].join("\n\n"));
  const titles = proposals.map(
    ({ title, waits }) => `- **${inertMarkdown(title)}**${waits ? ` (needs a person: ${inertMarkdown(waits)})` : ""}`,
  );
  const lines = fitted(titles, room);
  room -= size(lines.join("\n")) + 100;
  for (const [index, { details }] of proposals.entries()) {
    const evidence = details.map((line) => `\n  ${item(line)}`).join("");
    room -= size(evidence);
    if (room < 0) {
      lines.push("- The commit messages hold the rest of the evidence.");
      break;
    }
    lines[index] += evidence;
  }
  return `${[...head, ...section("Proposals", lines), ...tail].join("\n\n")}\n`;
}

function logLine({ at, succeeded, readings }: CycleRecord): string {
  const read = new Set(readings.map(({ source }) => source)).size;
  const time = clipped(at.slice(0, 16).replace("T", " "), 16);
  return item(`${time} UTC: ${succeeded ? "succeeded" : "did not finish"}, ${counted(read, "source")} read.`);
}

function item(text: string): string {
  return `- ${inertMarkdown(text)}`;
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`## ${heading}`, lines.join("\n")];
}

function fitted(lines: readonly string[], room: number): string[] {
  let used = 0;
  const kept = lines.filter((line) => {
    used += size(line) + 1;
    return used <= room;
  });
  return kept.length === lines.length ? kept : [...kept, `- And ${lines.length - kept.length} more.`];
}

function size(text: string): number {
  return Buffer.byteLength(text);
}
