import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { afterAll, beforeEach, expect, inject, test } from "vitest";
import { root } from "../../scripts/project.mjs";
import { emptyAnswer } from "../support/answers";
import { type LoopbackRequest, type Reply, startLoopback } from "../support/loopback";
import { cli, scratchFolder, useEditor } from "./support/editor";
import { readFiles, writeFiles } from "./support/files";

const KEY = "test-key-typed-into-the-editor";
const SOURCE = "daily/20200302-daily.md";
const QUOTE = "The north bed floods whenever the stream rises above the second step.";
const CLAIM = "The north bed floods when the stream is above the second step.";
const FILES = {
  ".sleep-cycle/config.json": '{ "layout": "academicops" }\n',
  "projects/garden.md": "---\nid: garden\ntitle: Garden\ntype: project\nstatus: active\n---\n",
  [SOURCE]: `---\ntitle: 2 March\ntype: daily\n---\n\nWalked the [[garden]] after the storm. ${QUOTE}\n`,
};

function answer(request: LoopbackRequest, schema = request.body.output_config?.format.schema): unknown {
  if (!schema.properties.claims || !request.prompt.includes(`<source id="${SOURCE}"`)) {
    return emptyAnswer({ schema });
  }
  return {
    claims: [{ source: SOURCE, quote: QUOTE, text: CLAIM, topic: "Flooding", consumer: "Garden", inferred: false }],
  };
}

let script: (request: LoopbackRequest) => Reply;
const loopback = await startLoopback((request) => script(request));
afterAll(() => loopback.close());
beforeEach(() => {
  script = (request) => ({ answer: answer(request) });
  loopback.requests.length = 0;
});

const open = useEditor(async () => {
  const packagePath = join(inject("scratch"), "test-model.vsix");
  const cwd = join(root, "test/editor/model-extension");
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return {
    extensions: [packagePath],
    settings: { "sleepCycle.openNext": false },
    machineSettings: { "sleepCycle.model.anthropicUrl": loopback.url },
    env: {
      TEST_MODEL_URL: loopback.url,
      ANTHROPIC_API_KEY: "test-key-from-the-environment",
      ANTHROPIC_BASE_URL: loopback.url,
    },
  };
});

let workbench: Awaited<ReturnType<typeof open>>;
let brain: string;

async function openBrain(files = {}): Promise<void> {
  brain = writeFiles(scratchFolder(), { ...FILES, ...files });
  workbench = await open(brain);
  await workbench.ready();
}

async function connect(option: string): Promise<void> {
  await workbench.command("Sleep Cycle: Connect a Model");
  await workbench.choice(option).click();
}

function agreeToSend(): Promise<void> {
  return workbench.dialog.getByRole("button", { name: "Send", exact: true }).click();
}

async function acceptTheNote(): Promise<void> {
  const { title, files } = cli(brain, "queue").find(({ kind }) => kind === "note");
  await workbench.openProposal(title);
  await expect.poll(() => workbench.editorText()).toContain(CLAIM);
  await workbench.clickInTitleBar("Accept Proposal");
  await expect.poll(() => readFiles(brain)[SOURCE]).toMatch(/^consolidated: \d{4}-\d\d-\d\d$/m);
  await expect.poll(() => readFiles(brain)[files[0]]).toContain(QUOTE);
}

test("nothing is sent before the person chooses, whatever the environment and the brain say", async () => {
  const model = { provider: "local", localUrl: loopback.url, localModel: "planted" };
  const settings = Object.fromEntries(Object.entries(model).map(([key, value]) => [`sleepCycle.model.${key}`, value]));
  await openBrain({ ".vscode/settings.json": JSON.stringify(settings) });
  expect(await workbench.runCycle()).toContain("No model was used");
  await connect("With your API key");
  await workbench.answer("Anthropic API key", KEY);
  await workbench.notification(`send the notes that they read to ${loopback.url}`);
  expect(loopback.requests).toEqual([]);
});

