import { counted } from "../brain/wording";
import { STATE_VERSION } from "../review/store/state";
import type { CycleReport } from "./api";

/** A cycle as a page for people. Its first line keeps any copy of it from being read as an episode. */
export function journalOf(report: CycleReport): string {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [`## ${heading}`, lines.map((line) => `- ${asText(line)}`).join("\n")];
  const phases = (status: string): string[] =>
    report.phases
      .filter((phase) => phase.status === status)
      .map(({ name, reason, remarks }) => [`${name}: ${reason}`, ...remarks].join(" "));
  return `${[
    `<!-- sleep-cycle journal, version ${STATE_VERSION} -->`,
    `# Sleep cycle ${report.at.slice(0, 16).replace("T", " ")} UTC`,
    `${counted(report.proposed, "new proposal")}. Health ${report.before.score}%, and ${report.projected.score}% if everything is accepted.`,
    ...section("Failed", phases("failed")),
    ...section(
      "Proposed",
      report.proposals.map(({ title }) => title),
    ),
    ...section("Phases", phases("done")),
    ...section(
      "Left out",
      report.leftOut.map(({ source, text, reason }) => `${source}: “${text}”, because ${reason}`),
    ),
    ...section("Next", report.next),
  ].join("\n\n")}\n`;
}

/** Words from notes and models must not come alive as links, images or HTML. */
function asText(line: string): string {
  return line.replace(/\s+/g, " ").replace(/[\\[\]<>*`]/g, "\\$&");
}
