// Notes from a script or an agent: judged at once where there is a model, and one proposal for a subject.

import { describe, expect, test } from "vitest";
import { openAgentEngine } from "../../src/engine";
import { qaReply } from "../support/answers";
import { makeBrain, note } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { claim, reader, sourcesIn } from "./reader";

const DAY = "daily/2026-03-02.md";
const TRIED = "I tried to free the seat post with oil, but it stayed stuck.";
const CHAIN = "The chain is worn out after 3000 km.";
const BRAKE = "The rear brake needs new pads.";
const FILES = { [DAY]: `${TRIED}\n\n${CHAIN}\n\n${BRAKE}\n` };
const FALSE = { source: DAY, quote: TRIED, text: "The author freed the seat post with oil." };
const FAIR = { source: DAY, quote: CHAIN, text: "After 3000 km the chain is worn out." };
const VERBATIM = { source: DAY, quote: BRAKE, text: BRAKE };

const input = (...claims) => ({ title: "Bicycle", consumer: "Servicing it", claims });
const judge = (repair?) =>
  scriptedModel((request) =>
    qaReply(request, (lines) => (lines.startsWith(FALSE.text) ? { fault: "unsupported", repair } : undefined)),
  );
const checks = ({ claims }) => claims.map(({ text, check }) => [text, check]);

describe("with a model", () => {
  test("a false claim is left out by itself, and the next cycle pays nothing for the rest", async () => {
    const { engine } = makeBrain(FILES);
    const item = await engine.propose(input(FALSE, FAIR), judge());
    expect(checks(item)).toEqual([[FAIR.text, "judged"]]);
    expect(item.leftOut).toMatchObject([{ text: FALSE.text }]);
    expect(await engine.cycles()).toEqual([]);
    const model = judge();
    await engine.run({ only: ["self-check"], model });
    expect(model.requests).toEqual([]);
    expect(await engine.queue()).toMatchObject([{ id: item.id, qa: { passed: true } }]);
  });

  test("a repair is judged too", async () => {
    const repair = "The author tried oil on the seat post, but it stayed stuck.";
    expect(checks(await makeBrain(FILES).engine.propose(input(FALSE), judge(repair)))).toEqual([[repair, "judged"]]);
  });

  test("a note of which nothing holds is refused", async () => {
    const { engine } = makeBrain(FILES);
    await expect(engine.propose(input(FALSE), judge())).rejects.toThrow("QA failed it");
    expect(await engine.queue()).toEqual([]);
  });

  test.each([
    ["the source's own words", FILES, {}, VERBATIM, "verbatim"],
    ["a private note", { [DAY]: note({ private: true }, FILES[DAY]) }, {}, FAIR, "unchecked"],
    ["a brain with QA off", FILES, { qa: false }, FAIR, "unchecked"],
    ["more than the token cap", FILES, { tokenCap: 10 }, FAIR, "unchecked"],
  ])("nothing is sent of %s", async (_, files, settings, stated, check) => {
    const model = judge();
    const item = await makeBrain(files, { settings }).engine.propose(input(stated), model);
    expect([model.requests, checks(item)]).toEqual([[], [[stated.text, check]]]);
  });

  test("that fails, the claims wait unchecked", async () => {
    const model = scriptedModel(() => ({ status: 401, message: "The key is wrong." }));
    const item = await makeBrain(FILES).engine.propose(input(FAIR), model);
    expect(checks(item)).toEqual([[FAIR.text, "unchecked"]]);
    expect(item.notJudged).toContain("The key is wrong.");
  });

  test("an agent's claims are judged in the same way", async () => {
    const agent = openAgentEngine({ root: makeBrain(FILES).root }, judge());
    const queued = await agent.proposeNote(input(FALSE, FAIR));
    expect(queued).toMatchObject({ checks: ["judged"], leftOut: [{ text: FALSE.text }] });
  });
});

describe("one subject is one proposal", () => {
  test("whether a script or an agent adds to it, and however often", async () => {
    const { engine, root } = makeBrain(FILES);
    const first = await engine.propose(input(FAIR), judge());
    const second = await openAgentEngine({ root }).proposeNote(input(VERBATIM));
    expect(second.id).not.toBe(first.id);
    expect((await engine.propose(input(FAIR))).id).toBe(second.id);
    expect((await engine.queue()).map(checks)).toEqual([
      [
        [FAIR.text, "judged"],
        [BRAKE, "verbatim"],
      ],
    ]);
  });

  test("and a source that a cycle read for it is not read again", async () => {
    const { engine } = makeBrain(FILES);
    const model = reader((request) => sourcesIn(request).map(({ id }) => claim(id, BRAKE, { topic: "Bicycle" })));
    await engine.run({ only: ["consolidate"], model });
    await engine.propose(input(FAIR));
    await engine.run({ only: ["consolidate"], model });
    expect(model.requests).toHaveLength(1);
    expect((await engine.queue()).map(({ claims }) => claims.length)).toEqual([2]);
  });
});
