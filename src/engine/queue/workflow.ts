import { Refusal } from "../../base";
import { Repository } from "../../git/repository";
import { toProposal } from "../../review/identity";
import type { Operation } from "../../review/proposal";
import { isWorkflow } from "../../review/state/decide";
import { WORKFLOW_PATH, workflowSource, workflowText, workflowTitle } from "../../review/state/workflow-file";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { StoredQueue } from "./stored-queue";

export function workflowFor(source: string): string {
  const text = workflowText(source);
  if (text) return text;
  throw new Refusal(
    "The workflow needs Sleep Cycle's git address as https://host/path, with no password, and optionally #branch, #tag or #commit.",
  );
}

/** Queues the workflow in place of any that is pending. Callers hold the write lock. */
export function proposeWorkflow(open: OpenBrain, source: string): QueueItem {
  const text = workflowFor(source);
  if (Repository.at(open.root)?.prefix())
    throw new Refusal(
      "A workflow belongs at the top of the repository, which is outside this brain. `sleep-cycle workflow --print` prints it; set ACA_DATA in it to the brain's folder.",
    );
  const existing = open.read(WORKFLOW_PATH)?.text;
  const installed = existing === undefined ? undefined : workflowSource(existing);
  if (existing !== undefined && !installed)
    throw new Refusal(`${WORKFLOW_PATH} differs from the template, and is left alone. Remove it to install afresh.`);
  if (installed === workflowSource(text)) throw new Refusal(`${WORKFLOW_PATH} is installed already.`);

  const operation: Operation = existing
    ? { op: "replace", path: WORKFLOW_PATH, find: existing, text }
    : { op: "create", path: WORKFLOW_PATH, text };
  const reason =
    "Every 4 hours it runs a cycle, if one is due, and opens a pull request. Add the secret ANTHROPIC_API_KEY, and allow Actions to create pull requests.";
  const title = workflowTitle(workflowSource(text) ?? source);
  const draft = { kind: "index" as const, title, reason, targets: [], about: title, operations: [operation] };
  const queue = new StoredQueue(open);
  const proposal = queue.standing.knowing(toProposal(draft, open.brain, { phase: "workflow", cycle: "" }));
  for (const earlier of [...queue.pending.values()].filter(isWorkflow)) queue.remove(earlier.id);
  queue.save(proposal);
  return queue.preview(proposal).item;
}
