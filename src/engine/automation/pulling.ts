/**
 * Pulling when both clones have accepted changes to the same notes. Git cannot merge two versions of a new note, but
 * operations can be rendered again. So this clone's acceptances step aside, and are made anew on what came in.
 */
import { counted, orConflict } from "../../base";
import { changesBetween, uncommitted } from "../../git/changes";
import { fetchIncoming, type Incoming, mergeIncoming } from "../../git/current-branch";
import type { Repository } from "../../git/repository";
import { combine, overlaid } from "../../review/plan";
import type { FileChange } from "../../review/proposal";
import { reversal, takeBack } from "../../review/state/decide";
import { type StoredDecision, sharedDecisionNames } from "../../review/state/records";
import { OpenBrain } from "../open/open-brain";
import { accept } from "../queue/deciding";
import { StoredQueue } from "../queue/stored-queue";
import { localHistory } from "../queue/undoing";
import type { Outcome } from "../types/engine";
import { committedRecords } from "./committed-records";

/** Commits these notes with the shared state. */
type Commit = (open: OpenBrain, files: readonly string[], message: string) => void;

/** Says whether anything came in. Callers hold the write lock. */
export async function pull(open: OpenBrain, repository: Repository, commit: Commit): Promise<boolean> {
  const incoming = await fetchIncoming(repository);
  if (!incoming) return false;
  const theirs = decisionsIn(repository, incoming.commit);
  const aside = inTheWay(open, repository, incoming, theirs);
  // Where the other clone decided the same proposal, stepping aside would drop what the person typed here.
  const losesWords = aside.some(({ proposal }) => decides(theirs, proposal.id) && proposal.edits.length > 0);
  if (aside.length === 0 || losesWords) {
    mergeIncoming(repository, incoming);
    return true;
  }

  const dirty = uncommitted(repository);
  const written = aside.flatMap(({ files }) => files.map(({ path }) => path));
  const committed = written.filter((path) => !dirty.has(path) || incoming.conflicts.includes(path));
  const what = counted(aside.length, "Sleep Cycle proposal");
  try {
    for (const past of aside.toReversed())
      takeBack(open.state, { ...past, automatic: undefined }, reversal(past, open.read));
    if (committed.length > 0) commit(open, committed, `Set aside ${what}, to pull`);
    mergeIncoming(repository, incoming);
  } finally {
    const fresh = new OpenBrain(open.options);
    const dirtyNow = uncommitted(repository);
    const outcomes = aside.flatMap((past) => acceptAgain(fresh, past));
    const files = outcomes.flatMap((each) => each.files);
    // A decision on something private has no shared record, and what it wrote stays out of git.
    const records = sharedDecisionNames(fresh.state);
    const withheld = outcomes.flatMap((each) => (decides(records, each.id) ? [] : each.files));
    const clean = files.filter((path) => !dirtyNow.has(path) && !withheld.includes(path));
    open.reload([...written, ...files]);
    if (committed.length > 0) commit(fresh, clean, `Accept again ${what}`);
  }
  return true;
}

function decides(records: readonly string[], id: string): boolean {
  return records.some((name) => name.startsWith(`decisions/${id}.`));
}

function decisionsIn(repository: Repository, commit: string): string[] {
  return committedRecords(repository, commit).filter((name) => name.startsWith("decisions/"));
}

/** The acceptances, oldest first, that alone keep the pull from merging. None if other work is in its way too. */
function inTheWay(
  open: OpenBrain,
  repository: Repository,
  incoming: Incoming,
  theirs: readonly string[],
): StoredDecision[] {
  const blocked = [...incoming.conflicts, ...incoming.overwritten];
  if (blocked.length === 0) return [];
  const shared = new Set([...theirs, ...decisionsIn(repository, incoming.base)]);
  const paths = new Set(blocked);
  const chosen: StoredDecision[] = [];
  for (const past of localHistory(open)) {
    if (past.decisions.some((name) => shared.has(name)) || !past.files.some(({ path }) => paths.has(path))) continue;
    chosen.push(past);
    for (const { path } of past.files) paths.add(path);
  }

  const undone = new Map<string, FileChange>();
  const read = overlaid(undone, open.read);
  const isClear = orConflict(() => {
    for (const past of chosen.toReversed()) combine(undone, reversal(past, read));
    // Each file must be left as both clones had it.
    const asInBase = changesBetween(repository, incoming.base, incoming.commit, (path) => blocked.includes(path));
    const plain = (text: string | undefined): string | undefined => text?.replaceAll("\r\n", "\n");
    return (
      blocked.every((path) => undone.has(path)) &&
      asInBase.every(({ path, before }) => plain(read(path)?.text) === plain(before))
    );
  });
  return isClear === true ? chosen : [];
}

/** Gives what was accepted. A proposal that no longer fits stays in the queue. */
function acceptAgain(open: OpenBrain, { proposal, automatic }: StoredDecision): Outcome[] {
  const queue = new StoredQueue(open);
  // The other clone's decision may have settled it.
  if (!queue.pending.has(proposal.id)) return [];
  return accept(open, [proposal.id], {}, { automatic, queue }).filter(({ status, title, reason }) => {
    if (status === "accepted") return true;
    open.notice(`“${title}” is back in the queue, since another machine changed the same notes. ${reason}`);
    return false;
  });
}
