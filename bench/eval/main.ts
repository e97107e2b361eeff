// Scores a model on a labelled corpus: npm run eval -- [--corpus NAME|DIR] [--model ID] [--relay DIR] [--json]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { anthropic } from "../../src/model/providers/anthropic";
import { type Label, readCorpus } from "./corpus";
import { startRelay } from "./relay-server";
import { score } from "./score";
import { runTrial } from "./trial";

/** One call at a time makes each request the same on every run, and nobody is hurried. */
const RELAYED = { concurrentCalls: 1, mineMinutes: 10_000, consolidateMinutes: 10_000 };

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      corpus: { type: "string", default: "tuning" },
      model: { type: "string" },
      relay: { type: "string" },
      json: { type: "boolean" },
    },
  });
  const given = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const isBuiltIn = ["tuning", "tuning-archive", "held-out"].includes(values.corpus);
  const corpus = await readCorpus(
    isBuiltIn ? resolve(join("bench/eval/corpora", values.corpus)) : given(values.corpus),
  );
  const { ANTHROPIC_API_KEY: apiKey = "", ANTHROPIC_BASE_URL: baseUrl } = process.env;
  if (!values.relay && !apiKey && !baseUrl)
    throw new Error("No model is connected. Set ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL, or give --relay DIR.");

  const relay = values.relay ? await startRelay(given(values.relay), console.error) : undefined;
  try {
    const port = await anthropic.open({
      model: values.model,
      ...(relay ? { url: relay.url } : { key: apiKey, url: baseUrl }),
    });
    const result = score(corpus, await runTrial(corpus, port, relay ? RELAYED : {}, console.error));
    console.log(values.json ? JSON.stringify(result, undefined, 2) : report(result, relay !== undefined).join("\n"));
    if (result.failures.length > 0) process.exitCode = 1;
  } finally {
    await relay?.close();
  }
}

function report(result: ReturnType<typeof score>, isEstimate: boolean): string[] {
  const share = ({ count, of }: { count: number; of: number }): string =>
    `${count} of ${of}${of > 0 ? ` (${((100 * count) / of).toFixed(1)}%)` : ""}`;
  const { calls, inputTokens, outputTokens, cachedTokens } = result.usage;
  const rows = {
    Model: result.model,
    Recall: share(result.recall),
    "Distractors promoted": share(result.distractorsPromoted),
    "Claims from routine episodes": result.fromRoutine.length,
    "Unlabelled claims": result.unlabelled.length,
    "Contradictions surfaced": `${share(result.contradictionsSurfaced)}; questions asked: ${result.questions}`,
    "Quotations verified at first try": share(result.verifiedAtFirst),
    "Quotations verified in the end": share(result.verifiedInTheEnd),
    [isEstimate ? "Tokens, estimated" : "Tokens"]:
      `${inputTokens} in (${cachedTokens} cached), ${outputTokens} out, ${calls} calls`,
  };
  const label = ({ source, passage }: Label): string => `${source}: ${passage}`;
  const claim = ({ source, text }: { source: string; text: string }): string => `${source}: ${text}`;
  const lists = {
    Failures: result.failures,
    Missed: result.misses.map(label),
    "Distractors promoted": result.promoted.map(label),
    "From routine episodes": result.fromRoutine.map(claim),
    Unlabelled: result.unlabelled.map(claim),
    "Contradictions not surfaced": result.unsurfaced.map(({ a, b }) => `${label(a)} / ${label(b)}`),
    "Left out": result.leftOut.map((each) => `${claim(each)} (${each.reason})`),
  };
  return [
    ...Object.entries(rows).map(([name, value]) => `${name.padEnd(34)}${value}`),
    ...Object.entries(lists).flatMap(([name, lines]) =>
      lines.length > 0 ? ["", name, ...lines.map((line) => `  ${line}`)] : [],
    ),
  ];
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
