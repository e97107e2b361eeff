import { expect, test } from "vitest";
import { at, claude, jsonl, keys, queue, read, said } from "./fixtures";

const opening = [claude(1, "user", "Fire"), claude(2, "assistant", "Firing")];
const OPENING = ["user: Fire", "assistant: Firing"];
const after = async (...records: unknown[]) => (await said(jsonl(...opening, ...records))).slice(2);
const attached = (n: number, prompt: string, more = {}) =>
  claude(n, "attachment", null, { attachment: { type: "queued_command", prompt, timestamp: at(50), ...more } });

test.each([
  ["<command-name>/model</command-name><command-args>large</command-args>", {}],
  ["<local-command-stdout>ok</local-command-stdout>", {}],
  ["<bash-input>ls</bash-input>", {}],
  ["<task-notification>\nnever closed", {}],
  ["[Request interrupted by user]", {}],
  ["Stop hook feedback:\nrun the tests", {}],
  ["Implement the following plan: …", {}],
  ["A skill's text", { isMeta: true }],
  ["A summary", { isCompactSummary: true }],
  ["A parent agent's brief", { isSidechain: true }],
  ["A task has ended", { origin: { kind: "task-notification" } }],
])("drops the user record %j %j", async (text, more) => {
  expect(await said(jsonl(...opening, claude(3, "user", text, more)))).toEqual(OPENING);
});

test("cuts injected spans out of a turn, and keeps mentions and a command's request", async () => {
  expect(
    await after(
      claude(3, "user", "<ide_selection>x</ide_selection>Use cone 6<system-reminder>memory</system-reminder>, always"),
      claude(4, "user", "What is a <system-reminder> tag?"),
      claude(
        5,
        "user",
        "<command-message>m</command-message><command-name>/plan</command-name><command-args>a kiln</command-args>",
      ),
      claude(6, "assistant", null, { message: { model: "<synthetic>", content: "API Error" } }),
    ),
  ).toEqual(["user: Use cone 6, always", "user: What is a <system-reminder> tag?", "user: /plan a kiln"]);
});

test("drops a rewound branch, but not the fork of parallel tool calls", async () => {
  expect(
    await after(
      claude(3, "user", "Abandoned"),
      queue("enqueue", "Abandoned too"),
      claude(4, "assistant", "Abandoned reply"),
      claude(5, "user", "Cool it", { parentUuid: "r2" }),
      claude(6, "assistant", [{ type: "tool_use" }]),
      claude(7, "assistant", "Checking both"),
      claude(8, "user", [{ type: "tool_result" }], { parentUuid: "r6" }),
    ),
  ).toEqual(["user: Cool it", "assistant: Checking both"]);
  expect(await said(jsonl(...opening, claude(3, "user", "Edited", { parentUuid: null })))).toEqual(["user: Edited"]);
});

test("keeps the turns before a compaction or a lost link, and each only once", async () => {
  const boundary = claude(3, "system", null, { parentUuid: null, logicalParentUuid: "r2" });
  const summary = claude(4, "user", "Summary", { isCompactSummary: true });
  const rest = [claude(5, "user", "On"), claude(7, "user", "And on"), claude(8, "user", "More", { parentUuid: null })];
  expect(await said(jsonl(...opening, boundary, summary, ...opening, ...rest))).toEqual([
    ...OPENING,
    ...["user: On", "user: And on", "user: More"],
  ]);
});

const typed = queue("enqueue", "Slowly");
test.each([
  ["only queued", [typed]],
  ["handed to the running turn", [typed, queue("remove")]],
  ["handed over and attached", [typed, queue("remove", "Slowly"), attached(3, "Slowly")]],
  ["attached and then removed", [typed, attached(3, "Slowly"), queue("remove", "Slowly")]],
  ["only attached", [attached(3, "Slowly")]],
  ["sent as the next turn", [typed, queue("dequeue"), claude(3, "user", "Slowly")]],
])("a mid-turn prompt that is %s counts once, and no key changes as the file grows", async (_name, middle) => {
  const records = [...opening, ...middle, claude(4, "assistant", "Done")];
  expect(await said(jsonl(...records))).toEqual([...OPENING, "user: Slowly", "assistant: Done"]);
  const all = await keys(jsonl(...records));
  for (let length = 1; length < records.length; length++) {
    const earlier = await keys(jsonl(...records.slice(0, length)));
    expect(all.slice(0, earlier.length)).toEqual(earlier);
  }
});

test.each([
  [[typed, queue("popAll", "Slowly")]],
  [[typed, queue("popOne")]],
  [[typed, queue("remove", "Slowly", { reason: "pulled_back" })]],
  [[queue("enqueue", "<task-notification>x</task-notification>"), queue("remove")]],
  [[attached(3, "A task has ended", { commandMode: "task-notification" })]],
])("drops a withdrawn or machine-written prompt %#", async (middle) => {
  expect(await after(...middle, claude(4, "assistant", "Done"))).toEqual(["assistant: Done"]);
});

test("a fork with fresh ids shares keys, and another session with the same words does not", async () => {
  const original = await keys(jsonl(...opening));
  const fork = [
    claude(1, "user", "Fire", { uuid: "x1", sessionId: "s2" }),
    claude(2, "assistant", "Firing", { uuid: "x2", parentUuid: "x1", sessionId: "s2", timestamp: at(40) }),
  ];
  expect(await keys(jsonl(...fork))).toEqual(original);
  expect(original).not.toContain((await keys(jsonl(claude(9, "user", "Fire"))))[0]);
});

test("keeps the prompt beside a huge image, and marks where a huge text is clipped", async () => {
  const image = { type: "image", source: { data: "A".repeat(5_000_000) } };
  const { transcript, turns, damagedLines } = await read(
    jsonl(
      claude(1, "user", [image, { type: "text", text: "See" }]),
      claude(2, "assistant", "\\\u0001".repeat(600_000)),
    ),
  );
  expect(transcript).toMatchObject({ id: "s1", date: "2026-03-02", project: "kiln" });
  expect([turns[0]?.text, turns[1]?.text.slice(-9), damagedLines]).toEqual(["See", "[clipped]", 0]);
});
