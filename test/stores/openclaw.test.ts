import { expect, test } from "vitest";
import { exampleBrain, makeBrain } from "../support/brain";
import { acceptAll, answering, claim, inEveryRotation, roundTrip, transcriptOf } from "./support";

const POTATOES = "Decision: grow potatoes only in the south beds, because the north end floods.";
const METER = "The water meter was replaced yesterday, and the new one is under the stairs.";
const TRAINS = "I always want an aisle seat on trains.";
const fact = (source, quote, topic) => claim(source, quote, topic, { kind: "fact" });
const claims = ({ prompt }) =>
  prompt.includes('id="s1"')
    ? [fact("s1", TRAINS, "Travel")]
    : [fact("memory/2026-03-02.md", POTATOES, "Allotment"), fact("memory/2026-03-04-errands.md", METER, "Household")];

test("facts are filed under their topics with absolute dates; nothing repeats; all is undone", async () => {
  const brain = exampleBrain("openclaw", { transcriptFolders: [transcriptOf(TRAINS)] });
  const logs = brain.read("memory/2026-03-02.md");
  await roundTrip(brain, answering({ claims }), () => {
    expect(brain.read("MEMORY.md")).toContain(`<!-- importance: 3 -->
- The boiler is serviced every October.
- The water meter was replaced on 2026-03-03, and the new one is under the stairs.
  Source: [2026-03-04](memory/2026-03-04-errands.md) (2026-03-04)
  > ${METER}

## Allotment
`);
    expect(brain.read("memory/topics/allotment.md")).toContain(
      `north end.\n- ${POTATOES}\n  Source: [2026-03-02](../2026-03-02.md)`,
    );
    expect(brain.read("memory/topics/travel.md")).toMatch(/^# Travel\n\n- I always want/);
    expect(brain.read("memory/2026-03-02.md")).toBe(logs);
  });
});

test("self-ingestion: the built-in dreaming reaches no model and no proposal", async () => {
  const brain = exampleBrain("openclaw");
  const model = answering();
  await brain.engine.run({ model });
  const sent = model.requests.map(({ prompt }) => prompt).join();
  expect(sent).toContain("south beds");
  expect(sent).not.toMatch(/growing rice|sea of tomatoes|memory of boats/);

  const offline = exampleBrain("openclaw");
  await offline.engine.run();
  expect(
    (await offline.engine.queue()).map(({ files, evidence }) => [files, evidence.map(({ quote }) => quote)]),
  ).toEqual([[["memory/topics/allotment.md"], [POTATOES]]]);
});

test("a large MEMORY.md moves its detail to topic files, and loses no line", async () => {
  const lines = (word) =>
    Array.from(
      { length: 200 },
      (_, at) => `- ${word} fact number ${at}, which is worth keeping. <!-- trigger: ${word} -->`,
    );
  const text = [
    "# Memory",
    "",
    "## Car",
    ...lines("car"),
    "",
    "## Garden",
    "- See [the log](memory/2026-03-02.md).",
    ...lines("garden"),
    "",
  ].join("\r\n");
  const log = "## Car\n\n- Decision: sell the car before the next inspection.\n";
  const brain = makeBrain({
    "MEMORY.md": text,
    "memory/2026-03-02.md": log,
    "memory/garden.md": "# Garden\n\n- Faces south.\n",
  });
  const { phases } = await brain.engine.run();
  expect(phases.find(({ name }) => name === "prune").remarks.join()).toMatch(/Warning: MEMORY.md has \d+ characters/);
  await inEveryRotation(brain);
  await acceptAll(brain);
  expect(brain.read("MEMORY.md")).toContain("## Garden\r\nSee [Garden](memory/garden.md).\r\n");
  expect(brain.read("MEMORY.md").length).toBeLessThan(1000);
  expect(brain.read("memory/car.md")).toContain(lines("car").join("\r\n"));
  expect(brain.read("memory/garden.md")).toContain(
    ["- Faces south.", "", "- See [the log](2026-03-02.md).", ...lines("garden")].join("\n"),
  );
  expect((await brain.engine.run()).proposed).toBe(0);
});

test("a claim taken word for word reads as the fact, and is not filed twice", async () => {
  const brain = exampleBrain("openclaw");
  await brain.engine.run();
  await acceptAll(brain);
  expect(brain.read("memory/topics/allotment.md")).toContain(
    "grow potatoes only in the south beds, because the north end floods. — Source: ",
  );
  expect((await brain.engine.run()).proposed).toBe(0);
});
