/** `pr`: the queue becomes a branch, and the branch a pull request. */

import { counted, isMarkdown, Refusal } from "../../base";
import { changesBetween, messagesBetween } from "../../git/changes";
import { REMOTE, Repository } from "../../git/repository";
import { type BranchCommit, parseCommitMessage } from "../../review/commit-message";
import type { Decision } from "../../review/decision";
import { isSharedDecision, sharedProposals } from "../../review/sharing";
import { withLock } from "../../review/state/lock";
import { oldestFirst, QUEUE_FOLDER, queueFile } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { Intake } from "../queue/intake";
import { StandingQueue } from "../queue/standing";
import type { PullRequestReport } from "../types/automation";
import { addCommits } from "./branch-commits";
import {
  BRANCH_PREFIX,
  currentOf,
  fetchPullRequests,
  type GitHubState,
  loadBranches,
  mergedTree,
  newBranchName,
  TRACKING,
} from "./branches";
import { pullRequestBody } from "./pull-request-body";

export async function pullRequest(
  open: OpenBrain,
  { push = true }: { push?: boolean } = {},
): Promise<PullRequestReport> {
  const repository = Repository.at(open.root);
  const { github } = open.options;
  if (!repository) throw new Refusal(`${open.root} is not in a git repository.`);
  if (!repository.commitOf("HEAD")) throw new Refusal("The repository has no commit yet. Commit the brain first.");
  if (push && !github) throw new Refusal("A pull request needs GITHUB_TOKEN. With --no-push, only the branch is made.");
  return withLock(open.state, "cycle", async () => {
    await open.settle();
    await carryOn(open);
    return publish(open, repository, push && github ? await fetchPullRequests(repository, github) : undefined);
  });
}

/** One source that has turned private must not keep the other claims of its proposal off the branch. */
async function carryOn(open: OpenBrain): Promise<void> {
  const queue = new StandingQueue(open);
  const notes = [...queue.pending.values()].filter(({ kind }) => kind === "note");
  if (sharedProposals(notes, open.shared).length === notes.length) return;
  const parts = new Intake(open.brain, open.shared, open.read, queue).carryOn();
  await open.writing(() => open.state.writeEach(QUEUE_FOLDER, new Map(parts.map((part) => [part.id, part]))));
}

