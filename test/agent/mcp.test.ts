import { expect, it } from "vitest";
import { connect } from "../support/agent";
import { daily, exampleBrain, makeBrain, scratchFolder, task } from "../support/brain";
import { cli } from "../support/cli";

const FACT = "The ridge loggers stop recording below minus thirty degrees.";
const files = { ...task("t1", "Order compost"), ...daily("2026-11-01", `Cold morning. ${FACT}`) };

it("takes the official client from a search to a proposal in the queue", async () => {
  const brain = makeBrain(files);
  const before = brain.snapshot();
  const { call } = await connect(brain.root);
  const [hit] = (await call("search", { query: "loggers" })).items;
  expect((await call("read", { path: hit.path })).text).toContain(FACT);

  const propose = (quote) =>
    call("propose_note", {
      title: "Logger limits",
      consumer: "winter work",
      claims: [{ text: FACT, source: hit.path, quote }],
    });
  expect((await propose("The loggers never stop recording.")).error).toMatch(/Claim 1 .*not in the source/);
  const { id } = await propose(FACT);
  expect((await call("candidates")).total).toBe(1);
  await call("finish_sources", { sources: [hit.path] });
  expect((await call("candidates")).total).toBe(0);
  expect((await call("graph_stats")).pending).toBe(1);
  expect(await brain.engine.queue()).toMatchObject([
    { id, kind: "note", evidence: [{ source: hit.path, quote: FACT }] },
  ]);
  expect(brain.snapshot()).toEqual(before);
});

it("offers no way to decide, and a prompt that names only its own tools and carries the guidance", async () => {
  const brain = makeBrain({ ...files, "sleep-cycle/AGENTS.md": "Never keep prices." });
  const { client, call } = await connect(brain.root);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.join(" ")).toBe(
    "graph_stats search recall read orphans find_duplicates candidates pending propose_note propose_merge propose_reparent finish_sources start_cycle next_request answer_request call_request_tools refuse_request stop_cycle",
  );
  const { text } = (await client.getPrompt({ name: "sleep" })).messages[0].content;
  expect(text).toContain("Never keep prices.");
  for (const [, name] of text.matchAll(/\bcall (\w+_\w+)/gi)) expect(names).toContain(name);
  expect((await call("search", { query: "compost", limit: 5000 })).error).toContain("limit");
  expect((await call("orphans")).items.map(({ path }) => path)).toEqual(["tasks/t1.md"]);
});

it("gives a transcript as turns, takes a claim from it, and lets it leave the candidates", async () => {
  const turn = (uuid, parentUuid, type, content) =>
    JSON.stringify({
      type,
      uuid,
      parentUuid,
      sessionId: "s1",
      timestamp: "2026-12-20T09:30:00Z",
      message: { role: type, content },
    });
  const said = [turn("a", null, "user", FACT), turn("b", "a", "assistant", "Then I will flag those gaps.")];
  const brain = makeBrain(task("t1", "Order compost"));
  const { call } = await connect(brain.root, { AOPS_SESSIONS: scratchFolder({ "s1.jsonl": `${said.join("\n")}\n` }) });
  const [candidate] = (await call("candidates")).items;
  const { source, text } = await call("read", { path: candidate.source });
  expect(text).toMatch(/User.*\nThe ridge loggers.*\n\nAssistant.*\nThen I will/);
  await call("propose_note", {
    title: "Logger limits",
    consumer: "winter work",
    claims: [{ text: FACT, source, quote: FACT }],
  });
  expect((await brain.engine.queue())[0].evidence).toMatchObject([{ source, speaker: "user", turn: 0 }]);
  expect((await call("finish_sources", { sources: [source] })).finished).toEqual([source]);
  expect((await call("candidates")).total).toBe(0);
});

it("refuses a missing brain at once, and ends when its input does", async () => {
  const root = scratchFolder();
  const ended = (brain) => cli(brain, ["mcp"]).then(({ code, stdout, stderr }) => ({ code, stdout, stderr }));
  expect(await ended(`${root}/gone`)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("not a folder"),
  });
  expect(await ended(root)).toMatchObject({ code: 0, stdout: "" });
});

it("fits the prompt to a memory store, and files a memory as the kind that the agent names", async () => {
  const said = "I am colour-blind, so never tell two ferry routes apart by red and green.";
  const turn = { type: "user", uuid: "a", sessionId: "s2", timestamp: "2026-12-20T09:30:00Z" };
  const folder = scratchFolder({
    "s2.jsonl": `${JSON.stringify({ ...turn, message: { role: "user", content: said } })}\n`,
  });
  const brain = exampleBrain("claude-memory");
  const { client, call } = await connect(brain.root, { AOPS_SESSIONS: folder });
  const { text } = (await client.getPrompt({ name: "sleep" })).messages[0].content;
  expect(text).toContain("project, user, feedback, reference");
  expect(text).not.toMatch(/task|epic|daily/);

  const [{ source }] = (await call("candidates")).items;
  const note = { title: "Colour vision", consumer: "route maps", claims: [{ text: said, source, quote: said }] };
  expect((await call("propose_note", { ...note, kind: "hunch" })).error).toContain("feedback");
  const { id } = await call("propose_note", { ...note, kind: "user" });
  await brain.engine.accept([id]);
  expect(brain.read("colour-vision.md")).toContain("type: user");
});
