/**
 * `automation/` is what the user may let happen unattended: accepting within the limits of `trust.ts`, commits, and
 * pull requests. This file pulls before a cycle's phases, and accepts, commits and pushes after them.
 */

import { counted, Refusal } from "../../base";
import { pull, push } from "../../git/current-branch";
import { Repository } from "../../git/repository";
import { filesOf, type Proposal } from "../../review/proposal";
import { readOverruled } from "../../review/state/records";
import { OpenBrain } from "../open/open-brain";
import { accept } from "../queue/deciding";
import { inOrder } from "../queue/items";
import { StoredQueue } from "../queue/stored-queue";
import type { CycleReport, Outcome, PhaseReport } from "../types/engine";
import { committing, commitWithState } from "./commits";
import { isKnowledgeProposal, mustWait, trustReport, warrantFor } from "./trust";

/** One cycle's dealings with git. A failure is kept for the report, and stops nothing else. */
export class GitSync {
  private readonly remarks: string[] = [];
  private readonly failures = new Set<string>();
  private readonly repository: Repository | undefined;

  constructor(private readonly open: OpenBrain) {
    const { commit, pull, push } = open.options.automation ?? {};
    this.repository = commit || pull || push ? Repository.at(open.root) : undefined;
    if ((commit || pull || push) && !this.repository) this.remarks.push("The brain is in no git repository.");
  }

  get hasFailed(): boolean {
    return this.failures.size > 0;
  }

  /** Gives whether anything came in. */
  async pull(): Promise<boolean> {
    const pulled = await this.attempt("pull", (repository) => this.open.writing(() => pull(repository)));
    if (pulled) this.remarks.push("Pulled.");
    return pulled === true;
  }

  async accept(scope: AutomaticScope): Promise<Outcome[]> {
    const { trust = 1, mechanical = [] } = this.open.options.automation ?? {};
    if (scope.ids.size === 0 || (trust < 3 && mechanical.length === 0)) return [];
    // The files may have changed while the phases ran.
    const open = new OpenBrain(this.open.options);
    const outcomes = await open.writing(() => acceptAutomatically(open, scope));
    const accepted = outcomes.filter(({ status }) => status === "accepted");
    if (accepted.length > 0) this.remarks.push(`Accepted ${counted(accepted.length, "proposal")} automatically.`);
    for (const { title, reason } of outcomes) if (reason) this.remarks.push(`Left for review: ${title}. ${reason}`);
    return accepted;
  }

  async share(cycle: string): Promise<void> {
    const committed = await this.attempt("commit", (repository) =>
      this.open.writing(() => commitWithState(repository, [], `Record sleep cycle ${cycle}`)),
    );
    if (committed) this.remarks.push("Committed the cycle's record.");
    await this.pull();
    if (await this.attempt("push", (repository) => push(repository).then(() => true))) this.remarks.push("Pushed.");
  }

  /** The report with all of this under `sync`, and the next level of trust if it has been earned. */
  withReport(report: CycleReport, accepted: readonly Outcome[]): CycleReport {
    const trust = report.model === null ? undefined : trustReport(this.open);
    const remarks = [...this.remarks, ...(trust?.offer ? [trust.reason] : [])];
    const pending = report.pending - accepted.length;
    if (remarks.length === 0 && !this.hasFailed) return { ...report, accepted, pending };
    const own = report.phases.find(({ name }) => name === "sync");
    const sync: PhaseReport = {
      name: "sync",
      status: this.hasFailed ? "failed" : (own?.status ?? "done"),
      reason: this.hasFailed ? [...this.failures].join(" ") : (own?.reason ?? "Finished the cycle."),
      remarks: [...(own?.remarks ?? []), ...remarks],
    };
    return { ...report, accepted, pending, phases: [...report.phases.filter((phase) => phase !== own), sync] };
  }

  private async attempt<Result>(
    step: "commit" | "pull" | "push",
    work: (repository: Repository) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!this.repository || !this.open.options.automation?.[step]) return undefined;
    try {
      return await work(this.repository);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.failures.add(error.message);
      return undefined;
    }
  }
}

interface AutomaticScope {
  /** The proposals that this cycle made, or that code or QA vouches for. None is a person's own request. */
  readonly ids: ReadonlySet<string>;
  /** Files with unsaved changes, or that the open pull request changes. */
  readonly busy: readonly string[];
}

/** Accepts what the user's settings allow, each in a commit of its own. Callers hold the write lock. */
function acceptAutomatically(open: OpenBrain, { ids, busy }: AutomaticScope): Outcome[] {
  const { automation = {}, github } = open.options;
  const overruled = new Set(readOverruled(open.state).map(({ id }) => id));
  const queue = new StoredQueue(open);
  const isAllowed = (proposal: Proposal): boolean =>
    ids.has(proposal.id) &&
    !(github && isKnowledgeProposal(proposal)) &&
    !mustWait(proposal, open.settings, overruled, queue.pending) &&
    !filesOf(proposal).some((path) => busy.includes(path));

  const outcomes: Outcome[] = [];
  for (const proposal of inOrder(queue.visible())) {
    const automatic = isAllowed(proposal) && warrantFor(proposal, automation);
    // Accepting it would also accept what it requires.
    if (!automatic || proposal.requires.some((id) => queue.pending.has(id))) continue;
    outcomes.push(...committing(open, () => accept(open, [proposal.id], {}, { automatic, queue })));
  }
  return outcomes;
}
