/** Quality problems, counted by the cycles whose proposals had them. The counts live in shared state and quote nothing. */
import { hashOf } from "../../base/hash";
import { slug } from "../../base/names";
import type { Kind } from "../../review/proposal";
import type { PhaseContext } from "../shared/phase";
import { rejectionsOf } from "../shared/rejections";

export interface QualityProblem {
  /** Stable, and the problem's identity. */
  readonly cause: string;
  /** A cause, or the person's own words. */
  readonly label: string;
  readonly cycles: Set<string>;
  /** By proposal, the note that it came from. Empty for a transcript. */
  readonly examples: Map<string, string>;
}

const CAUSE = /^([a-z][a-z -]{1,39}):/i;

/** Records what self-check and QA found in the queue. A proposal counts once, however long it waits. */
export function recordProblems({ brain, queue, readings, cycle }: PhaseContext): void {
  for (const proposal of queue.pending.values()) {
    const remarks = [...proposal.flags, ...(proposal.qa?.passed === false ? [proposal.qa.reason] : [])];
    for (const remark of remarks) {
      const named = CAUSE.exec(remark)?.[1];
      const cause = named && causeOf(slug(named), proposal.kind);
      if (!cause || readings.marks("quality-example", cause).some((mark) => mark.startsWith(`${proposal.id} `)))
        continue;
      const source = Object.keys(proposal.basis).find((path) => brain.notes.has(path)) ?? "";
      const mark = proposal.cycle || cycle;
      if (!readings.has("quality", cause)) readings.record("quality-cause", "all", cause, []);
      if (!readings.marks("quality", cause).includes(mark)) readings.record("quality", cause, mark, []);
      readings.record("quality-example", cause, `${proposal.id} ${source}`, []);
    }
  }
}

/** What was recorded, together with the rejection reasons, which the decisions themselves keep. */
export function problemsOf(context: PhaseContext): QualityProblem[] {
  const { brain, readings } = context;
  const problems = new Map<string, QualityProblem>();
  const problem = (cause: string, label: string): QualityProblem => {
    const known = problems.get(cause) ?? { cause, label, cycles: new Set(), examples: new Map() };
    problems.set(cause, known);
    return known;
  };
  for (const cause of readings.marks("quality-cause", "all")) {
    const { cycles, examples } = problem(cause, cause);
    for (const mark of readings.marks("quality", cause)) cycles.add(mark);
    for (const mark of readings.marks("quality-example", cause))
      examples.set(mark.slice(0, mark.indexOf(" ")), mark.slice(mark.indexOf(" ") + 1));
  }
  for (const { decision, preset, reason } of rejectionsOf(context)) {
    const cause = causeOf(preset ?? `reason-${hashOf(slug(reason)).slice(0, 8)}`, decision.kind);
    const { cycles, examples } = problem(cause, preset ? cause : reason);
    if (examples.has(decision.id)) continue;
    cycles.add(decision.cycle || decision.at.slice(0, 10));
    examples.set(decision.id, Object.keys(decision.basis).find((path) => brain.notes.has(path)) ?? "");
  }
  return [...problems.values()];
}

/** A wrong merge and a wrong claim are two problems. */
function causeOf(name: string, kind: Kind): string {
  return kind === "note" || kind === "synthesis" ? name : `${name} ${kind}`;
}
