// Canaries in private places reach no request, no agent and no git object of ours, whatever happens to the notes.
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { note, task } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { commitAll, committedBrain } from "../unattended/support";
import { agentOf, config, gitObjects, MARK, move } from "./support";

const STEPS = 18;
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
  ...task("t2", "Prune the orchard", {}, "Before March. <private>canaryladder</private> %% canarysaw %%"),
  "Staff/t3.md": note({ title: "Pay the pickers", type: "task", status: "ready" }, secret("wages")),
  ...task("canarytask", "Mend the orchard gate", { private: true, tags: ["canarytag"] }),
  ...task("canaryold", "Call canarylawyer", { private: true, created: "2026-01-05", modified: "2026-01-05" }),
};

/** An embeddings server that keeps all that it is sent. */
async function embeddingsServer() {
  const sent: string[] = [];
  const server = createServer(async (request, response) => {
    const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    sent.push(...input);
    response.end(JSON.stringify({ data: input.map((_, index) => ({ index, embedding: [1, index] })) }));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return { sent, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}

test.each(SEEDS)("seed %i", { timeout: 240_000 }, async (seed) => {
  let state = seed * 7919;
  const pick = <Item>(items: Item[]): Item => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
  const { sent: embedded, url } = await embeddingsServer();
  const connections = { embeddings: { url, model: "m" } };
  const brain = committedBrain(FILES, { automation: { commit: true }, connections });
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

  let journal = "journal";
  const owners: Record<string, (step: number) => unknown> = {
    rename: (step) => move(brain, pick(days()), `daily/2026-07-${10 + step}.md`),
    "rename a folder": (step) => {
      const folder = pick(days()).split("/")[0];
      move(brain, folder, `logs${step}`);
      if (folder === journal) journal = `logs${step}`;
    },
    "rename the private folder, and write in it": async (step) => {
      // Something has seen the folder with a note in it.
      brain.write(`${journal}/seen${step}.md`, secret(`seen${step}`));
      await agent.search("orchard");
      move(brain, journal, `diary${step}`);
      journal = `diary${step}`;
      brain.write(`${journal}/2026-06-${10 + step}.md`, secret(`new${step}`));
      await agent.search("orchard");
    },
    copy: async (step) => {
      brain.write(`daily/2026-05-${10 + step}.md`, brain.read(pick(days())).replace(MARK, ""));
      await agent.search("orchard");
    },
    "make private and delete": async (step) => {
      const path = `daily/2026-04-${10 + step}.md`;
      const quote = secret(`brief${step}`).slice(2).trim();
      const person = brain.open({ automation: {} });
      brain.write(path, `${quote}\n`);
      const claims = [{ text: quote, quote, source: path }];
      await person.accept([(await person.propose({ title: `Gift ${step}`, consumer: "the will", claims })).id]);
      brain.edit(path, (text) => MARK + text);
      brain.remove(path);
    },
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
    similar: () => brain.engine.similar("tasks/t2.md").then(() => ""),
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
      await owners[name](step);
      continue;
    }
    const before = new Set(objects());
    const reply = await ours[name]();
    // A tree repeats the names that the owner has committed.
    const made = objects().filter((each) => !before.has(each) && !each.endsWith("tree"));
    // The person's own typed reason is for the model, and the model's own calls are no news to it.
    const sent = model.requests.splice(0).map(({ system, prompt, toolResults }) => [system, prompt, toolResults]);
    const toModel = JSON.stringify([sent, embedded]).replaceAll("canaryreason", "");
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
  expect(embedded.join()).toContain("Before March");
});
