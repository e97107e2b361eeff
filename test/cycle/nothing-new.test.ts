import { expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { exampleBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

test.each(["brain", "claude-memory", "ijfw", "openclaw"])(
  "a cycle with nothing new calls no model: %s",
  async (name) => {
    const brain = exampleBrain(name);
    const model = scriptedModel((request) => ({ answer: emptyAnswer(request) }));
    await brain.engine.run({ model });
    expect(model.requests.splice(0).length).toBeGreaterThan(0);
    const { phases } = await brain.engine.run({ model });
    expect(phases.filter(({ status }) => status === "failed")).toEqual([]);
    expect(model.requests).toEqual([]);
  },
);
