import { expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { daily, makeBrain } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

// The API refuses a request that holds half of a surrogate pair.
test.each(["", "x"])("no cut leaves half an emoji in a request or a tool's result (%j)", async (shift) => {
  const brain = makeBrain({
    ...daily("2026-03-02", "The kiln needs nine hours to cool."),
    "long.md": shift + "🔥".repeat(7000),
    "sleep-cycle/AGENTS.md": shift + "🔥".repeat(3000),
  });
  const model = scriptedModel((request) =>
    request.toolResults.length === 0
      ? { toolCalls: [{ name: "read", input: { path: "long.md" } }] }
      : { answer: emptyAnswer(request) },
  );
  await brain.engine.run({ model, only: ["consolidate"] });
  const { prompt, toolResults } = model.requests[1];
  expect([prompt, ...toolResults].map((text) => text.includes("🔥") && text.isWellFormed())).toEqual([true, true]);
});
