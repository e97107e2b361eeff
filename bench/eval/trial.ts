// Real cycles on a scratch copy of a corpus, until every source is read.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type CycleReport, openEngine, type QueueItem } from "../../src/engine";
import type { Progress } from "../../src/engine/types/engine";
import { readAnswer } from "../../src/model/answer";
import type { ModelPort } from "../../src/model/port";
import { estimateRequest } from "../../src/model/spend";
import { PHASES } from "../../src/phases";
import {
  CONSOLIDATE_SYSTEM,
  claimsAnswer,
  MINE_SYSTEM,
  REPAIR_OPENING,
  type StatedClaim,
} from "../../src/phases/knowledge/extraction-prompt";
import type { Corpus } from "./corpus";

export interface Trial {
  /** What the model said before any repair. */
  readonly stated: readonly StatedClaim[];
  readonly claims: QueueItem["claims"];
  readonly questions: readonly QueueItem[];
  readonly reports: readonly CycleReport[];
}

/** Fixed, so that requests repeat from run to run, and late, so that every episode is old enough. */
const NOW = new Date("2040-01-01T12:00:00");
export const MOST_CYCLES = 100;

/** What every measure runs with. */
export interface Setup {
  readonly port: ModelPort;
  readonly settings: Record<string, unknown>;
  /** Once it is aborted, a measure throws. */
  readonly signal?: AbortSignal;
  tell(message: string): void;
}

/** Does some work in an empty folder, which is then removed. */
export async function inScratch<Result>(work: (root: string) => Promise<Result>): Promise<Result> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sleep-cycle-eval-")));
  try {
    return await work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

export function failuresIn(reports: readonly CycleReport[]): string[] {
  return reports.flatMap(({ phases }) =>
    phases.filter(({ status }) => status === "failed").map(({ name, reason }) => `${name}: ${reason}`),
  );
}

export function runTrial(
  corpus: Corpus,
  port: ModelPort,
  settings: Record<string, unknown>,
  tell: (message: string) => void,
  signal?: AbortSignal,
): Promise<Trial> {
  return inScratch(async (root) => {
    cpSync(join(corpus.folder, "brain"), root, { recursive: true, preserveTimestamps: true });
    const transcriptFolders = [join(corpus.folder, "transcripts")].filter((folder) => existsSync(folder));
    const engine = openEngine({ root, now: () => NOW, settings, transcriptFolders });
    const stated: StatedClaim[] = [];
    const model = listening(port, stated);
    const reports: CycleReport[] = [];
    const cycle = async (...names: string[]): Promise<CycleReport> => {
      tell(`Cycle ${reports.length + 1}: ${names.join(", ")}`);
      const report = await engine.run({
        model,
        signal,
        only: names.filter((name) => PHASES.some((each) => each.name === name)),
      });
      signal?.throwIfAborted();
      reports.push(report);
      return report;
    };

    for (let more = true; more && reports.length < MOST_CYCLES; ) {
      const { read } = await cycle("mine", "consolidate");
      more = read.length > 0 && (await engine.candidates()).length > 0;
    }
    const notes = (await engine.queue()).filter(({ kind }) => kind === "note");
    await engine.accept(notes.map(({ id }) => id));
    await cycle("reconcile");
    const questions = (await engine.queue()).filter(({ kind }) => kind === "question");
    return { stated, claims: notes.flatMap(({ claims }) => claims), questions, reports };
  });
}

/** The same model, with its first answers noted. */
function listening(port: ModelPort, stated: StatedClaim[]): ModelPort {
  return {
    label: port.label,
    async send(request, signal) {
      const reply = await port.send(request, signal);
      const [first] = request.messages;
      const isRepair = first?.role === "user" && first.text.includes(REPAIR_OPENING);
      if (
        reply.outcome === "replied" &&
        !isRepair &&
        [MINE_SYSTEM, CONSOLIDATE_SYSTEM].some((each) => request.system.startsWith(each))
      ) {
        const reading = readAnswer(reply.text, claimsAnswer);
        if ("answer" in reading && reply.toolCalls.length === 0) stated.push(...reading.answer.claims);
      }
      return reply;
    },
  };
}

/** The same model, with a count of the tokens that each phase sends it. A cycle must be given `onProgress` too. */
export function metered(port: ModelPort) {
  const sentByPhase: Record<string, number> = {};
  let phase = "";
  const onProgress = (progress: Progress): void => {
    phase = progress.phase;
  };
  const model: ModelPort = {
    label: port.label,
    send(request, signal) {
      sentByPhase[phase] = (sentByPhase[phase] ?? 0) + estimateRequest(request);
      return port.send(request, signal);
    },
  };
  return { model, onProgress, sentByPhase };
}
