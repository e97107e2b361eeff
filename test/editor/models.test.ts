import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { afterAll, beforeEach, expect, inject, test } from "vitest";
import { root } from "../../scripts/project.mjs";
import { emptyAnswer } from "../support/answers";
import { type LoopbackRequest, type Reply, startLoopback } from "../support/loopback";
import { cli, scratchFolder, useEditor } from "./support/editor";
import { readFiles, writeFiles } from "./support/files";

const KEY = "test-key-typed-into-the-editor";
const SERVER_KEY = "test-key-of-the-house";
const SOURCE = "daily/20200302-daily.md";
const QUOTE = "The north bed floods whenever the stream rises above the second step.";
const CLAIM = "The north bed floods when the stream is above the second step.";
const FILES = {
  ".sleep-cycle/config.json": '{ "layout": "academicops" }\n',
  "projects/garden.md": "---\nid: garden\ntitle: Garden\ntype: project\nstatus: active\n---\n",
  [SOURCE]: `---\ntitle: 2 March\ntype: daily\n---\n\nWalked the [[garden]] after the storm. ${QUOTE}\n`,
};

function answer(request: LoopbackRequest): unknown {
  const empty = emptyAnswer(request);
  if (!empty.claims || !request.prompt.includes(`<source id="${SOURCE}"`)) return empty;
  return {
    claims: [{ source: SOURCE, quote: QUOTE, text: CLAIM, topic: "Flooding", consumer: "Garden", inferred: false }],
  };
}

let script: (request: LoopbackRequest) => Reply;
const loopback = await startLoopback((request) => script(request));
const listing = (...ids: string[]) => ({ "/v1/models": { data: ids.map((id) => ({ id })) } });
/** Speaks only OpenAI's API, on a port that is looked at. */
const local = await startLoopback((request) => script(request), {
  ...listing("small-local", "large-local"),
  "/v1/messages": null,
});
/** Speaks only Anthropic's API, and only with its key. */
const guarded = await startLoopback(
  (request) => script(request),
  { ...listing("house-model"), "/v1/chat/completions": null },
  SERVER_KEY,
);
afterAll(() => Promise.all([loopback, local, guarded].map((each) => each.close())));
beforeEach(() => {
  script = (request) => ({ answer: answer(request) });
  loopback.requests.length = 0;
});

