/** Opt-in commits on the current branch. A commit that fails never takes back the decision. */
import { Refusal } from "../../base/refusal";
import { counted } from "../../base/wording";
import { uncommitted } from "../../git/changes";
import { commitFiles } from "../../git/current-branch";
import { inertLine } from "../../git/inert";
import { Repository } from "../../git/repository";
import type { OpenBrain } from "../open/open-brain";
import type { Outcome } from "../types/engine";

/** All that Sleep Cycle itself writes for git. `config.json` is the user's own work. */
const SHARED = /^\.sleep-cycle\/(\.gitignore|(?!local\/)[^/]+\/[^/]+\.json)$/;
const VERBS = { accepted: "Accept", rejected: "Reject", undone: "Undo" } as const;

/** Makes decisions, then commits them if the user has asked for that. Callers hold the write lock. */
export function committing(open: OpenBrain, decide: () => Outcome[]): Outcome[] {
  const repository = open.options.automation?.commit ? Repository.at(open.root) : undefined;
  const theirs = repository && attempt(open, () => uncommitted(repository));
  const outcomes = decide();
  const done = outcomes.filter(({ status }) => status in VERBS);
  const [first] = done;
  if (!repository || !theirs || !first) return outcomes;

  const files = [...new Set(done.flatMap(({ status, files }) => (status === "rejected" ? [] : files)))];
  const mixed = files.filter((path) => theirs.has(path));
  const verb = VERBS[first.status as keyof typeof VERBS];
  const message = [
    `${verb} ${counted(done.length, "Sleep Cycle proposal")}${first.automatic ? " automatically" : ""}`,
    "",
    ...done.map(({ id, title }) => `- ${inertLine(title)} (${id})`),
  ].join("\n");
  const ours = files.filter((path) => !theirs.has(path));
  attempt(open, () => commitWithState(repository, ours, message));
  if (mixed.length > 0) open.notice(`Left out of the commit, for holding other uncommitted work: ${mixed.join(", ")}.`);
  return outcomes;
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
