/**
 * How much of what the phases find is put before the person. Questions, and the sorts of item that they keep turning
 * down, are held back as they come in, so that the best few can be offered. Phases see a held item as pending.
 */

import { counted, groupBy } from "../../base";
import { PHASES } from "../../phases";
import type { CycleScope } from "../../phases/shared/phase";
import type { Settings } from "../../phases/shared/settings";
import type { Proposal } from "../../review/proposal";
import { type Disfavour, disfavouredSorts, sortOf } from "../../review/track-record";
import { byWorth } from "../../review/worth";
import type { Intake } from "../queue/intake";

export class Offers {
  /** How many new questions this cycle may ask. */
  readonly questionRoom: number;
  private readonly disfavoured: ReadonlyMap<string, Disfavour>;
  /** The sorts out of favour that have had their one item in this cycle. */
  private readonly tried = new Set<string>();

  constructor(
    private readonly intake: Intake,
    private readonly settings: Settings,
    private readonly scope: CycleScope,
    today: string,
  ) {
    const waiting = [...intake.pending.values()].filter(({ kind, held }) => kind === "question" && !held).length;
    this.questionRoom = Math.max(Math.min(settings.newQuestions, settings.waitingQuestions - waiting), 0);
    this.disfavoured = disfavouredSorts(intake.decided, today);
  }

  /** Why a phase rests: too much of what it found waits already. It reads nothing, so its sources stay unread. */
  reasonToRest(phase: string): string | undefined {
    if (this.scope.only || this.scope.catchUp !== undefined || this.isAskedFor(phase)) return undefined;
    const own = [...this.intake.pending.values()].filter((each) => each.phase === phase);
    const full = [...groupBy(own, ({ kind }) => kind)].find(
      ([, { length }]) => length >= this.settings.waitingProposals,
    );
    return (
      full &&
      `It rests, since ${counted(full[1].length, "item")} of the kind ${full[0]} wait for review or are held back.`
    );
  }

  /** Whether a new item has to wait for `choose`. So does one that builds on such an item. */
  readonly mustWait = (proposal: Proposal): boolean =>
    proposal.kind === "question" || this.disfavourOf(proposal) !== undefined || this.buildsOnHeld(proposal);

  /** Of the held items of these phases, yields the questions, or else the other items, that are to be offered now. */
  *choose(phases: readonly string[], what: "questions" | "proposals"): Generator<Proposal> {
    const isQuestions = what === "questions";
    const held = this.held().filter(
      ({ phase, kind }) => phases.includes(phase) && (kind === "question") === isQuestions,
    );
    let room = isQuestions ? this.questionRoom : Number.POSITIVE_INFINITY;
    for (const proposal of byWorth(held, this.disfavoured)) {
      const disfavour = this.disfavourOf(proposal);
      if (room === 0 || this.buildsOnHeld(proposal)) continue;
      if (disfavour && (disfavour.pausedDays > 0 || this.tried.has(sortOf(proposal)))) continue;
      this.tried.add(sortOf(proposal));
      room--;
      yield proposal;
    }
  }

  /** The sentences that say what of a phase's work is held back, and why. */
  remarksOn(phase: string): string[] {
    const own = this.held().filter((each) => each.phase === phase);
    const { newQuestions, waitingQuestions } = this.settings;
    const alike = groupBy(own, (each) => (this.disfavourOf(each) ? sortOf(each) : each.kind === "question"));
    return [...alike.values()].map((items) => {
      const first = items[0] as Proposal;
      const disfavour = this.disfavourOf(first);
      const held = `Held back ${counted(items.length, first.kind === "question" ? "question" : "proposal")}`;
      if (disfavour) {
        const { refused, pausedDays } = disfavour;
        const less = pausedDays > 0 ? `none is offered for ${counted(pausedDays, "day")}` : "a cycle offers only one";
        const since = `You keep rejecting or dismissing this kind (${refused} lately), so it is offered less: ${less}.`;
        return `${held} (${sortOf(first)}). ${since} Accept one, or ask for it with a focus, to get more.`;
      }
      return first.kind === "question"
        ? `${held}. A cycle asks the best ${newQuestions}, and none while ${waitingQuestions} wait.`
        : `${held}, which would build on another that is held back.`;
    });
  }

  held(): Proposal[] {
    return [...this.intake.pending.values()].filter(({ held }) => held);
  }

  private buildsOnHeld(proposal: Proposal): boolean {
    const required = [proposal, ...proposal.choices].flatMap(({ requires = [] }) => requires);
    return required.some((id) => this.intake.pending.get(id)?.held);
  }

  private disfavourOf(proposal: Proposal): Disfavour | undefined {
    const disfavour = this.disfavoured.get(sortOf(proposal));
    return disfavour && !this.isAskedFor(proposal.phase, proposal.kind) ? disfavour : undefined;
  }

  /** Whether the person chose this cycle's sources, or its focus names the phase's work or this kind. */
  private isAskedFor(phase: string, kind?: string): boolean {
    const { session, notes, focus = "" } = this.scope;
    const words = focus.toLowerCase();
    const isNamed = [phase, kind].some((name) => name !== undefined && words.includes(name));
    return Boolean(session || notes || isNamed || PHASES.find(({ name }) => name === phase)?.focus.test(words));
  }
}
