import { expect, test } from "vitest";
import { emptyAnswer, rivalsIn } from "../support/answers";
import { exampleBrain, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { acceptAll, answer, answering, claim, memory, transcriptOf } from "./support";

const LIFTED = "The print freeze has been lifted, so layout changes are fine again.";
const FROZEN = "The layout of the printed timetable is frozen until 2026-03-31.";
const questionOf = async (brain) => (await brain.engine.queue()).find(({ title }) => /^Which holds/.test(title));
const disagreeing =
  (...words) =>
  ({ prompt }) =>
    rivalsIn({ prompt }).flatMap(({ pair, text }) =>
      words.every((each) => text.includes(each)) ? [{ pair, reason: "They differ." }] : [],
    );

async function lifted() {
  const body = `${FROZEN}\n\n**Why:** The printer has the spring proofs.\n**How to apply:** Hold back layout changes.`;
  const files = {
    "MEMORY.md": "- [Freeze](print-freeze.md) — hands off\n",
    ...memory("print-freeze", body, "project"),
  };
  const brain = makeBrain(files, { transcriptFolders: [transcriptOf(LIFTED)] });
  const model = answering({
    claims: () => [claim("s1", LIFTED, "print-freeze")],
    contradictions: disagreeing("lifted", "frozen"),
  });
  await brain.engine.run({ model });
  return { brain, model };
}

test.each([true, false])("Why and How are struck with their statement (claim first: %s)", async (isClaimFirst) => {
  const { brain } = await lifted();
  if (isClaimFirst) await acceptAll(brain);
  await answer(brain, /Which holds/, /Keep.*lifted/);
  await acceptAll(brain);
  expect(brain.read("print-freeze.md")).toMatch(
    /~~The layout.*\n\n\*\*Why:\*\* ~~The printer has the spring proofs.~~\n\*\*How to apply:\*\* ~~Hold back layout changes.~~\n\nThe print freeze has been lifted/,
  );
});

test("a side remark takes no Why with it", async () => {
  const body = `Print on A3 paper.\n\n${FROZEN}\n\n**Why:** It is read from afar.`;
  const brain = makeBrain({ "MEMORY.md": "- [Print](print.md) — timetable layout frozen\n", ...memory("print", body) });
  await brain.engine.run();
  const [{ choices }] = await brain.engine.queue();
  expect(choices[1].reason).toBe("It stays in the file. Check its description, which this leaves unchanged.");
  await answer(brain, /still hold/, /no longer/);
  expect(brain.read("print.md")).toMatch(/~~The layout.*\n\n\*\*Why:\*\* It is read from afar.\n$/);
});

test("an undated memory is shown as such, second, and the reason names the summaries to check", async () => {
  const { brain, model } = await lifted();
  const { choices, evidence } = await questionOf(brain);
  expect(evidence.map(({ date }) => date)).toEqual([expect.any(String), undefined]);
  expect(choices[1].title).toBe(`Keep “${FROZEN}” (undated)`);
  expect(choices[0].reason).toMatch(/Check its description and index hook/);
  expect(model.requests.find(({ prompt }) => prompt.includes("<statement")).prompt).toMatch(/\(undated.*\) The layout/);
});

test("in IJFW, a journal line that wins gets a live entry", async () => {
  const brain = exampleBrain("ijfw");
  const model = answering({ contradictions: disagreeing("object store", "Photos: on") });
  await brain.engine.run({ model });
  const { choices } = await questionOf(brain);
  expect(choices[1].title).toContain("Photos: on the local disk — Store recipe photos on the local disk.");
  await answer(brain, /Which holds/, /^Keep.*object store/);
  await acceptAll(brain);
  expect(brain.read(".ijfw/memory/knowledge.md")).toMatch(
    /type: decision\nsummary: Store recipe photos in the object store.*\nstored: .*\ntags: \[photos\]\n---\nStore recipe photos in the object store.*\nSource: project-journal \(2026-12-14\)/,
  );
  expect((await brain.engine.run({ model })).proposals).toEqual([]);
});

const RULE = "Never push straight to main, because main deploys to the harbour office screen.";
const INSTEAD = "Open a pull request instead.";
const ASIDE = "Give the heights in metres.";

test.each([
  ["pending", INSTEAD, 0],
  ["pending", `${RULE} ${INSTEAD}`, 0],
  ["written", `${RULE} ${INSTEAD}`, 0],
  ["pending", ASIDE, 1],
  ["written", ASIDE, 1],
])("with a mined rule %s, a dream that quotes “%s” proposes %i", async (state, quote, count) => {
  const transcript = transcriptOf("Add the heights.", `No, that's wrong. ${RULE} ${INSTEAD} ${ASIDE}`);
  const brain = makeBrain({ "MEMORY.md": "# Memory\n" }, { transcriptFolders: [transcript] });
  const claims = [
    claim("s1", RULE, "No pushes to main", { kind: "feedback" }),
    claim("s1", INSTEAD, "No pushes to main", { kind: "feedback", part: "how" }),
  ];
  const rule = quote === ASIDE ? ASIDE : INSTEAD;
  const lesson = { source: "c1", quote, title: "A rule", rule, why: "It was asked for.", how: "Do so.", known: "" };
  const model = scriptedModel((request) => {
    const empty = emptyAnswer(request);
    return { answer: { ...empty, ...(empty.claims && { claims }), ...(empty.lessons && { lessons: [lesson] }) } };
  });
  expect((await brain.engine.run({ model, only: ["mine"] })).proposed).toBe(1);
  if (state === "written") await acceptAll(brain);
  const report = await brain.engine.run({ model, only: ["dream"] });
  expect(report.proposed).toBe(count);
  expect(JSON.stringify(report).includes("its correction has a rule already")).toBe(count === 0);
});