const open = useEditor(async () => {
  const packagePath = join(inject("scratch"), "test-model.vsix");
  const cwd = join(root, "test/editor/model-extension");
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  // Connect a Model only looks for the program, so an empty file will do.
  const programs = writeFiles(scratchFolder(), { claude: "" });
  // The editor takes its PATH from a login shell, which may set it anew.
  const home = writeFiles(scratchFolder(), { ".profile": `export PATH="${programs}:$PATH"\n` });
  chmodSync(join(programs, "claude"), 0o755);
  return {
    extensions: [packagePath],
    settings: { "sleepCycle.openNext": false },
    machineSettings: {
      "sleepCycle.model.anthropicUrl": loopback.url,
      "sleepCycle.model.localPorts": [local, loopback].map(({ url }) => Number(new URL(url).port)),
    },
    env: {
      HOME: home,
      PATH: programs + delimiter + process.env.PATH,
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

const machineSettings = () => JSON.parse(readFileSync(open.machineSettings(), "utf8"));

/** Edits the settings' file, as a person may, and reloads the window. */
async function setMachineSetting(name: string, value: string): Promise<void> {
  writeFileSync(open.machineSettings(), JSON.stringify({ ...machineSettings(), [`sleepCycle.model.${name}`]: value }));
  await workbench.reload();
}

function picture(name: string): Promise<unknown> {
  return workbench.page.screenshot({ path: join(root, ".vscode-test/pictures", `connect-${name}.png`) });
}

function agreeToSend(): Promise<void> {
  return workbench.dialog.getByRole("button", { name: "Send", exact: true }).click();
}

async function acceptTheNote(): Promise<void> {
  const { title, files } = cli(brain, "queue").find(({ kind }) => kind === "note");
  await workbench.openProposal(title);
  await expect.poll(() => workbench.editorText()).toContain(CLAIM);
  await workbench.clickInTitleBar("Accept");
  await expect.poll(() => readFiles(brain)[SOURCE]).toMatch(/^consolidated: \d{4}-\d\d-\d\d$/m);
  await expect.poll(() => readFiles(brain)[files[0]]).toContain(QUOTE);
}

test("nothing is sent before the person chooses, whatever the environment and the brain say", async () => {
  const model = { provider: "local", localUrl: loopback.url, localModel: "planted" };
  const settings = Object.fromEntries(Object.entries(model).map(([key, value]) => [`sleepCycle.model.${key}`, value]));
  await openBrain({ ".vscode/settings.json": JSON.stringify(settings) });
  expect(await workbench.runCycle()).toContain("No model is connected");
  expect(loopback.requests).toEqual([]);
  await connect("With your API key");
  await workbench.answer("Anthropic API key", KEY);
  await workbench.notification(`send the notes that they read to ${new URL(loopback.url).host}`);
  expect(loopback.requests.map(({ prompt }) => prompt)).toEqual(['Answer with {"ready": true}.']);
});

test("before text first leaves, it says where and how much, and shows the redacted text on request", async () => {
  writeFiles(brain, { [SOURCE]: `${FILES[SOURCE]}\nThe pump's password = "k9Xw2LqP7zR4tV8m"\n` });
  await workbench.command("Run Sleep Cycle");
  await expect
    .poll(() => workbench.dialog.innerText())
    .toMatch(/to .*127\.0\.0\.1.*\d requests?, about [\d,]+ tokens/s);
  await workbench.dialog.getByRole("button", { name: "Show Exact Text" }).click();
  await workbench.sheet.locator(".verbatim", { hasText: 'password = "[REDACTED]' }).first().waitFor();
  await workbench.sheet.getByRole("button", { name: "Cancel" }).click();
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

test("a failure is told once, cause first, with its remedy and with no link come alive", async () => {
  script = () => ({ status: 401, message: "Bad key: [mend it](command:sleepCycle.undo)" });
  const said = await workbench.runCycle();
  await picture("failed-cycle");
  expect(said).toMatch(/^127.0.0.1:\d+ rejected the API key .*\[mend it\].* \d phases failed\.$/);
  expect(said.split("rejected")).toHaveLength(2);
  await (await workbench.notice("mend it")).getByRole("button", { name: "Connect a Model" }).waitFor();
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

test("a changed address is not given the stored key, and the refusal offers Connect a Model", async () => {
  await setMachineSetting("anthropicUrl", guarded.url);
  await workbench.clearNotifications();
  await workbench.command("Run Sleep Cycle");
  const notice = await workbench.notice("No Anthropic key is stored");
  await notice.getByRole("button", { name: "Connect a Model" }).click();
  await workbench.choice("None").waitFor();
  await workbench.page.keyboard.press("Escape");
  expect(guarded.keys).toEqual([]);
  await setMachineSetting("anthropicUrl", loopback.url);
  expect(await workbench.runCycle()).not.toMatch(/failed|No model/);
});

test("it offers what it finds, lists a server's models, tells its API, and tries it with no text of the brain", async () => {
  await workbench.clearNotifications();
  await workbench.command("Sleep Cycle: Connect a Model");
  await workbench.choice("None").waitFor();
  const rows = await workbench.input.locator(".monaco-list-row").allInnerTexts();
  await picture("found");
  const found = rows
    .slice(
      0,
      rows.findIndex((row) => row.includes("Anthropic")),
    )
    .join("\n");
  expect(found).toMatch(/Claude Code.*editor's models.*small-local, large-local/s);
  expect(rows.filter((row) => /The server at|A server/.test(row))).toHaveLength(2);
  await workbench.choice(`The server at ${new URL(local.url).host}`).click();
  await workbench.input.getByPlaceholder("Which of the server's models").waitFor();
  await picture("models");
  await workbench.choice("small-local").click();
  await workbench.notification("Connected. Cycles will send the notes that they read to small-local at 127.0.0.1");
  expect(local.requests).toHaveLength(1);
  expect(JSON.stringify(local.requests)).not.toMatch(/garden|flood/i);

  writeFiles(brain, { "daily/20200303-daily.md": FILES[SOURCE].replace(QUOTE, "The south bed stayed dry all week.") });
  await workbench.row(workbench.queue, "Pending candidates");
  expect(await workbench.runCycle(agreeToSend)).not.toMatch(/failed/);
  expect(local.requests.map(({ body }) => body.model)).toEqual(local.requests.map(() => "small-local"));
  expect(local.requests.map(({ prompt }) => prompt).join()).toContain("south bed");
  expect(local.keys).toEqual([]);
});

test("a password in an address is refused, and one in the settings is never shown", async () => {
  await setMachineSetting("openaiUrl", local.url.replace("//", "//ada:hunter-two@"));
  writeFiles(brain, { "daily/20200304-daily.md": FILES[SOURCE].replace(QUOTE, "The west bed needs a drain.") });
  await workbench.command("Run Sleep Cycle");
  await workbench.notification("no user name or password");
  await connect("By its address");
  await workbench.input.getByText("base URL").waitFor();
  expect(await workbench.input.locator(".quick-input-box input").inputValue()).toBe("");
  expect(await workbench.page.content()).not.toContain("hunter-two");
  await workbench.answer("base URL", guarded.url.replace("//", "//ada:another-one@"));
  await workbench.input.getByText("hold no user name or password").waitFor();
  await workbench.page.keyboard.press("Escape");
});

test("a failed trial says why and saves nothing, and a server of the Messages API gets its own key", async () => {
  const before = machineSettings();
  await workbench.clearNotifications();
  await connect("By its address");
  await workbench.answer("base URL", guarded.url);
  await workbench.answer("The API key for", "not-its-key");
  await workbench.answer("model's name", "house-model");
  expect(await workbench.notification("Nothing was saved")).toMatch(/^127.0.0.1:\d+ rejected the API key/);
  await picture("failed-trial");
  expect(machineSettings()).toEqual(before);

  await (await workbench.notice("Nothing was saved")).getByRole("button", { name: "Connect a Model" }).click();
  await workbench.choice("By its address").click();
  await workbench.answer("base URL", `${guarded.url}/v1`);
  expect(await workbench.input.getByText("The API key for").innerText()).not.toContain("stored one");
  await workbench.answer("The API key for", SERVER_KEY);
  await workbench.choice("house-model").click();
  await workbench.notification("Connected");
  expect(machineSettings()).toMatchObject({
    "sleepCycle.model.provider": "local",
    "sleepCycle.model.localModel": "house-model",
  });
  expect(await workbench.runCycle(agreeToSend)).not.toMatch(/failed/);
  expect(guarded.requests.map(({ prompt }) => prompt).join()).toContain("west bed");
  expect(new Set(guarded.keys)).toEqual(new Set(["not-its-key", SERVER_KEY]));
});

test("the settings alone still name a server, which gets no key of another, and is told apart by its API", async () => {
  await setMachineSetting("localUrl", local.url);
  writeFiles(brain, { "daily/20200305-daily.md": FILES[SOURCE].replace(QUOTE, "The east bed is all clay.") });
  expect(await workbench.runCycle(agreeToSend)).toMatch(/^127.0.0.1:\d+ speaks OpenAI's API/);
  expect(local.keys).toEqual([]);
});

test("one of the editor's own models searches, is never forced to call a tool, and its note is accepted", async () => {
  script = (request) => {
    const { tools, required } = request.body;
    if (required) return { status: 400, message: "Forced tool use is not supported." };
    if (tools && request.toolResults.length === 0)
      return { toolCalls: [{ name: "search", input: { query: "garden" } }] };
    return { text: `Here it is:\n\`\`\`json\n${JSON.stringify(answer(request))}\n\`\`\`` };
  };
  await openBrain();
  const consent = workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Allow" });
  await workbench.page.addLocatorHandler(consent, () => consent.click());
  await connect("One of the editor's models");
  await workbench.choice("Scripted Model").click();
  await workbench.notification("send the notes that they read to Scripted Model");
  expect(await workbench.runCycle(agreeToSend)).not.toMatch(/failed|No model/);
  expect(loopback.requests.flatMap(({ toolResults }) => toolResults).join()).toContain("projects/garden.md");
  await workbench.clearNotifications();
  await acceptTheNote();
});
