import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { EngineOptions } from "../../src/engine";
import { emptyAnswer, qaReply } from "../support/answers";
import { brainAt, daily, makeBrain, scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { startGitHub, TOKEN } from "./github";

export const FACTS = {
  kiln: "The kiln cracks stoneware when it cools faster than 80 degrees an hour.",
  kilnAgain: "The kiln needs a new thermocouple after 200 firings.",
  glaze: "The celadon glaze crawls unless the bisque is washed first.",
  clay: "The clay supplier only delivers orders above 500 kilograms.",
};
export const KILN = daily("2026-11-02", FACTS.kiln);
export const GLAZE = daily("2026-11-03", FACTS.glaze);
export const CLAY = daily("2026-11-04", FACTS.clay);

/** Claims each fact that a source states, under the fact's second word. As QA it fails only the glaze. */
export function reply(request) {
  const empty = emptyAnswer(request);
  if ("sound" in empty)
    return qaReply(request, (lines) => (lines.includes(FACTS.glaze) ? { fault: "trivial" } : undefined));
  if (!("claims" in empty)) return { answer: empty };
  const claims = [...request.prompt.matchAll(/<source id="([^"]+)"(.*?)<\/source>/gs)].flatMap(([, source, text]) =>
    Object.values(FACTS)
      .filter((fact) => text.includes(fact))
      .map((fact) => ({ source, quote: fact, text: fact, topic: `About ${fact.split(" ")[1]}` })),
  );
  const rest = emptyAnswer({ system: "", schema: schemaOf(request).properties.claims.items });
  return {
    answer: { ...empty, claims: claims.map((claim) => ({ ...rest, ...claim, consumer: "Running the studio" })) },
  };
}

function schemaOf(request) {
  return (
    request.schema ??
    request.body.output_config?.format?.schema ??
    JSON.parse(/\{"type":"object".*\}/s.exec(request.system)[0])
  );
}

export const reader = () => scriptedModel(reply);
export const at = (time: string) => ({ now: () => new Date(time) });
export const ONLY = ["consolidate"];

export function committedBrain(files, options: Partial<EngineOptions> = {}) {
  const brain = makeBrain(files, options);
  brain.git(["init", "-q", "-b", "main"]);
  commitAll(brain);
  return brain;
}

export function commitAll(brain) {
  brain.git(["add", "-A"]);
  brain.git(["commit", "-q", "-m", "Write notes"]);
}

/** A bare remote that holds these files, with GitHub's stand-in before it. */
export async function hosted(files) {
  const bare = scratchFolder();
  committedBrain(files).git(["clone", "-q", "--bare", ".", bare]);
  const hub = await startGitHub(bare);
  const github = { token: TOKEN, apiUrl: hub.url, repository: "ada/brain" };
  const clone = (options: Partial<EngineOptions> = {}, flags: string[] = []) => {
    const brain = brainAt(scratchFolder(), options);
    brain.git(["clone", "-q", ...flags, pathToFileURL(bare).href, "."]);
    return brain;
  };
  return {
    hub,
    github,
    clone,
    env: { GITHUB_TOKEN: TOKEN, GITHUB_API_URL: hub.url, GITHUB_REPOSITORY: "ada/brain" },
    /** Someone else pushes to main. */
    write(more: Record<string, string>) {
      const other = clone();
      for (const [path, text] of Object.entries(more)) other.write(path, text);
      commitAll(other);
      other.git(["push", "-q"]);
    },
    refusePushes(isRefusing = true) {
      writeFileSync(join(bare, "hooks/pre-receive"), `#!/bin/sh\necho protected >&2\nexit ${Number(isRefusing)}\n`);
      chmodSync(join(bare, "hooks/pre-receive"), 0o755);
    },
  };
}

/** Changes fields of every pending proposal, as a phase's annotation would. */
export function amendQueue(brain, change: (proposal) => object) {
  for (const name of readdirSync(join(brain.root, ".sleep-cycle/local/queue"))) {
    brain.edit(`.sleep-cycle/local/queue/${name}`, (text) => {
      const proposal = JSON.parse(text);
      return JSON.stringify({ ...proposal, ...change(proposal) });
    });
  }
}

/** Puts a proposal in the queue as a file. */
export function enqueue(brain, id: string, fields: object) {
  const lists = ["evidence", "operations", "targets", "holds", "requires", "choices", "flags", "dropped", "edits"];
  const proposal = {
    ...Object.fromEntries(lists.map((key) => [key, []])),
    ...{ version: 1, id, kind: id.split("-")[0], title: id, reason: "", phase: "maintain", cycle: "c", basis: {} },
    ...fields,
  };
  brain.write(".sleep-cycle/.gitignore", "/local/\n");
  brain.write(`.sleep-cycle/local/queue/${id}.json`, JSON.stringify(proposal));
}

export const creating = (path: string) => ({ operations: [{ op: "create", path, text: `# ${path}\n` }] });
export const PASSED = { qa: { passed: true, reason: "Sound." } };
