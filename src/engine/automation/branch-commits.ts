/** Turns the queue into commits, in a scratch copy: the same renderer, validator and writer, and none of the user's files. */
import { counted, hashOf } from "../../base";
import type { Shared } from "../../brain/shared-view";
import type { Repository } from "../../git/repository";
import { ScratchCheckout } from "../../git/scratch-checkout";
import { redact } from "../../model/secrets/redact";
import { commitMessage, detailsOf, questionLine, type Trailer } from "../../review/commit-message";
import type { Decision } from "../../review/decision";
import { hasSameSources } from "../../review/identity";
import type { Proposal } from "../../review/proposal";
import { isSharedDecision, quotesOutside, sharedProposals } from "../../review/sharing";
import { STATE_FOLDER } from "../../review/state/boundary";
import { isWorkflow } from "../../review/state/decide";
import { type CycleRecord, readAsked, readCycles, readDecisions, readOverruled } from "../../review/state/records";
import { PROJECT_MARK } from "../../review/state/state";
import { OpenBrain } from "../open/open-brain";
import { accept } from "../queue/deciding";
import { sharedCycle } from "../queue/shared-records";
import { inOrder, StoredQueue } from "../queue/stored-queue";
import type { PullRequestReport } from "../types/automation";
import type { LoadedBranch } from "./branches";
import { mustWait } from "./trust";

export interface Added extends Pick<PullRequestReport, "commits" | "left"> {
  readonly tip: string;
  /** The pending proposals that this branch or a closed one now holds, and that can leave the queue. */
  readonly settled: readonly string[];
}

interface Step {
  tree: string;
  readonly title: string;
  readonly details: readonly string[];
  readonly trailers: Trailer[];
}

export async function addCommits(
  open: OpenBrain,
  repository: Repository,
  from: string,
  branches: LoadedBranch[],
): Promise<Added> {
  const scratch = new ScratchCheckout(repository, from);
  try {
    const settings = { ...open.settings, layout: open.layout.name };
    const copy = new OpenBrain({ root: scratch.root, now: () => open.now(), settings, onNotice: open.notice });
    const pending = inOrder(new StoredQueue(open).visible());
    const asked = [...readAsked(copy.state), ...branches.flatMap((branch) => branch.asked)];
    const earlier = [...branches.flatMap((branch) => branch.decisions), ...asked];
    const settled = pending.filter((proposal) => earlier.some((decision) => isAbout(decision, proposal)));
    const unsettled = pending.filter((proposal) => !settled.includes(proposal));
    const fresh = sharedProposals(unsettled, open.shared);
    const asking = fresh.filter(({ kind }) => kind === "question");
    const questions = asking.filter((question) => !quotesOutside(question));
    const changes = fresh.filter(({ kind }) => kind !== "question");
    const { steps, commits, left } = stepsFor(changes, open, copy, scratch);

    for (const { id, title } of unsettled.filter((proposal) => !fresh.some((each) => each === proposal)))
      left.push({ id, title, reason: "It touches a private note, so it stays on this machine." });
    for (const { id, title } of asking.filter(quotesOutside))
      left.push({ id, title, reason: "It quotes a transcript, a message or a calendar, so it stays on this machine." });
    const records = writeRecords(open, copy, questions, branches);
    if (records.length > 0) {
      const last = steps.at(-1) ?? { tree: "", title: "Record what a sleep cycle read", details: [], trailers: [] };
      if (steps.length === 0) steps.push(last);
      last.tree = scratch.stage(records);
      last.trailers.push(["Records", counted(records.length, "file")]);
      last.trailers.push(...questions.map((question): Trailer => ["Question", questionLine(question)]));
    }
    for (const { tree, title, details, trailers } of steps)
      scratch.commit(tree, await redact(commitMessage(title, details, trailers)));
    const ids = [...settled.filter(({ kind }) => kind !== "question"), ...commits].map(({ id }) => id);
    return { tip: scratch.tip, commits, left, settled: ids };
  } finally {
    scratch.remove();
  }
}

function isAbout({ id, basis }: Decision, proposal: Proposal): boolean {
  return id === proposal.id && hasSameSources(basis, proposal.basis);
}

