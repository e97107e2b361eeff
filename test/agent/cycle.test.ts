// A whole cycle over MCP, with the official client as the model.
import { readdirSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { connect } from "../support/agent";
import { emptyAnswer } from "../support/answers";
import { daily, exampleBrain, makeBrain, note, scratchFolder, TODAY, task } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";

const FACT = "The lower cistern holds four thousand litres when the float valve shuts.";
const ONLY = { only: ["consolidate"] };
const nothing = (request) => ({ answer: emptyAnswer(request) });

/** Searches where it may, and takes the first plain sentence of each source as a claim. */
function reader(request) {
  const schema = request.schema ?? request.body.output_config.format.schema;
  const tools = request.tools ?? request.body.tools ?? [];
  if (tools.length > 0 && request.toolResults.length === 0)
    return { toolCalls: [{ name: "search", input: { query: "station" } }] };
  const item = schema.properties.claims?.items;
  if (!item?.properties?.topic) return nothing(request);
  const sources = [...request.prompt.matchAll(/<source id="([^"]+)"[^>]*>\n(.*?)<\/source>/gs)];
  const claims = sources.flatMap(([, source, text]) => {
    const [quote] = /[A-Z][a-z]+ [a-z ,]{30,}\./.exec(text) ?? [];
    const topic = `About ${quote?.split(" ").slice(1, 3).join(" ")}`;
    const claim = { source, quote, text: quote, topic, consumer: "Later work" };
    const { also: _also, ...blank } = emptyAnswer({ schema: item });
    return quote ? { ...blank, ...claim } : [];
  });
  return { answer: { ...emptyAnswer(request), claims } };
}

function transcripts() {
  const turn = { type: "user", uuid: "a", sessionId: "s1", timestamp: "2026-12-20T09:30:00Z" };
  return scratchFolder({ "s1.jsonl": `${JSON.stringify({ ...turn, message: { role: "user", content: FACT } })}\n` });
}

/** The queue with each item's diff, less the id of the cycle. */
async function queueOf({ engine }) {
  const shown = await Promise.all((await engine.queue()).map(({ id }) => engine.show(id)));
  return shown.map(({ item: { cycle: _cycle, ...item }, changes }) => ({ item, changes }));
}

it.each(readdirSync("examples"))(
  "gives the same queue as `run` on the example %s",
  async (name) => {
    const env = { AOPS_SESSIONS: transcripts() };
    const server = await startLoopback(reader);
    onTestFinished(server.close);
    const [byRun, byAgent] = [exampleBrain(name), exampleBrain(name)];
    const flags = ["run", "--model", "small", "--json"];
    const { json } = await cli(byRun.root, flags, { env: { ...env, ANTHROPIC_BASE_URL: server.url } });

    const before = byAgent.snapshot();
    const { call, drive } = await connect(byAgent.root, env);
    const report = await drive(await call("start_cycle"), reader);
    expect(report).toMatchObject({ status: "finished", failures: [], proposed: json.proposed });
    expect(report.phases).toEqual(json.phases.map(({ name, status }) => ({ name, status })));
    const queue = await queueOf(byAgent);
    expect(queue).toEqual(await queueOf(byRun));
    expect(JSON.stringify(queue)).toContain(FACT);
    expect(byAgent.snapshot()).toEqual(before);
    expect(byAgent.has(".sleep-cycle/local/agent-cycle.json")).toBe(false);
  },
  120_000,
);

describe("a break", () => {
  it("goes on after a restart on another day, asks nothing twice, and ends as if there had been none", async () => {
    const [whole, broken] = [exampleBrain(), exampleBrain()];
    const steady = await connect(whole.root);
    await steady.drive(await steady.call("start_cycle"), reader);

    const first = await connect(broken.root);
    const open = await first.drive(await first.call("start_cycle"), reader, 2);
    await first.client.close();
    const second = await connect(broken.root, {}, "2026-12-27");
    const resumed = await second.call("start_cycle");
    expect(resumed).toEqual(open);
    await second.drive(resumed, reader);
    expect([...first.requests, ...second.requests]).toEqual(steady.requests);
    expect(await queueOf(broken)).toEqual(await queueOf(whole));
  }, 120_000);

  it("takes the answer to a request that an earlier server gave, and takes it only once", async () => {
    const brain = makeBrain(daily("2026-03-02", FACT));
    const first = await connect(brain.root);
    const step = await first.call("start_cycle");
    await first.client.close();
    const { call, drive } = await connect(brain.root);
    const input = { request: step.request, ...reader({ ...step, tools: [], prompt: step.text }) };
    const next = await call("answer_request", input);
    expect(await call("answer_request", input)).toMatchObject({ ...next, notice: expect.stringContaining("already") });
    expect((await call("answer_request", { ...input, request: "abc" })).error).toContain("next_request");
    expect(await drive(next, reader)).toMatchObject({ status: "finished", proposed: 1 });
    expect((await call("next_request")).error).toContain("start_cycle");
  });

  it("keeps the person's own cycle from nothing, and then leaves out what that has read", async () => {
    const brain = makeBrain(daily("2026-03-02", FACT));
    const { call } = await connect(brain.root);
    const step = await call("start_cycle", ONLY);
    const server = await startLoopback(reader);
    onTestFinished(server.close);
    const own = await cli(brain.root, ["run", "--model", "small"], { env: { ANTHROPIC_BASE_URL: server.url } });
    expect(own.code).toBe(0);
    const queue = await queueOf(brain);
    const late = await call("answer_request", { request: step.request, ...nothing(step) });
    expect(late).toMatchObject({ status: "finished", proposed: 0 });
    expect(await queueOf(brain)).toEqual(queue);
  });
});

describe("what every model must do", () => {
  async function begin(settings = {}, text = FACT) {
    const brain = makeBrain({ ...daily("2026-03-02", text), ".sleep-cycle/config.json": JSON.stringify(settings) });
    const agent = await connect(brain.root);
    const unread = async () => (await brain.engine.candidates()).length;
    return { ...agent, brain, unread, step: await agent.call("start_cycle", ONLY) };
  }

  it("can refuse a request, and the journal names the source", async () => {
    const { brain, drive, step, requests } = await begin();
    const { id } = await drive(step, () => ({ stopReason: "refusal" }));
    expect(requests).toHaveLength(1);
    expect(brain.read(`.sleep-cycle/local/journal/${id}.md`)).toMatch(/20260302/);
    expect(brain.read(`.sleep-cycle/local/journal/${id}.md`)).toMatch(/refused/);
  });

  it("says what is wrong with each bad answer, and keeps the request open", async () => {
    const { call, step, unread } = await begin({ toolRounds: 0 });
    const answer = (given) => call("answer_request", { request: step.request, answer: given });
    expect((await answer('{"claims": [')).error).toContain("not valid JSON");
    expect((await answer({ claims: [{ source: 7 }] })).error).toContain("claims.0.source");
    expect(
      (await call("call_request_tools", { request: step.request, calls: [{ name: "read", input: {} }] })).error,
    ).toContain("answer_request");
    expect(await answer(JSON.stringify(emptyAnswer(step)))).toMatchObject({ status: "finished", failures: [] });
    expect(await unread()).toBe(0);
  });

  it("stops when it is told to, and queues what it has", async () => {
    const brain = makeBrain(daily("2026-03-02", FACT));
    const { call, drive, requests } = await connect(brain.root);
    await drive(await call("start_cycle"), reader, 1);
    expect(await call("stop_cycle")).toMatchObject({ status: "stopped", proposed: 1 });
    expect(await drive(await call("start_cycle"), reader)).toMatchObject({ status: "finished", pending: 1 });
    expect(new Set(requests.map(({ prompt }) => prompt)).size).toBe(requests.length);
  });

  it("leaves a source unread if it is stopped first", async () => {
    const { call, unread } = await begin();
    expect(await call("stop_cycle")).toMatchObject({ status: "stopped", proposed: 0 });
    expect(await unread()).toBe(1);
  });

  it("hands over nothing that the cap has no room for", async () => {
    const { step, unread } = await begin({ tokenCap: 500 });
    expect(step).toMatchObject({ status: "finished", reachedCap: true, failures: [] });
    expect(await unread()).toBe(1);
  });

  it("gives a long request in pages, and takes no answer before each is read", async () => {
    const lines = Array.from(
      { length: 700 },
      (_, at) => `第${at}号水槽は冬のあいだ凍らないように毎朝かならず点検する。`,
    );
    const { call, drive, step, heard, requests } = await begin({}, lines.join("\n"));
    expect(step.pages).toBeGreaterThan(1);
    expect((await call("answer_request", { request: step.request, ...nothing(step) })).error).toContain("page 2");
    await drive(step, nothing);
    const read = requests.map(({ prompt }) => prompt).join("\n");
    expect(lines.filter((line) => !read.includes(line))).toEqual([]);
    expect(Math.max(...heard.map(({ length }) => length))).toBeLessThan(22_000);
  });
});

describe("what an agent never gets", () => {
  it("no word of a private note, in a request or in the report", async () => {
    const brain = makeBrain({
      ...daily("2026-03-02", FACT),
      "quince-diary.md": note(
        { private: true, type: "daily", date: "2026-03-03" },
        "Learned: quince jelly sets only below nine degrees.",
      ),
      ...task("quince-1", "Pick the quince tree", { private: true }),
      ...task("quince-2", "Pick the quince tree", { private: true }),
    });
    const { call, drive, heard } = await connect(brain.root);
    expect(await drive(await call("start_cycle"), reader)).toMatchObject({
      status: "finished",
      proposed: 1,
      pending: 1,
    });
    expect(heard.join()).not.toMatch(/quince/i);
    expect(JSON.stringify(await brain.engine.queue())).toMatch(/quince/);
    const refusal = async (path) => (await call("start_cycle", { notes: [path] })).error.replace(path, "");
    expect(await refusal("quince-diary.md")).toBe(await refusal("absent.md"));
  });

  it.each([
    ["a note", (text) => text.replace("type: daily", "type: daily\nprivate: true")],
    ["a passage", (text) => text.replace(FACT, `<private>${FACT}</private>`)],
  ])("nor of %s that is made private while the cycle waits", async (_what, hide) => {
    const brain = makeBrain({ ...daily("2026-03-02", FACT), ...daily("2026-03-03", "The hose froze overnight.") });
    const { call, drive, heard } = await connect(brain.root);
    const { request, text, schema } = await call("start_cycle");
    expect(text).toContain(FACT);
    brain.edit("daily/20260302-daily.md", hide);
    const step = await call("answer_request", { request, ...nothing({ schema }) });
    expect(step.notice).toContain("no longer open");
    await drive(step, reader);
    expect(heard.slice(1).join()).not.toContain("cistern");
  });

  it("nor its stored answers about a source that is forgotten", async () => {
    const brain = makeBrain({ ...daily("2026-03-02", FACT), ...daily("2026-03-03", "The hose froze overnight.") });
    const { call, drive } = await connect(brain.root);
    await drive(await call("start_cycle"), reader, 1);
    const state = () => JSON.stringify(brain.snapshot({ state: true }));
    expect(state().split("cistern").length).toBeGreaterThan(2);
    await brain.engine.accept([(await brain.engine.forget("daily/20260302-daily.md")).id]);
    brain.write("daily/20260302-daily.md", "");
    expect(state()).not.toContain("cistern");
  });
});

it("sets no time limit, and accepts and commits nothing, whatever is automated", async () => {
  const brain = makeBrain({
    ...daily("2026-03-02", FACT),
    ...task("a", "Drain the pump"),
    ...task("b", "Drain the pump"),
  });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Begin"],
  ])
    brain.git(args);
  const before = brain.snapshot();
  const engine = openAgentEngine({
    root: brain.root,
    now: () => new Date(`${TODAY}T12:00:00`),
    settings: { consolidateMinutes: 0, callSeconds: 1 },
    automation: { trust: 3, mechanical: ["merge"], commit: true },
  });
  let step = await engine.startCycle();
  expect(step.text).toContain(FACT);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  while (step.status === "request")
    step = await engine.answerRequest(step.request, reader({ ...step, tools: [], prompt: step.text }).answer);
  expect(step).toMatchObject({ status: "finished", failures: [] });
  expect(step.proposals.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["note", "merge"]));
  expect(brain.snapshot()).toEqual(before);
  expect(brain.git(["rev-list", "--count", "HEAD"]).trim()).toBe("1");
});
