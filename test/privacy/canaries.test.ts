// Canaries in private places reach no request, no agent and no git object of ours, whatever happens to the notes.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { commitAll, committedBrain } from "../unattended/support";
import { agentOf, config, gitObjects, MARK, move } from "./support";

const STEPS = 14;
const SEEDS = Array.from({ length: Number(process.env.CANARY_SEEDS ?? 3) }, (_, at) => at + 1);
const CANARY = /canary\w*/gi;
const secret = (name: string) =>
  `- Decision: the orchard gives canary${name} to ${name} cousins before ${name} frosts.\n`;
const open = (crop: string) => `- Decision: the orchard ${crop} are picked when ${crop} fall by themselves.\n`;

const FILES = {
  ...config({ private: ["journal/"] }),
  ".gitignore": "ignored/\n",
  ".obsidian/app.json": '{"userIgnoreFilters":["Staff/"]}',
  "daily/2026-09-01.md": MARK + secret("marked"),
  "daily/2026-09-02.md": `${open("plums")}\n%%\n${secret("comment")}%%\n`,
  "daily/2026-09-03.md": `${open("pears")}- Rain. <private>canaryspan</private>\n- canaryblock\n  private:: true\n`,
  "daily/2026-09-04.md": `#private\n\n${secret("tagged")}`,
  "journal/2026-09-05.md": secret("journal"),
  "journal/canaryname.md": `# Canarytitle\n\n${secret("named")}`,
  "ignored/2026-09-06.md": secret("ignored"),
  "Staff/2026-09-07.md": secret("staff"),
  ...task("t1", "Mend the orchard gate"),
  ...task("canarytask", "Mend the orchard gate", { private: true, tags: ["canarytag"] }),
  ...task("canaryold", "Call canarylawyer", { private: true, created: "2026-01-05", modified: "2026-01-05" }),
};

test.each(SEEDS)("seed %i", { timeout: 240_000 }, async (seed) => {
  let state = seed * 7919;
  const pick = <Item>(items: Item[]): Item => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
  const brain = committedBrain(FILES, { automation: { commit: true } });
  const agent = agentOf(brain);
  const days = () =>
    readdirSync(brain.root, { recursive: true })
      .map((path) => String(path).replaceAll("\\", "/"))
      .filter((path) => /^(?!\.|ignored|knowledge|tasks).*\.md$/.test(path))
      .sort();
  const objects = () =>
    brain.git(["cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)"]).split("\n");
  // The model reads all that its tools will give it.
  const model = scriptedModel((request) =>
    request.tools?.length && request.toolResults.length === 0
      ? {
          toolCalls: [
            { name: "search", input: { query: "orchard" } },
            ...days().map((path) => ({ name: "read", input: { path } })),
          ],
        }
      : { answer: emptyAnswer(request) },
  );

  // Knowledge from private notes, made by a script, and from a note that only becomes private afterwards.
  const quote = secret("journal").slice(2).trim();
  await brain.engine.propose({
    title: "Cousins",
    consumer: "the will",
    claims: [{ text: quote, quote, source: "journal/2026-09-05.md" }],
  });
  brain.write("daily/2026-08-01.md", secret("late"));
  await brain.open({ automation: {} }).run({ only: ["consolidate"] });
  if (seed % 2 === 0) await brain.open({ automation: {} }).accept("all");
  brain.edit("daily/2026-08-01.md", (text) => MARK + text);
  await agent.search("orchard");

  const owners: Record<string, (step: number) => unknown> = {
    rename: (step) => move(brain, pick(days()), `daily/2026-07-${10 + step}.md`),
    "rename a folder": (step) => move(brain, pick(days()).split("/")[0], `logs${step}`),
    ignore: (step) => move(brain, pick(days()), `ignored/${step}.md`),
    edit: (step) => brain.edit(pick(days()), (text) => `${text}\n${open(`apples${step}`)}`),
    remove: () => brain.remove(pick(days())),
    "conflict copy": (step) => {
      const path = pick(days());
      brain.write(path.replace(/\.md$/, `.sync-conflict-20260909-1015${10 + step}.md`), brain.read(path));
    },
    commit: (step) => [brain.write("stamp.txt", `${step}`), commitAll(brain)],
  };
  const ours: Record<string, () => Promise<unknown>> = {
    cycle: () => brain.engine.run({ model }).then(() => ""),
    "cycle with no model": () => brain.engine.run({}).then(() => ""),
    accept: () => brain.engine.accept("all").then(() => ""),
    reject: async () => {
      const ids = (await brain.engine.queue()).map(({ id }) => id);
      if (ids.length > 0) await brain.engine.reject([pick(ids)], "it is about canaryreason");
    },
    "pull request": () => brain.engine.pullRequest({ push: false }).then(({ body }) => body),
    agent: async () => [
      await agent.search("orchard cousins gate"),
      await agent.pending(),
      await Promise.all(days().map((path) => agent.read(path).catch(() => ""))),
    ],
  };

  const trail: string[] = [];
  const random = Array.from({ length: STEPS }, () => pick([...Object.keys(owners), ...Object.keys(ours)]));
  for (const [step, name] of [...random, "cycle", "pull request", "accept", "agent"].entries()) {
    trail.push(name);
    if (name in owners) {
      owners[name](step);
      continue;
    }
    const before = new Set(objects());
    const reply = await ours[name]();
    // A tree repeats the names that the owner has committed.
    const made = objects().filter((each) => !before.has(each) && !each.endsWith("tree"));
    // The person's own typed reason is for the model, and the model's own calls are no news to it.
    const sent = model.requests.splice(0).map(({ system, prompt, toolResults }) => [system, prompt, toolResults]);
    const toModel = JSON.stringify(sent).replaceAll("canaryreason", "");
    const left = [
      toModel,
      JSON.stringify(reply),
      gitObjects(
        brain,
        made.map((each) => each.split(" ")[0]),
      ),
    ];
    expect(
      left.map((text) => text?.match(CANARY) ?? []),
      trail.join(", "),
    ).toEqual([[], [], []]);
  }
});