function stepsFor(
  proposals: readonly Shared<Proposal>[],
  open: OpenBrain,
  copy: OpenBrain,
  scratch: ScratchCheckout,
): Pick<Added, "commits"> & { steps: Step[]; left: Added["left"][number][] } {
  const overruled = new Set(readOverruled(open.state).map(({ id }) => id));
  const pending = new StoredQueue(open).pending;
  const queue = new StoredQueue(copy);
  const steps: Step[] = [];
  const commits: Added["commits"][number][] = [];
  const left: Added["left"][number][] = [];
  for (const pended of proposals) {
    // Some parts of a group may not fit the committed files, and its commit tells only of those that do.
    const fitted = pended.parts && queue.plan(pended);
    const [proposal = pended] = typeof fitted === "object" ? sharedProposals(fitted.steps, open.shared) : [];
    const { id, kind, title, qa } = proposal;
    if (isWorkflow(proposal)) {
      left.push({ id, title, reason: "A workflow is accepted by its id, and committed by a person." });
      continue;
    }
    if (kind === "forget") {
      left.push({ id, title, reason: "Forgetting is accepted by its id, on the machine that holds the state." });
      continue;
    }
    const waits = mustWait(proposal, open, overruled, pending);
    const automatic = open.options.automation?.trust === 4 && !waits ? (qa ? "qa" : "rule") : undefined;
    const before = new Set(copy.state.list("decisions"));
    queue.pending.clear();
    queue.save(proposal);
    const [outcome] = accept(copy, [id], {}, { automatic, queue });
    if (outcome?.status !== "accepted") {
      const plan = queue.plan(proposal);
      const cause = typeof plan === "string" ? `${plan}.` : outcome?.reason;
      left.push({ id, title, reason: `It does not fit the committed files. ${cause}` });
      continue;
    }
    const decisions = copy.state.list("decisions").filter((name) => !before.has(name));
    const tree = scratch.stage([...outcome.files, ...decisions.map((name) => `${STATE_FOLDER}/${name}`)]);
    const trailers: Trailer[] = [["Proposal", id], ...(waits ? [["Waits", waits] as const] : [])];
    const written = outcome.files.map((path) => copy.read(path)?.text ?? "").join("\n");
    steps.push({ tree, title, details: detailsOf(proposal, written), trailers });
    commits.push({ id, kind, title });
  }
  return { steps, commits, left };
}

/** Writes the records that the copy lacks, and gives their paths: cycles, questions, and closed pull requests as rejections. */
function writeRecords(
  open: OpenBrain,
  { state }: OpenBrain,
  questions: readonly Proposal[],
  branches: readonly LoadedBranch[],
): string[] {
  const records = new Map<string, CycleRecord | Decision>();
  const closed = branches.filter(({ pull }) => pull?.state === "closed");
  const cycles = new Set(readCycles(state).map(({ id }) => id));
  // Named differently from the working tree's untracked copy, or `git pull` would refuse to overwrite that.
  for (const cycle of [...closed.flatMap((branch) => branch.cycles), ...readCycles(open.state)])
    if (!cycles.has(cycle.id)) records.set(`cycles/${fileName(cycle.id)}.pr.json`, sharedCycle(cycle, open.shared));

  const keyOf = ({ id, basis }: Decision): string => `${fileName(id)}.${hashOf(JSON.stringify(basis)).slice(0, 8)}`;
  const rejected = new Set(readDecisions(state).flatMap((each) => (each.verdict === "rejected" ? keyOf(each) : [])));
  for (const decision of closed.flatMap((branch) => [...branch.decisions, ...branch.asked])) {
    const claims = decision.claims.map((claim) => ({ ...claim, kept: false }));
    const rejection = { ...decision, verdict: "rejected" as const, automatic: undefined, claims };
    if (!rejected.has(keyOf(decision)) && isSharedDecision(decision, open.shared))
      records.set(`decisions/${keyOf(decision)}.closed.json`, rejection);
  }
  for (const { id, kind, cycle, basis } of questions) {
    const asked = { id, kind, cycle, basis, verdict: "rejected" as const, at: open.now().toISOString(), claims: [] };
    records.set(`asked/${keyOf(asked)}.json`, asked);
  }
  for (const [name, record] of records) state.write(name, record);
  // Without its mark, a clone would take a project's records for those of a brain.
  const mark = records.size > 0 && state.has(PROJECT_MARK) ? [PROJECT_MARK] : [];
  return [...records.keys(), ...mark].map((name) => `${STATE_FOLDER}/${name}`);
}

function fileName(id: string): string {
  return id.replace(/[^\w-]/g, "_");
}
