// Scores a model on public data, or on a labelled corpus. docs/figures.md has the options.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { anthropic } from "../../src/model/providers/anthropic";
import { readCorpus } from "./corpus";
import { falseClaimsReport } from "./false-claims";
import { type Conversation, conversationFile, readLocomo } from "./locomo";
import { runMeetings } from "./meetings";
import { recallReport } from "./recall";
import { startRelay } from "./relay-server";
import { corpusReport, meetingsReport, printed, type Report } from "./report";
import { score } from "./score";
import { sessionsReport } from "./sessions";
import { speakersReport } from "./speakers";
import { runTrial, type Setup } from "./trial";

/** Whoever writes the answers is not hurried. */
const RELAYED = { mineMinutes: 10_000, consolidateMinutes: 10_000, selfCheckMinutes: 10_000, callSeconds: 600_000 };
/** The exit code of a run that has stopped to wait for answers. */
const WAITING = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpus: { type: "string", default: "tuning" },
    conversation: { type: "string", default: "41" },
    only: { type: "string" },
    model: { type: "string" },
    relay: { type: "string" },
    "no-wait": { type: "boolean" },
    json: { type: "boolean" },
  },
});

function given(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

async function onCorpus(name: string, { port, settings, signal, tell }: Setup): Promise<Report> {
  const isBuiltIn = ["tuning", "tuning-archive", "held-out"].includes(name);
  const corpus = await readCorpus(isBuiltIn ? resolve(join("bench/eval/corpora", name)) : given(name));
  return corpusReport(score(corpus, await runTrial(corpus, port, settings, tell, signal)), values.relay !== undefined);
}

/** The rows of the table, by the names that `--only` takes. */
async function onData(folder: string, setup: Setup): Promise<Report> {
  const conversations = (): Conversation[] =>
    values.conversation.split(",").map((number) => readLocomo(conversationFile(folder, number)));
  const sessions = join(folder, "sessions");
  const measures: Record<string, () => Promise<Report>> = {
    meetings: async () => meetingsReport(await runMeetings(conversations()[0] as Conversation, setup)),
    speakers: () => speakersReport(conversations()),
    recall: () => recallReport(conversations()),
    "false-claims": () => falseClaimsReport(setup),
    ...(existsSync(sessions) && { sessions: () => sessionsReport(sessions, setup) }),
  };
  const reports: Report[] = [];
  for (const name of values.only?.split(",") ?? Object.keys(measures)) {
    const measure = measures[name];
    if (!measure) throw new Error(`--only takes ${Object.keys(measures).join(", ")}.`);
    const report = await measure();
    reports.push({ ...report, result: name === "meetings" ? report.result : { [name]: report.result } });
  }
  return {
    result: Object.assign({}, ...reports.map(({ result }) => result)),
    rows: Object.assign({}, ...reports.map(({ rows }) => rows)),
    lists: Object.assign({}, ...reports.map(({ lists }) => lists)),
    failures: reports.flatMap(({ failures }) => failures),
  };
}

async function main(): Promise<void> {
  const { ANTHROPIC_API_KEY: key = "", ANTHROPIC_BASE_URL: url } = process.env;
  if (!values.relay && !key && !url && !["speakers", "recall"].includes(values.only ?? ""))
    throw new Error("No model is connected. Set ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL, or give --relay DIR.");

  const stop = new AbortController();
  const stopToWait = (requests: readonly string[]): void => {
    if (stop.signal.aborted) return;
    console.log(["Answer these, and run the same command again:", ...requests].join("\n  "));
    process.exitCode = WAITING;
    stop.abort();
  };
  const tell = values["no-wait"] ? (): void => {} : console.error;
  const relay =
    values.relay && (await startRelay(given(values.relay), tell, values["no-wait"] ? stopToWait : undefined));
  try {
    const port = await anthropic.open({ model: values.model, ...(relay ? { url: relay.url } : { key, url }) });
    const setup = { port, settings: relay ? RELAYED : {}, signal: stop.signal, tell };
    const [data] = positionals;
    const report = await (data ? onData(given(data), setup) : onCorpus(values.corpus, setup));
    console.log(values.json ? JSON.stringify(report.result, undefined, 2) : printed(report));
    if (report.failures.length > 0) process.exitCode = 1;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    if (relay) await relay.close();
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
