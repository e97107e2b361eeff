/**
 * `automation/` is what the user may let happen unattended: accepting within the limits of `trust.ts`, commits, and
 * pull requests. This file pulls before a cycle's phases, and accepts, commits and pushes after them.
 */

import { counted, Refusal } from "../../base";
import type { Shared } from "../../brain/shared-view";
import { uncommitted } from "../../git/changes";
import { commitFiles, push } from "../../git/current-branch";
import { Repository } from "../../git/repository";
import { decisionMessage, withLeftOut } from "../../review/commit-message";
import { filesOf, type Proposal } from "../../review/proposal";
import { quotesOutside, sharedProposals } from "../../review/sharing";
import { STATE_FOLDER } from "../../review/state/boundary";
import { readOverruled } from "../../review/state/records";
import { OpenBrain } from "../open/open-brain";
import { accept } from "../queue/deciding";
import { FORGET_TITLE } from "../queue/purged-proposal";
import { withdrawPrivate } from "../queue/shared-records";
import { StandingQueue } from "../queue/standing";
import { inOrder, StoredQueue } from "../queue/stored-queue";
import type { CycleReport, Outcome, PhaseReport } from "../types/engine";
import { leftOut, rememberingOnFailure } from "./left-out";
import { withNewSecrets } from "./new-secrets";
import { pull } from "./pulling";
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
    else if ((pull || push) && open.layout.instructions) this.remarks.push("A project is never pulled or pushed.");
  }

  get hasFailed(): boolean {
    return this.failures.size > 0;
  }

  /** Gives whether anything came in. */
  async pull(): Promise<boolean> {
    const pulled = await this.attempt("pull", (repository) =>
      this.open.writing(() =>
        pull(this.open, repository, (open, files, message) => commitWithState(open, repository, files, message)),
      ),
    );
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
    if (await this.commitRecord(cycle)) this.remarks.push("Committed the cycle's record.");
    await this.pull();
    if (await this.attempt("push", (repository) => push(repository).then(() => true))) this.remarks.push("Pushed.");
  }

  commitRecord(cycle: string): Promise<boolean | undefined> {
    return this.attempt("commit", (repository) =>
      this.open.writing(() => commitWithState(this.open, repository, [], `Record sleep cycle ${cycle}`)),
    );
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
    // The editor's settings hold for every brain, and a project's branch holds the person's own unfinished work.
    if (step !== "commit" && this.open.layout.instructions) return undefined;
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
async function acceptAutomatically(open: OpenBrain, { ids, busy }: AutomaticScope): Promise<Outcome[]> {
  const { automation = {}, github } = open.options;
  const overruled = new Set(readOverruled(open.state).map(({ id }) => id));
  const queue = new StoredQueue(open);
  const isAllowed = (proposal: Proposal): boolean =>
    ids.has(proposal.id) &&
    !(github && isKnowledgeProposal(proposal)) &&
    !mustWait(proposal, open, overruled, queue.pending) &&
    !filesOf(proposal).some((path) => busy.includes(path));

  const outcomes: Outcome[] = [];
  for (const proposal of inOrder(queue.visible())) {
    const automatic = isAllowed(proposal) && warrantFor(proposal, automation);
    // Accepting it would also accept what it requires.
    if (!automatic || proposal.requires.some((id) => queue.pending.has(id))) continue;
    outcomes.push(...(await committing(open, () => accept(open, [proposal.id], {}, { automatic, queue }))));
  }
  return outcomes;
}

/** All that Sleep Cycle itself writes for git. `config.json` is the user's own work. */
const SHARED = /^\.sleep-cycle\/(\.gitignore|(?!local\/)[^/]+\/[^/]+\.json)$/;
/** In a commit's message, in place of a title that may hold private words. */
const UNTITLED = "A change whose title stays on this machine";

/** Decides, then commits if the user has opted in. A failed commit undoes nothing. Callers hold the write lock. */
export async function committing(open: OpenBrain, decide: () => Outcome[]): Promise<Outcome[]> {
  const repository = open.options.automation?.commit ? Repository.at(open.root) : undefined;
  const dirty = repository && tryGit(open, () => uncommitted(repository));
  if (dirty) for (const path of leftOut(open)) dirty.delete(path);
  // Accepting takes a proposal out of the queue and undoing puts it back, so the titles are looked up on both sides.
  const before = dirty ? queueAsShared(open) : undefined;
  const outcomes = decide();
  const status = outcomes.map((each) => each.status).find((each) => each !== "skipped" && each !== "refused");
  if (!repository || !dirty || !status) return outcomes;

  const done = outcomes.filter((each) => each.status === status);
  const queue = status === "undone" ? queueAsShared(open) : before;
  const isPrivate = ({ id }: Outcome): boolean => queue?.has(id) === true && !queue.get(id);
  const files = status === "rejected" ? [] : [...new Set(done.flatMap((each) => (isPrivate(each) ? [] : each.files)))];
  const mixed = files.filter((path) => dirty.has(path));
  const titleOf = (proposal: Shared<Proposal> | undefined): string => {
    if (proposal?.kind === "forget") return FORGET_TITLE;
    // A title may quote a transcript or a message, which a commit does only where its diff does.
    const isInDiff = status !== "rejected" && proposal?.operations.some(({ op }) => op === "claims");
    return proposal && (isInDiff || !quotesOutside(proposal)) ? proposal.title : UNTITLED;
  };
  const titles = new Map(done.map(({ id }) => [id, titleOf(queue?.get(id))]));
  const message = decisionMessage(status, titles, done[0]?.automatic !== undefined);
  const clean = files.filter((path) => !dirty.has(path) && open.shared.has({ source: path }));
  if (done.some((each) => status !== "rejected" && isPrivate(each)))
    open.notice("Changes that touch a private note are not committed.");
  // Lines that come from an uncommitted file, such as a conflict copy, are new to git, and nothing has checked them.
  const secret = mixed.length > 0 ? await withNewSecrets(clean, files, open, repository) : [];
  const safe = clean.filter((path) => !secret.includes(path));
  tryGit(open, () => commitWithState(open, repository, safe, message));
  if (secret.length > 0)
    open.notice(`Left out of the commit, for holding a secret that git does not have: ${secret.join(", ")}.`);
  if (mixed.length > 0) open.notice(`Left out of the commit, for holding other uncommitted work: ${mixed.join(", ")}.`);
  return outcomes;
}

/** By id. A private proposal has only its id. */
function queueAsShared(open: OpenBrain): Map<string, Shared<Proposal> | undefined> {
  return new Map(
    Array.from(new StandingQueue(open).pending, ([id, each]) => [id, sharedProposals([each], open.shared)[0]]),
  );
}

/** Also takes what a failed commit left out. Gives whether there was anything to commit. */
export function commitWithState(
  open: OpenBrain,
  repository: Repository,
  files: readonly string[],
  message: string,
): boolean {
  const changed = [...uncommitted(repository)];
  const records = changed.filter((path) => SHARED.test(path)).map((path) => path.slice(`${STATE_FOLDER}/`.length));
  const present = withdrawPrivate(open, records) ? [...uncommitted(repository)] : changed;
  const earlier = leftOut(open).filter((path) => open.shared.has({ source: path }));
  const notes = [...files, ...earlier];
  const paths = present.filter((path) => SHARED.test(path) || notes.includes(path));
  const whole = earlier.some((path) => paths.includes(path)) ? withLeftOut(message) : message;
  if (paths.length > 0) rememberingOnFailure(open, notes, () => commitFiles(repository, paths, whole));
  return paths.length > 0;
}

function tryGit<Result>(open: OpenBrain, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    open.notice(`The change is not committed. ${error.message}`);
    return undefined;
  }
}
