// Prints the rules that one cycle proposes for a folder of sessions, in an empty project.
//   node scripts/run-ts.mjs bench/rules.ts SESSIONS [--instructions FILE] [--relay DIR | --model NAME]
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openEngine } from "../src/engine";
import { anthropic } from "../src/model/providers/anthropic";
import { startRelay } from "./eval/relay-server";
import { inScratch } from "./eval/trial";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { instructions: { type: "string" }, relay: { type: "string" }, model: { type: "string" } },
});

async function main(root: string): Promise<void> {
  const [sessions] = positionals;
  if (!sessions) throw new Error("Name a folder of sessions.");
  writeFileSync(join(root, "package.json"), "{}");
  writeFileSync(join(root, "index.js"), "");
  writeFileSync(join(root, "AGENTS.md"), values.instructions ? readFileSync(values.instructions) : "# Project\n");
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const engine = openEngine({
    root,
    transcriptFolders: [resolve(sessions)],
    projectFolders: ["*"],
    // Whoever writes a relay's answer is not hurried.
    settings: { callSeconds: 600_000 },
  });
  const relay = values.relay ? await startRelay(resolve(values.relay), console.error) : undefined;
  const inputs = relay ? { url: relay.url, key: "relay" } : { key: process.env.ANTHROPIC_API_KEY, model: values.model };
  try {
    const model = relay || values.model ? await anthropic.open(inputs) : undefined;
    const start = performance.now();
    const { phases, usage, leftOut } = await engine.run({ model });
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    for (const [at, { title, evidence }] of (await engine.queue()).filter(({ kind }) => kind === "rule").entries())
      console.log([`${at + 1}. ${title}`, ...evidence.map(({ date, quote }) => `     ${date}: ${quote}`)].join("\n"));
    for (const { text, reason } of leftOut) console.log(`Left out: ${text} ${reason}`);
    console.log(phases.find(({ name }) => name === "rules")?.reason);
    console.log(`${seconds} s, ${usage.calls} requests, ${usage.inputTokens + usage.outputTokens} tokens`);
  } finally {
    await relay?.close();
  }
}

inScratch(main).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
