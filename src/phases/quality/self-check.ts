/**
 * The phases in this folder measure and check. `health` and `sync` give the figures at the start and the end of a
 * cycle. In `self-check`, here, code checks what the cycle would write, a model judges its knowledge, and a problem
 * that keeps coming back gets a task.
 */

import { counted } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { leadsNowhere } from "../../brain/health/links";
import { isKnowledge, type Note } from "../../brain/notes/note";
import { observationsOf } from "../../brain/sources";
import { firstText, listOf } from "../../markdown";
import {
  CONFIDENCES,
  confidenceFrom,
  corroboration,
  maturityFrom,
  statedConfidence,
} from "../../review/claims/confidence";
import { effectsOf } from "../../review/operations";
import { filesOf, type Proposal } from "../../review/proposal";
import { withCause } from "../shared/changes";
import {
  deadline,
  IDLE,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOfSteps,
  type Step,
} from "../shared/phase";
import { closeFeedbackLoop } from "./feedback";
import { judgeKnowledge } from "./qa";

export const selfCheck: Phase = {
  name: "self-check",
  section: "Regulated",
  lightest: "nap",
  focus: /check|knowledge/,
  scopes: ["session", "notes", "any focus"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const steps = [checkText(context), await judgeKnowledge(context), await closeFeedbackLoop(context)];
    if (steps.some(({ summary }) => summary)) return resultOfSteps(steps);
    return { status: "skipped", reason: "No new entry awaits QA." };
  },
};

/** Flags the faults in the text that this cycle's proposals would write. It repairs nothing. */
function checkText(context: PhaseContext): Step {
  const { brain, queue, settings } = context;
  if (brain.layout.lacks.grades) return IDLE;
  const own = [...queue.pending.values()].filter(
    ({ cycle, operations }) => cycle === context.cycle && operations.some((each) => effectsOf(each).addsText),
  );
  if (own.length === 0) return { summary: "This cycle proposed no text to check.", isIdle: true };
  const isOver = deadline(context, settings.selfCheckMinutes);
  const brokenBefore = new Set(
    own.flatMap(filesOf).flatMap((path) => unresolved(path, brain).map((target) => `${path}\n${target}`)),
  );
  const checked = context.ifAccepted((after) =>
    own.flatMap((proposal) => (isOver() ? [] : [{ proposal, flags: flagsOf(proposal, after, brokenBefore) }])),
  );
  const flagged = checked.filter(({ flags }) => flags.length > 0);
  for (const { proposal, flags } of flagged) {
    context.annotate(proposal.id, { flags: [...new Set([...proposal.flags, ...flags])] });
    for (const flag of flags) context.remark(`${flag} (${proposal.id})`);
  }
  const rest = checked.length < own.length ? ` Time ran out before the other ${own.length - checked.length}.` : "";
  return { summary: `Checked ${counted(checked.length, "proposal")}, and flagged ${flagged.length}.${rest}` };
}

function flagsOf(proposal: Proposal, brain: Snapshot, brokenBefore: ReadonlySet<string>): string[] {
  const written = new Set(proposal.operations.filter((each) => effectsOf(each).addsText).map(({ path }) => path));
  const stated = JSON.stringify(proposal.operations);
  return [...written].flatMap((path) => {
    const note = brain.notes.get(path);
    if (!note) return [];
    const gainsClaims = proposal.operations.some(
      (each) => each.path === path && ["claims", "create"].includes(each.op),
    );
    // Several proposals may write one note, and each answers only for its own links.
    const links = unresolved(path, brain).filter(
      (target) =>
        !brokenBefore.has(`${path}\n${target}`) &&
        [target, target.replaceAll(" ", "%20")].some((each) => stated.includes(JSON.stringify(each).slice(1, -1))),
    );
    return [
      ...(gainsClaims && isKnowledge(note) && !("superseded_by" in note.fields) ? knowledgeFlags(note, brain) : []),
      ...links.map((target) => withCause("Unresolved link", `${path} links to “${target}”, which is no note.`)),
    ];
  });
}

function knowledgeFlags(note: Note, brain: Snapshot): string[] {
  const { path, fields, type } = note;
  const observations = observationsOf(note, brain);
  const standing = observations.filter(({ superseded }) => !superseded).length;
  const [stated, earned] = [statedConfidence(fields), confidenceFrom(observations)];
  const sources = counted(corroboration(observations), "independent source");
  const faults = new Map<string, string>();
  if (listOf(fields.sources).length === 0) faults.set("No sources", "lists none");
  if (!firstText(fields, "consumer")) faults.set("No consumer", "does not say who will need it");
  if (!stated) faults.set("No confidence", "states none");
  else if (CONFIDENCES.indexOf(stated) > CONFIDENCES.indexOf(earned))
    faults.set("Confidence too high", `is ${stated}, but with ${sources} for the same statement it would be ${earned}`);
  if (fields.maturity === "evergreen" && maturityFrom(observations, fields) !== "evergreen")
    faults.set("Maturity too high", "is evergreen, which takes three independent sources and a person's review");
  if (type === "synthesis" && standing < 2) faults.set("Thin synthesis", `cites ${counted(standing, "observation")}`);
  return Array.from(faults, ([cause, detail]) => withCause(cause, `${path} ${detail}.`));
}

function unresolved(path: string, brain: Snapshot): string[] {
  const broken = brain.edgesFrom(path).filter((edge) => leadsNowhere(edge, brain));
  return [...new Set(broken.map(({ reference }) => reference.target))];
}
