import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { makeBrain, note, task } from "../support/brain";
import { deciding, many, pick, run } from "./support";

test("the survivor gains everything, and references follow it", async () => {
  const brain = makeBrain({
    ...task("old", "Build the kiln", {
      type: "epic",
      created: "2026-12-01",
      priority: 0,
      tags: ["a"],
      due: "2027-01-05",
      depends_on: ["bricks"],
    }),
    ...task("new", "build  the kiln.", { type: "epic", priority: 2, tags: ["b"] }, "Brick by brick."),
    ...task("bricks", "Buy bricks"),
    ...task("child", "Lay the floor", { parent: "new" }),
    ...task("waits", "Fire a pot", { depends_on: ["old"] }),
  });
  expect((await run(brain, "dedupe")).kinds).toEqual(["merge"]);
  await brain.engine.accept("all");
  for (const line of [
    /priority: 0/,
    /tags: \[b, a\]/,
    /due: .?2027-01-05/,
    /depends_on:\s+[-[] ?bricks/,
    /supersedes:\s+[-[] ?old/,
    /status: ready/,
  ])
    expect(brain.read("tasks/new.md")).toMatch(line);
  expect(brain.read("tasks/old.md")).toMatch(/status: cancelled.*superseded_by: new/s);
  expect(brain.read("tasks/waits.md")).toContain("depends_on: [new]");
});

const BODY =
  "Cherry-pick the fix onto the release branch, run every test, update the changelog and tell the list about it.";
test.each([
  ["versions", ["Backport to 3.1", {}, BODY], ["Backport to 3.2", {}, BODY]],
  ["C and C++", ["Learn C"], ["Learn C++"]],
  ["two due dates", ["Pay rent", { due: "2027-01-01" }], ["Pay rent", { due: "2027-02-01" }]],
  ["two parents", ["Write tests", { parent: "e1" }], ["Write tests", { parent: "e2" }]],
  ["a version in the body", ["Backport", {}, `${BODY} 3.1`], ["Backport", {}, `${BODY} 3.2`]],
  ["a negation", ["Backport", {}, `Do ${BODY}`], ["Backport", {}, `Do not ${BODY}`]],
  ["a dependency between them", ["Sand the door"], ["Sand the door", { depends_on: ["a"] }]],
])("%s: never an obvious merge", async (_, a, b) => {
  const epics = { ...task("e1", "Parser", { type: "epic" }), ...task("e2", "Printer", { type: "epic" }) };
  expect((await run(makeBrain({ ...epics, ...task("a", ...a), ...task("b", ...b) }), "dedupe")).kinds).not.toContain(
    "merge",
  );
});

test("a template counts as empty, and makes no two bodies alike", async () => {
  const template = `${BODY}\nThen close the ticket and thank whoever reported it to us in the first place.\n`;
  const brain = makeBrain({
    ...many(5, (at) => task(`t${at}`, ["Oak", "Ash", "Elm", "Fir", "Yew"][at], {}, template)),
    ...task("a", "Fix the door", {}, template),
    ...task("b", "Fix the door", {}, "The hinge squeaks."),
    ...task("c", "Fix the tap", {}, `${template}Kitchen.`),
    ...task("d", "Fix the tap", {}, `${template}Garden.`),
  });
  const { queue } = await run(brain, "dedupe");
  expect(queue.filter(({ kind }) => kind === "merge").map(({ title }) => title)).toEqual([
    "Merge 1 duplicate into “Fix the door”",
  ]);
});

test("an empty task joins neither of two different ones", async () => {
  const brain = makeBrain({
    ...task("a", "Call Sam"),
    ...task("b", "Call Sam", {}, "About the roof."),
    ...task("c", "Call Sam", {}, "Birthday wishes."),
  });
  expect((await run(brain, "dedupe")).kinds).toEqual(["question"]);
});

test("Chinese: near-identical titles are found, and two shared Latin words are not enough", async () => {
  const brain = makeBrain({
    ...task("a", "修复登录页面的验证码显示错误"),
    ...task("b", "修复登录页面验证码显示错误"),
    ...task("c", "Docker Redis 部署到生产环境之前备份数据"),
    ...task("d", "Docker Redis 内存占用太高需要调查原因"),
  });
  const { queue } = await run(brain, "dedupe");
  expect(queue.map(({ files }) => files)).toEqual([["tasks/a.md", "tasks/b.md"]]);
  await brain.engine.accept([(await pick(brain, queue[0], /Merge/)).id]);
  expect(brain.read("tasks/b.md")).toContain("superseded_by: a");
});

test("the model judges a pair once, and never sees a private one", async () => {
  const brain = makeBrain({
    ...task("a", "Repair the kiln door", {}, BODY),
    ...task("b", "Mend the kiln door", {}, BODY),
    ...task("c", "Order white clay", {}, "Ten bags of stoneware from the usual supplier."),
    ...task("d", "Order red clay", {}, "Ten bags of stoneware from the usual supplier."),
    ...task("e", "See the zebra doctor", { private: true }, "Knee."),
    ...task("f", "See the zebra doctor soon", {}, "Knee."),
  });
  const model = deciding((text) => ({ verdict: text.includes("door") ? "same" : "different" }));
  expect((await run(brain, "dedupe", { model })).kinds).toEqual(["merge", "question"]);
  expect((await run(brain, "dedupe", { model })).report.proposed).toBe(0);
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].prompt).not.toContain("zebra");
});

