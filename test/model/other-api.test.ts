// A server that speaks only one of the two APIs.
import { expect, it, onTestFinished } from "vitest";
import { daily, makeBrain } from "../support/brain";
import { cli } from "../support/cli";
import { startLoopback } from "../support/loopback";

async function run(flags: string[], variable: string, pages: object, credentials = "") {
  const server = await startLoopback(() => ({ status: 404, message: "No such model" }), pages);
  onTestFinished(server.close);
  const brain = makeBrain(daily("2026-03-02", "The hive on the slope swarms two weeks before the others."));
  const env = { [variable]: server.url.replace("//", `//${credentials}`) };
  const { stdout, stderr } = await cli(brain.root, ["run", "--model", "small", ...flags], { env });
  return { said: stdout + stderr, state: JSON.stringify(brain.snapshot({ state: true })) };
}

it("names the provider that fits, and does not say that the model is unknown", async () => {
  const { said } = await run([], "ANTHROPIC_BASE_URL", { "/v1/messages": null });
  expect(said).toMatch(/speaks OpenAI's API.*OPENAI_BASE_URL.*--provider openai/);
  expect(said).not.toContain("does not know");
  const reverse = await run(["--provider", "openai"], "OPENAI_BASE_URL", { "/v1/chat/completions": null });
  expect(reverse.said).toMatch(/speaks Anthropic's API.*--provider anthropic/);
});

it("still says so where the API is there and the model is not", async () => {
  expect((await run([], "ANTHROPIC_BASE_URL", {})).said).toContain("does not know small");
});

it.each(["ada:plumtree@", "plumtree@", "ada:plum/tree@", "ada:plum#tree@"])(
  "never shows %s from an address",
  async (part) => {
    const { said, state } = await run([], "ANTHROPIC_BASE_URL", {}, part);
    expect(said).toContain("no user name or password");
    expect(said + state).not.toContain("plum");
  },
);
