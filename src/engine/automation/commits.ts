/** Opt-in commits on the current branch. A commit that fails never takes back the decision. */
import { Refusal } from "../../base/refusal";
import { counted } from "../../base/wording";
import type { Shared } from "../../brain/shared-view";
import { uncommitted } from "../../git/changes";
import { commitFiles } from "../../git/current-branch";
import { inertLine } from "../../git/inert";
import { Repository } from "../../git/repository";
import { type Proposal, sharedProposals } from "../../review/proposal";
import { readQueue } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { Outcome } from "../types/engine";

/** All that Sleep Cycle itself writes for git. `config.json` is the user's own work. */
const SHARED = /^\.sleep-cycle\/(\.gitignore|(?!local\/)[^/]+\/[^/]+\.json)$/;
/** In a commit's message, in place of a title that may hold private words. */
const UNTITLED = "A change whose title stays on this machine";
const VERBS = { accepted: "Accept", rejected: "Reject", undone: "Undo" } as const;

/** Makes decisions, then commits them if the user has asked for that. Callers hold the write lock. */
export function committing(open: OpenBrain, decide: () => Outcome[]): Outcome[] {
  const repository = open.options.automation?.commit ? Repository.at(open.root) : undefined;
  const theirs = repository && attempt(open, () => uncommitted(repository));
  // Accepting takes a proposal out of the queue and undoing puts it back, so the titles are looked up on both sides.
  const before = theirs ? sharedQueue(open) : [];
  const outcomes = decide();
  const done = outcomes.filter(({ status }) => status in VERBS);
  const [first] = done;
  if (!repository || !theirs || !first) return outcomes;

  const files = [...new Set(done.flatMap(({ status, files }) => (status === "rejected" ? [] : files)))];
  const mixed = files.filter((path) => theirs.has(path));
  const verb = VERBS[first.status as keyof typeof VERBS];
  const shared = first.status === "undone" ? sharedQueue(open) : before;
  const titleOf = (id: string): string => shared.find((each) => each.id === id)?.title ?? UNTITLED;
  const message = [
    `${verb} ${counted(done.length, "Sleep Cycle proposal")}${first.automatic ? " automatically" : ""}`,
    "",
    ...done.map(({ id }) => `- ${inertLine(titleOf(id))} (${id})`),
  ].join("\n");
  const ours = files.filter((path) => !theirs.has(path));
  attempt(open, () => commitWithState(repository, ours, message));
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
