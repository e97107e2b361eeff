/** The one facade, for the language server and the command line alike. */
import { existsSync } from "node:fs";
import { committing } from "./automation/commits";
import { pullRequest } from "./automation/pull-request";
import { trustReport } from "./automation/trust";
import { candidates, dueNow, runCycle } from "./cycle/run";
import { healthOf } from "./health";
import { insightOf } from "./insight";
import { OpenBrain } from "./open/open-brain";
import { search, similar } from "./queries/search";
import { choose } from "./queue/answering";
import { accept, reject } from "./queue/deciding";
import { proposeNote } from "./queue/propose";
import { dropClaim, edit, restoreClaims } from "./queue/revising";
import { StoredQueue } from "./queue/stored-queue";
import { history, undo } from "./queue/undoing";
import { proposeWorkflow } from "./queue/workflow";
import type {
  AcceptOptions,
  AcceptTarget,
  Candidate,
  CycleReport,
  Due,
  Engine,
  EngineOptions,
  HealthReport,
  HistoryEntry,
  Match,
  NoteInput,
  Outcome,
  Preview,
  PullRequestReport,
  QueueItem,
  RunOptions,
  TrustReport,
  UndoTarget,
  WriteOptions,
} from "./types/engine";

export type * from "./types/engine";

/** Files that decide which notes there are and how they are read. */
const GOVERNING =
  /(^|\/)\.gitignore$|^\.sleep-cycle\/config\.json$|^(dendron\.yml|\.ijfw\/\.layout-version|\.?backlog\/config\.yml|\.obsidian\/(daily-notes|templates)\.json)$/;

/** Reads nothing until it is asked something. */
export function openEngine(options: EngineOptions): Engine {
  let current: OpenBrain | undefined;
  const open = (): OpenBrain => {
    current ??= new OpenBrain(options);
    return current;
  };
  const settled = async (): Promise<OpenBrain> => {
    await open().settle();
    return open();
  };
  /** A brain with no state has nothing to decide, and is not given a state folder for asking. */
  const writing = async <Result>(work: (brain: OpenBrain) => Result): Promise<Result> => {
    const brain = open();
    return existsSync(brain.state.file("local")) ? brain.writing(() => work(brain)) : work(brain);
  };
  const deciding = (work: (brain: OpenBrain) => Outcome[]): Promise<Outcome[]> =>
    writing((brain) => committing(brain, () => work(brain)));

  return {
    ...insightOf({ open, settled, writing }),
    health: async (): Promise<HealthReport> => healthOf(open()),
    async filesChanged(paths?: readonly string[]): Promise<void> {
      if (!paths || paths.some((path) => GOVERNING.test(path))) current = undefined;
      else current?.reload(paths);
    },
    search: async (text: string, limit = 20): Promise<Match[]> => search(open(), text, limit),
    similar: async (path: string, limit = 10): Promise<Match[]> => similar(open(), path, limit),
    candidates: async (): Promise<Candidate[]> => candidates(open()),
    async run(run: RunOptions = {}): Promise<CycleReport> {
      const fresh = new OpenBrain(options);
      try {
        const report = await runCycle(fresh, run);
        if (report.accepted?.length) current = undefined;
        return report;
      } finally {
        if (options.automation?.pull) current = undefined;
        current?.reload(fresh.differingFrom(current));
      }
    },
    propose: async (input: NoteInput): Promise<QueueItem> => proposeNote(await settled(), input),

    async queue(): Promise<QueueItem[]> {
      const stored = new StoredQueue(await settled());
      const proposals = stored.visible();
      stored.refresh(proposals);
      const items = proposals.map((proposal) => stored.preview(proposal).item);
      // From level 2 the person reviews QA's decisions, its rejections first.
      if ((options.automation?.trust ?? 1) >= 2)
        items.sort((a, b) => Number(b.qa?.passed === false) - Number(a.qa?.passed === false));
      return [...items.filter((item) => !item.outdated), ...items.filter((item) => item.outdated)];
    },
    async show(id: string): Promise<Preview> {
      const stored = new StoredQueue(await settled());
      const proposal = stored.find(id);
      stored.refresh([proposal]);
      return stored.preview(proposal);
    },
    accept: (target: AcceptTarget, how: AcceptOptions = {}): Promise<Outcome[]> =>
      deciding((brain) => accept(brain, target, how)),
    reject: (ids: readonly string[], reason?: string): Promise<Outcome[]> =>
      deciding((brain) => reject(brain, ids, reason)),
    undo: (target: UndoTarget, how: WriteOptions = {}): Promise<Outcome[]> =>
      deciding((brain) => undo(brain, target, how)),
    choose: (id: string, choice: number): Promise<QueueItem | undefined> =>
      writing((brain) => choose(brain, id, choice)),
    dropClaim: (id: string, key: string): Promise<Preview> => writing((brain) => dropClaim(brain, id, key)),
    restoreClaims: (id: string): Promise<Preview> => writing((brain) => restoreClaims(brain, id)),
    edit: (id: string, path: string, text: string): Promise<Preview> => writing((brain) => edit(brain, id, path, text)),
    history: async (): Promise<HistoryEntry[]> => history(await settled()),

    due: async (): Promise<Due> => dueNow(open()),
    trust: async (): Promise<TrustReport> => trustReport(open()),
    pullRequest: async ({ push = true } = {}): Promise<PullRequestReport> => pullRequest(new OpenBrain(options), push),
    proposeWorkflow: async (source: string): Promise<QueueItem> =>
      open().writing(() => proposeWorkflow(open(), source)),
  };
}
