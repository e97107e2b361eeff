/** The two phases that give the brain's health figures: `health` opens a cycle's report, and `sync` ends it. */

import { counted } from "../../base";
import { withRemedies } from "../../brain/health/by-hand";
import { figureWords, METRICS, type Metric, remediesFor } from "../../brain/health/metrics";
import { notesWhere } from "../shared/notes";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";

const PROBLEMS_SHOWN = 10;

/** Gives the health as it is, with each kind of fault and its remedy, and names the files that cannot be read or edited. */
export const health: Phase = {
  name: "health",
  section: "Slept on",
  lightest: "short nap",
  focus: /health/,
  scopes: ["session", "notes", "any focus"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { figures, problems } = context.health;
    const { name, caveat } = context.brain.layout;
    if (caveat) context.remark(caveat);
    for (const [metric, remedy] of Object.entries(remediesFor(withRemedies(context.health, context.brain))) as [
      Metric,
      string,
    ][])
      context.remark(`${METRICS[metric].label}: ${figureWords(metric, figures)}. ${remedy}`);
    for (const { path, message } of problems.slice(0, PROBLEMS_SHOWN)) context.remark(`${path}: ${message}`);
    if (problems.length > PROBLEMS_SHOWN)
      context.remark(`${counted(problems.length - PROBLEMS_SHOWN, "more problem")}: see \`health --list\`.`);
    const notUtf8 = notesWhere(context.brain, (note) => !note.editable && note.problems.length === 0);
    if (notUtf8.length > 0) {
      const paths = notUtf8.slice(0, PROBLEMS_SHOWN).map(({ path }) => path);
      const more = notUtf8.length > paths.length ? `, and ${notUtf8.length - paths.length} more` : "";
      context.remark(
        `Not UTF-8, so read as UTF-16 or Windows-1252 and never edited: ${paths.join(", ")}${more}. Save as UTF-8 to mend that.`,
      );
    }
    if (figures.score === null) return resultOf("There are no notes yet, so there is no score.");
    return resultOf(`${counted(figures.notes, "note")} in the ${name} layout, ${figures.score}% healthy.`);
  },
};

/** Gives the health that accepting everything pending would bring. */
export const sync: Phase = {
  name: "sync",
  section: "Regulated",
  lightest: "short nap",
  focus: /sync/,
  scopes: ["session", "notes", "any focus"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const before = context.health.figures;
    const after = context.projected();
    for (const metric of context.health.applies) {
      if (after[metric] !== before[metric])
        context.remark(`${METRICS[metric].label}: ${figureWords(metric, before)} → ${figureWords(metric, after)}`);
    }
    if (before.score === null || after.score === null)
      return { status: "done", reason: "There is no score to project." };
    const change =
      after.score === before.score ? `stays at ${before.score}%` : `goes from ${before.score}% to ${after.score}%`;
    return { status: "done", reason: `With everything pending accepted, health ${change}.` };
  },
};
