// Invariant 11: whatever leaves the engine comes through the shared view.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { daily, makeBrain } from "../support/brain";
import { committedBrain } from "../unattended/support";

const SRC = join(import.meta.dirname, "../../src");
const HIDDEN = "Decision: The quince orchard goes to the youngest cousin.";
const OPEN = "Decision: The pear trees are pruned in the last week of winter.";
const DAYS = {
  ...daily("2026-10-02", `## Quince\n\n${HIDDEN}`, { private: true }),
  ...daily("2026-11-03", `## Pears\n\n${OPEN}`),
};

test("a prompt does not compile unless its words came through the view", () => {
  const asking = (prompt) => `judge.ask({ purpose: "", system: "", schema, prompt: ${prompt} });`;
  const lines = [
    `import type { Note } from "./brain/notes/note";`,
    `import type { SharedView } from "./brain/shared-view";`,
    `import type { SharedJudge } from "./phases/shared/phase";`,
    `import { element, shown } from "./phases/shared/prompt";`,
    "declare const judge: SharedJudge, shared: SharedView, note: Note, schema: never;",
    `if (shared.has(note)) ${asking(`element("note", {}, shown(note, note.text))`)}`,
    asking("note.text"),
    asking(`element("note", {}, note.text)`),
    asking("shown(note, note.text)"),
    `if (shared.has(note)) ${asking(`shown(note, "") + note.text`)}`,
  ];
  const file = join(SRC, "careless-phase.ts").replaceAll("\\", "/");
  const { config } = ts.readConfigFile(join(SRC, "../tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, join(SRC, ".."));
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === file ? lines.join("\n") : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(errors.map(({ file, start }) => file.getLineAndCharacterOfPosition(start).line)).toEqual([6, 7, 8, 9]);
});

test("only the view and the pieces of a prompt may call something shared", () => {
  const casting = readdirSync(SRC, { recursive: true })
    .map((path) => String(path).replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts"))
    .filter((path) => /\b(as|is) (Shared<|PromptText\b)/.test(readFileSync(join(SRC, path), "utf8")));
  expect(casting.sort()).toEqual(["brain/shared-view.ts", "phases/shared/prompt.ts"]);
});

/** Proposes a note from each day. A cycle makes nothing of a private episode, but a script may. */
async function proposeBoth(brain) {
  const [hidden, open] = Object.keys(DAYS);
  const propose = (title, source, quote) =>
    brain.engine.propose({ title, consumer: "the garden", claims: [{ text: quote, source, quote }] });
  return [await propose("Quince orchard", hidden, HIDDEN), await propose("Pear trees", open, OPEN)];
}

test("a proposal that quotes a private note stays off a pull request's branch, and in the queue", async () => {
  const brain = committedBrain(DAYS);
  const [hidden, open] = await proposeBoth(brain);
  const { branch, commits, left, body } = await brain.engine.pullRequest({ push: false });
  expect(commits.map(({ id }) => id)).toEqual([open.id]);
  expect(left).toMatchObject([{ id: hidden.id, reason: expect.stringContaining("private") }]);
  expect(body + brain.git(["log", "-p", `main..${branch}`])).not.toMatch(/quince/i);
  expect((await brain.engine.queue()).map(({ id }) => id)).toContain(hidden.id);
});

test("a commit's message gives no title of a private proposal, whether it is accepted, undone or rejected", async () => {
  const brain = committedBrain(DAYS, { automation: { commit: true } });
  const ids = (await proposeBoth(brain)).map(({ id }) => id);
  await brain.engine.accept(ids);
  await brain.engine.undo("all");
  await brain.engine.reject(ids);
  const messages = brain.git(["log", "-3", "--format=%B"]);
  expect(messages).not.toMatch(/quince/i);
  expect(messages.match(/Pear trees/g)).toHaveLength(3);
  expect(messages.match(new RegExp(ids[0], "g"))).toHaveLength(3);
});

test("neither a script nor the editor may quote a hidden comment", async () => {
  const quote = "The well runs dry in every second summer.";
  const day = daily("2026-11-03", `Watered the beds.\n\n%% ${quote} %%`);
  const [source] = Object.keys(day);
  const { engine } = makeBrain(day);
  const claims = [{ text: quote, source, quote }];
  await expect(engine.propose({ title: "Well", consumer: "the garden", claims })).rejects.toThrow("not in the source");
  await expect(engine.promote({ source, quote }, "Well")).rejects.toThrow("not in the source");
});