async function publish(open: OpenBrain, repository: Repository, hub?: GitHubState): Promise<PullRequestReport> {
  // The remote's own base, so that a pull request never publishes the user's unpushed commits.
  const base = repository.run(["rev-parse", hub ? TRACKING + hub.base : "HEAD"]);
  const branches = loadBranches(repository, base, hub);
  const current = currentOf(branches);
  // A note may have become private since the branch was made.
  const isPrivate = (decision: Decision): boolean => !isSharedDecision(decision, open.shared);
  const withdrawn = new Set(current?.decisions.filter(isPrivate).map(({ id }) => id));
  const hasPrivateQuestion = current?.asked.some(isPrivate) ?? false;
  if (
    hub &&
    current &&
    (withdrawn.size > 0 || hasPrivateQuestion) &&
    repository.commitOf(TRACKING + current.name) !== current.tip
  )
    throw new Refusal(
      `${current.name} quotes a note that has become private, so it is not pushed. Delete that branch, and run this again.`,
    );
  const branch = current?.name ?? newBranchName(repository, open.now(), hub);
  let from = current?.tip ?? base;
  if (current && !repository.contains(from, base)) {
    const tree = mergedTree(repository, current, base);
    from = repository.author(["commit-tree", tree, "-p", from, "-p", base], `Bring ${branch} up to date\n`);
  }
  const { commits, left, settled, ...added } = await addCommits(open, repository, from, branches);
  const tip = added.tip === from ? current?.tip : added.tip;
  const nothing = { pushed: false, number: null, url: null, autoMerge: "off" as const, commits, left };
  const leaveQueue = (): Promise<void> =>
    open.writing(() => {
      for (const id of settled) open.state.remove(queueFile(id));
    });
  if (!tip) {
    if (hub) await leaveQueue();
    return { ...nothing, branch: null, questions: 0, body: "", reason: "There is nothing to put on a branch." };
  }

  moveBranch(repository, branch, tip);
  const entries = messagesBetween(repository, base, tip).map(parseCommitMessage);
  const questions = entries.flatMap((entry) => entry.questions).length;
  const proposals = entries.filter(({ id }) => id).length;
  const shown = entries.map((entry) => ({
    ...entry,
    ...(withdrawn.has(entry.id ?? "") && {
      title: "A change from a note that has become private",
      details: [],
      flags: [],
    }),
    ...(hasPrivateQuestion && { questions: [] }),
  }));
  const body = describe(open, repository, { base, branch, tip, entries: shown });
  const report = { ...nothing, branch, questions, body };
  const holds = `${branch} holds ${counted(proposals, "proposal")} and ${counted(questions, "question")}`;
  if (!hub) return { ...report, reason: `${holds}. It was not pushed.` };

  let pull = current?.pull;
  const isNew = repository.commitOf(TRACKING + branch) !== tip;
  // Before the push, or the new commits could merge unseen.
  if (pull?.autoMerge && isNew) await hub.github.holdBack(pull);
  if (isNew) await pushBranch(repository, branch, tip);
  if (!pull && proposals + questions === 0)
    return { ...report, pushed: true, reason: `Nothing needs review. ${branch} remembers what was read.` };

  const title = `Sleep cycle ${branch.slice(BRANCH_PREFIX.length).replace(/-(\d\d)(\d\d)$/, " $1:$2 UTC")}`;
  if (!pull) pull = await hub.github.open(branch, hub.base, title, body);
  else if (pull.body !== body) pull = await hub.github.describe(pull, body);
  await leaveQueue();
  const published = { ...report, pushed: true, number: pull.number, url: pull.url, reason: `${holds}.` };
  if (open.options.automation?.trust !== 4) return published;

  const obstacle = obstacleOf(entries);
  if (obstacle) return { ...published, reason: `${holds}. It waits for a person: ${obstacle}.` };
  try {
    const autoMerge = pull.autoMerge && !isNew ? "enabled" : await hub.github.mergeWhenReady(pull, tip);
    const remark = autoMerge === "merged" ? "It is merged." : "It merges once its checks pass.";
    return { ...published, autoMerge, reason: `${holds}. ${remark}` };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...published, reason: `${holds}. ${error.message}` };
  }
}

function obstacleOf(entries: readonly BranchCommit[]): string | undefined {
  const waiting = entries.find(({ waits }) => waits);
  if (waiting) return `“${waiting.title}”, because ${waiting.waits}`;
  return entries.some(({ questions }) => questions.length > 0) ? "it holds a question" : undefined;
}

function describe(
  open: OpenBrain,
  repository: Repository,
  { base, branch, tip, entries }: { base: string; branch: string; tip: string; entries: readonly BranchCommit[] },
): string {
  const changes = changesBetween(repository, repository.run(["merge-base", base, tip]), tip, isMarkdown);
  const texts = new Map(changes.map(({ path, after }) => [path, after]));
  const projected = open.brain.trial(texts, (brain) => open.health(brain).figures);
  const cycles = loadBranches(repository, base).find(({ name }) => name === branch)?.cycles ?? [];
  const { applies, figures: before } = open.health();
  return pullRequestBody({ applies, before, projected, entries, cycles: cycles.toSorted(oldestFirst) });
}

/** Only forwards, and never under a checkout of it. */
function moveBranch(repository: Repository, branch: string, tip: string): void {
  const ref = `refs/heads/${branch}`;
  const former = repository.commitOf(ref);
  if (former === tip) return;
  if (repository.run(["worktree", "list", "--porcelain"]).split("\n").includes(`branch ${ref}`))
    throw new Refusal(`${branch} is checked out, so it cannot be added to. Switch to another branch first.`);
  if (former && !repository.contains(tip, former))
    throw new Refusal(`${branch} and ${REMOTE}/${branch} have diverged. Merge them, or delete the local branch.`);
  repository.run(["update-ref", ref, tip, former ?? ""]);
}

async function pushBranch(repository: Repository, branch: string, tip: string): Promise<void> {
  try {
    await repository.remote(["push", "--quiet", REMOTE, `${tip}:refs/heads/${branch}`]);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`${error.message} The commits are on the local branch ${branch}, and the queue is as it was.`);
  }
}