test("before text first leaves, it says where and how much, and shows the redacted text on request", async () => {
  writeFiles(brain, { [SOURCE]: `${FILES[SOURCE]}\nThe pump's password = "k9Xw2LqP7zR4tV8m"\n` });
  await workbench.command("Run Sleep Cycle");
  await expect
    .poll(() => workbench.dialog.innerText())
    .toMatch(/to .*127\.0\.0\.1.*\d requests?, about [\d,]+ tokens/s);
  await workbench.dialog.getByRole("button", { name: "Show Exact Text" }).click();
  await workbench.tab.filter({ hasText: "Dry run" }).waitFor();
  await workbench.line("Request 1").click();
  await workbench.page.keyboard.press("Control+f");
  await workbench.editor.getByRole("textbox", { name: "Find" }).fill('password = "[REDACTED]');
  await workbench.line("[REDACTED]").waitFor();
  await (await workbench.notice("Send text from this brain")).getByRole("button", { name: "Cancel" }).click();
  expect(loopback.requests).toEqual([]);
  writeFiles(brain, { [SOURCE]: FILES[SOURCE] });
});

test("Cancel stops a cycle that is waiting for the model", async () => {
  script = () => ({ hang: true });
  await workbench.command("Run Sleep Cycle");
  await agreeToSend();
  await expect.poll(() => loopback.requests.length).toBeGreaterThan(0);
  const progress = await workbench.notice(/Full cycle on everything new: [a-z-]+ \(\d+ of \d+\)/);
  await progress.getByRole("button", { name: "Cancel" }).click();
  await workbench.notification("The cycle was cancelled");
});

test("a cycle whose language server is killed says so plainly", async () => {
  script = () => ({ hang: true });
  await workbench.command("Run Sleep Cycle");
  await expect.poll(() => loopback.requests.length).toBeGreaterThan(0);
  process.kill(JSON.parse(readFileSync(join(brain, ".sleep-cycle/local/cycle.lock"), "utf8")).pid, "SIGKILL");
  await workbench.notification("server stopped before it had finished");
  await workbench.clearNotifications();
});

test("a server's error is shown as text, with no link come alive", async () => {
  script = () => ({ status: 401, message: "Bad key: [mend it](command:sleepCycle.undo)" });
  expect(await workbench.runCycle()).toMatch(/failed.*\[mend it\]/);
  expect(await (await workbench.notice("mend it")).locator(".notification-list-item-message a").count()).toBe(0);
});

test("a cycle runs through the Anthropic SDK with the stored key, and its note is accepted", async () => {
  expect(await workbench.runCycle()).not.toMatch(/failed|No model/);
  expect(loopback.requests).not.toEqual([]);
  for (const { headers } of loopback.requests) {
    expect(headers["user-agent"]).toMatch(/\/JS \d/);
    expect(headers["x-api-key"] ?? headers.authorization).toContain(KEY);
  }
  await workbench.clearNotifications();
  await acceptTheNote();
});

test("a local server gets its model's name and no key", async () => {
  await connect("A local server");
  await workbench.answer("base URL", loopback.url);
  await workbench.answer("model's name", "small-local");
  await workbench.notification("send the notes");
  writeFiles(brain, { "daily/20200303-daily.md": FILES[SOURCE].replace(QUOTE, "The south bed stayed dry all week.") });
  await workbench.row(workbench.queue, "Pending candidates");
  await workbench.runCycle(agreeToSend);
  expect(loopback.requests).not.toEqual([]);
  for (const { body, headers } of loopback.requests) {
    expect(body.model).toBe("small-local");
    expect(JSON.stringify(headers)).not.toContain("test-key");
  }
});

test("one of the editor's own models searches, is made to answer, and its note is accepted", async () => {
  script = (request) => {
    const { tools, required } = request.body;
    if (required) return { toolCalls: [{ name: tools[0].name, input: answer(request, tools[0].inputSchema) }] };
    if (request.toolResults.length > 0) return { text: "I have seen enough." };
    return { toolCalls: [{ name: "search", input: { query: "garden" } }] };
  };
  await openBrain();
  await connect("One of the editor's models");
  await workbench.choice("Scripted Model").click();
  await workbench.notification("send the notes that they read to Scripted Model");
  const consent = workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Allow" });
  await workbench.page.addLocatorHandler(consent, () => consent.click());
  expect(await workbench.runCycle(agreeToSend)).not.toMatch(/failed|No model/);
  expect(loopback.requests.flatMap(({ toolResults }) => toolResults).join()).toContain("projects/garden.md");
  await workbench.clearNotifications();
  await acceptTheNote();
});
