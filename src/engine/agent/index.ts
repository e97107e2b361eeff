import { randomBytes } from "node:crypto";
import { messageOf, Refusal } from "../../base/refusal";
import type { Metric } from "../../brain/health/metrics";
import type { NoteType } from "../../brain/notes/note";
import { isPrivatePath } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import { steering } from "../../phases/shared/prompt";
import { phaseView } from "../cycle/cycle";
import { candidates } from "../cycle/run";
import type { OpenBrain } from "../open/open-brain";
import type { AgentEngine, Paging } from "../types/agent";
import type { EngineOptions, NoteInput } from "../types/engine";
import { liveBrain } from "./live-brain";
import { duplicates, findings, pending, stats } from "./looking";
import { proposeMerge, proposeNote, proposeReparent } from "./proposing";
import { Reader } from "./reader";
import { search } from "./searching";
import { pageOf, redacted } from "./view";

export type * from "../types/agent";
export { DEFAULT_PAGE, LARGEST_PAGE } from "./view";

/** Reads nothing until it is asked something. */
export function openAgentEngine(options: EngineOptions): AgentEngine {
  const current = liveBrain(options);
  const reader = new Reader();
  const token = randomBytes(3).toString("hex");
  let last: Promise<unknown> = Promise.resolve();

  /** Calls take turns, so that the brain does not change beneath one. What one agent does in a day is one cycle. */
  function call<Result>(work: (open: OpenBrain, cycle: string) => Result | Promise<Result>): Promise<Result> {
    const result = last.then(async () => {
      try {
        const open = current();
        await open.settle();
        return await redacted(await work(open, `${open.today().replaceAll("-", "")}-agent-${token}`));
      } catch (error) {
        throw new (error instanceof Refusal ? Refusal : Error)(await redact(messageOf(error)));
      }
    });
    last = result.catch(() => undefined);
    return result;
  }

  return {
    check: () => call(() => undefined),
    stats: () => call(stats),
    search: (query: string, paging?: Paging, type?: NoteType) => call((open) => search(open, query, paging, type)),
    read: (source: string, page = 1) => call((open) => reader.read(open, source, page)),
    findings: (metric: Metric, paging?: Paging) => call((open) => findings(open, metric, paging)),
    duplicates: (path?: string, paging?: Paging) => call((open) => duplicates(open, path, paging)),
    candidates: (paging?: Paging) =>
      call(async (open) => {
        const shared = (await candidates(open)).filter(({ source }) => !isPrivatePath(source, open));
        return pageOf([...new Map(shared.map((each) => [each.source, each])).values()], paging, (each) => each);
      }),
    pending: (paging?: Paging) => call((open) => pending(open, paging)),
    steering: () => call((open) => steering(phaseView(open))),
    proposeNote: (input: NoteInput) => call((open, cycle) => proposeNote(open, cycle, input, reader)),
    proposeMerge: (paths: readonly string[], reason: string) =>
      call((open, cycle) => proposeMerge(open, cycle, paths, reason)),
    proposeReparent: (path: string, parent: string, reason: string) =>
      call((open, cycle) => proposeReparent(open, cycle, path, parent, reason)),
    finish: (sources: readonly string[]) => call((open, cycle) => reader.finish(open, cycle, sources)),
  };
}