test("a child given to a duplicate after its merge was proposed is repointed", async () => {
  const brain = makeBrain({
    ...task("a", "Kiln", { type: "epic" }),
    ...task("b", "Kiln", { type: "epic", status: "done", superseded_by: "a" }),
    ...task("c", "Dig", { parent: "b" }),
  });
  await run(brain, "dedupe");
  await brain.engine.accept("all");
  expect(brain.read("tasks/c.md")).toContain("parent: a");
});

async function endpoint(status = 200) {
  const sent: string[] = [];
  const server = createServer(async (request, response) => {
    const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    sent.push(...input.map((text) => `${request.url} ${request.headers.authorization} ${text}`));
    const axis = (text) => (/car|automobile/.test(text) ? 99 : Number(/\d+/.exec(text)?.[0] ?? 98));
    const data = input.map((text, index) => ({
      index,
      embedding: Array.from({ length: 100 }, (_, at) => Number(at === axis(text)) + 0.01),
    }));
    response.writeHead(status).end(JSON.stringify({ data }));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const files = {
    ...many(70, (at) => task(`t${at}`, `Item ${at}`)),
    ...task("a", "Wash the car", {}, "export API_KEY=abcd1234efgh5678ijkl"),
    ...task("b", "Clean my automobile"),
    "tasks/p.md": note({ title: "Zebra", private: true }),
  };
  return { url, sent, brain: makeBrain(files, { connections: { embeddings: { url, model: "m", key: "k" } } }) };
}

test("embeddings find a paraphrase, once, without secrets or private notes", async () => {
  const { sent, brain } = await endpoint();
  await brain.engine.run({ only: ["dedupe"], dryRun: true });
  expect(sent).toEqual([]);
  expect((await run(brain, "dedupe")).queue.map(({ files }) => files)).toEqual([["tasks/a.md", "tasks/b.md"]]);
  expect((await brain.engine.similar("tasks/a.md"))[0].path).toBe("tasks/b.md");
  expect(sent).toHaveLength(72);
  expect(sent[0]).toMatch(/^\/v1\/embeddings Bearer k /);
  expect(sent.join()).not.toMatch(/Zebra|abcd1234/);
});

test("a failing endpoint is reported, and words still rank", async () => {
  const { brain } = await endpoint(500);
  expect((await run(brain, "dedupe")).said).toMatch(/words alone.*status 500/);
});

test.each([
  ["a password in its address", (url) => ({ url: url.replace("//", "//me:zebra@") })],
  ["a key with a line break", (url) => ({ url, key: "zebra\nzebra" })],
])("an endpoint with %s is refused, and the secret is not repeated", async (_, given) => {
  const { url, sent, brain } = await endpoint();
  const engine = brain.open({ connections: { embeddings: { model: "m", ...given(url) } } });
  const said = JSON.stringify((await engine.run({ only: ["dedupe"] })).phases);
  expect(said).toMatch(/words alone\. The embeddings (key has|endpoint must)/);
  expect([said.includes("zebra"), sent]).toEqual([false, []]);
});

test.each([
  ["another task", [], true],
  ["a task that is private by pattern", ["tasks/b.md"], false],
  ["a private task, where it is private too", ["tasks/"], true],
])("the keys that a survivor gains from %s", async (_, patterns, gains) => {
  const body = "Ring the surgery.";
  const brain = makeBrain(
    {
      ...task("a", "Book the appointment", { created: "2026-12-01" }, body),
      ...task("b", "Book the appointment", { assignee: "zebra doctor" }, body),
    },
    { settings: { private: patterns } },
  );
  expect((await run(brain, "dedupe")).kinds).toEqual(["merge"]);
  await brain.engine.accept("all");
  expect(brain.read("tasks/b.md")).toContain("superseded_by: a");
  expect(brain.read("tasks/a.md").includes("zebra")).toBe(gains);
});
