/** Opt-in commits on the current branch. A commit that fails never takes back the decision. */
import { Refusal } from "../../base";
import type { Shared } from "../../brain/shared-view";
import { uncommitted } from "../../git/changes";
import { commitFiles } from "../../git/current-branch";
import { Repository } from "../../git/repository";
import { decisionMessage } from "../../review/commit-message";
import { type Proposal, sharedProposals } from "../../review/proposal";
import { readQueue } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { Outcome } from "../types/engine";

/** All that Sleep Cycle itself writes for git. `config.json` is the user's own work. */
const SHARED = /^\.sleep-cycle\/(\.gitignore|(?!local\/)[^/]+\/[^/]+\.json)$/;
/** In a commit's message, in place of a title that may hold private words. */
const UNTITLED = "A change whose title stays on this machine";

/** Makes decisions, then commits them if the user has asked for that. Callers hold the write lock. */
export function committing(open: OpenBrain, decide: () => Outcome[]): Outcome[] {
  const repository = open.options.automation?.commit ? Repository.at(open.root) : undefined;
  const dirty = repository && attempt(open, () => uncommitted(repository));
  // Accepting takes a proposal out of the queue and undoing puts it back, so the titles are looked up on both sides.
  const before = dirty ? sharedQueue(open) : [];
  const outcomes = decide();
  const status = outcomes.map((each) => each.status).find((each) => each !== "skipped" && each !== "refused");
  if (!repository || !dirty || !status) return outcomes;

  const done = outcomes.filter((each) => each.status === status);
  const files = status === "rejected" ? [] : [...new Set(done.flatMap((each) => each.files))];
  const mixed = files.filter((path) => dirty.has(path));
  const shared = status === "undone" ? sharedQueue(open) : before;
  const titles = new Map(done.map(({ id }) => [id, shared.find((each) => each.id === id)?.title ?? UNTITLED]));
  const message = decisionMessage(status, titles, done[0]?.automatic !== undefined);
  const clean = files.filter((path) => !dirty.has(path));
  attempt(open, () => commitWithState(repository, clean, message));
  if (mixed.length > 0) open.notice(`Left out of the commit, for holding other uncommitted work: ${mixed.join(", ")}.`);
  return outcomes;
}

function sharedQueue(open: OpenBrain): Shared<Proposal>[] {
  return sharedProposals(readQueue(open.state).values(), open.shared);
}

/** Gives whether there was anything to commit. */
export function commitWithState(repository: Repository, files: readonly string[], message: string): boolean {
  const paths = [...uncommitted(repository)].filter((path) => SHARED.test(path) || files.includes(path));
  if (paths.length > 0) commitFiles(repository, paths, message);
  return paths.length > 0;
}

function attempt<Result>(open: OpenBrain, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    open.notice(`The change is not committed. ${error.message}`);
    return undefined;
  }
}
