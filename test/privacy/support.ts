import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { openAgentEngine } from "../../src/engine";
import { emptyAnswer } from "../support/answers";
import { TODAY } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

export const MARK = "---\nprivate: true\n---\n";

export function config(settings: object) {
  return { ".sleep-cycle/config.json": JSON.stringify({ version: 1, ...settings }) };
}

export function move({ root }, from: string, to: string) {
  mkdirSync(dirname(join(root, to)), { recursive: true });
  renameSync(join(root, from), join(root, to));
}

export function agentOf({ root }) {
  return openAgentEngine({ root, now: () => new Date(`${TODAY}T12:00:00`) });
}

/** All that an agent is told when it searches for these words, reads what it finds, and lists the queue. */
export async function agentSees(brain, query: string) {
  const agent = agentOf(brain);
  const found = await agent.search(query);
  const texts = await Promise.all(found.items.map(({ path }) => agent.read(path)));
  return JSON.stringify([found, texts, await agent.pending()]);
}

/** All that a cycle would send. Like a dry run, it leaves no trace of having looked. */
export async function wouldSend(brain) {
  const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
  return JSON.stringify((await brain.engine.run({ model, dryRun: true })).planned);
}

/** The contents of these objects, with the names that trees hold. */
export function gitObjects({ root }, hashes: Iterable<string>) {
  return execFileSync("git", ["cat-file", "--batch"], { cwd: root, input: [...hashes].join("\n"), encoding: "latin1" });
}
