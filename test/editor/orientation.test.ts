// What a new user sees before and between reviews: which brain this is, what to do next, and why.
import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { localDay } from "../../src/base";
import { openEngine } from "../../src/engine";
import { emptyAnswer } from "../support/answers";
import { startLoopback } from "../support/loopback";
import { scratchFolder, useEditor } from "./support/editor";
import { writeFiles } from "./support/files";

const OLD = "The well pump trips its fuse whenever the filter is clogged.";
const WANTED = Array.from({ length: 40 }, (_, number) => `[[Plant ${number}]]`).join(" ");
const NOTES = {
  ".obsidian/app.json": "{}",
  "2020-05-01.md": `${OLD}\n`,
  [`${localDay(new Date())}.md`]: "Learned: tomatoes split when they are watered unevenly.\n",
  "Plants.md": `# Plants\n\n${WANTED}\n\nSee [the plan](plan.md) and [[Shed]].\n`,
  "Shed.md": "---\ntags: [tools]\naliases: [Hut]\nsize: [large\nroof: tin\n---\n\nThe shed leans.\n",
};

let project: string;
const model = await startLoopback((request) => ({ answer: emptyAnswer(request) }));
const open = useEditor(async () => {
  const files = { "go.mod": "module well\n", "main.go": "package main\n", "AGENTS.md": "# Well\n\n- Be brief.\n" };
  project = realpathSync(writeFiles(join(scratchFolder(), "village-well-controller"), files));
  const session = (id: string) => {
    const message = { role: "user", content: `Mend the ${id} valve. Always run go vet before you commit.` };
    const record = { type: "user", uuid: id, sessionId: id, cwd: project, timestamp: "2020-05-01T12:00:00Z", message };
    return [`projects/${project.replace(/[^a-zA-Z0-9]/g, "-")}/${id}.jsonl`, `${JSON.stringify(record)}\n`];
  };
  const claude = writeFiles(scratchFolder(), Object.fromEntries(["red", "blue", "green"].map(session)));
  return { env: { CLAUDE_CONFIG_DIR: claude, XDG_CONFIG_HOME: scratchFolder() } };
});
afterAll(() => model.close());

let workbench: Awaited<ReturnType<typeof open>>;
let brain: string;

const row = (text: string | RegExp) => workbench.row(workbench.queue, text);
const click = async (text: string) => (await row(text)).click({ position: { x: 80, y: 10 } });

async function configure(settings: Record<string, unknown>): Promise<void> {
  const before = JSON.parse(readFileSync(open.machineSettings(), "utf8"));
  writeFileSync(open.machineSettings(), JSON.stringify({ ...before, ...settings }));
  await workbench.reload();
}

test("a project leads from allowing its transcripts to an accepted rule, and Esc only puts the question off", async () => {
  workbench = await open(project);
  await workbench.ready();
  await workbench.status.click();
  const name = (await row(basename(project))).locator(".monaco-icon-label-container");
  expect(await name.evaluate((label) => label.scrollWidth <= label.clientWidth)).toBe(true);
  expect(await (await row(/project · no model/)).innerText()).toBe("project · no model");
  await click("Next: Allow Transcripts");
  await workbench.input.getByText(`May “${basename(project)}” (project layout) read these transcripts?`).waitFor();
  await workbench.page.keyboard.press("Escape");

  const said = await workbench.runCycle(async () => {
    await workbench.input.getByPlaceholder("With no model, nothing is sent").waitFor();
    await workbench.page.keyboard.press("Escape");
  });
  expect(said).toBe("Nothing new to propose. No transcripts are allowed, and a project's rules come from them.");
  await (await workbench.notice("Nothing new")).getByRole("button", { name: "Allow Transcripts" }).click();
  await workbench.choice("3 sessions").click();
  await workbench.input.getByRole("button", { name: "OK" }).click();
  await row(/Transcripts\s*3 allowed/);
  await click("Next: Run Sleep Cycle");
  await click("Next: Review");
  await workbench.showing("go vet");
  await workbench.clickInTitleBar("Accept");
  await expect.poll(() => readFileSync(join(project, "AGENTS.md"), "utf8")).toContain("go vet");
  await workbench.command("Open Health Dashboard");
  await workbench.dashboard.locator(".rule", { hasText: "go vet" }).waitFor();
  await workbench.dashboard.getByRole("button", { name: "Next: Review 1 item" }).click();
  await workbench.showing("Tell your agents to use recall");
});

test("the example brain is named under another folder's window, and stays closed once it is closed", async () => {
  await workbench.command("Try the Example Brain");
  await row(/Example brain\s*academicops · /);
  await workbench.status.filter({ hasText: "Example brain" }).waitFor();
  await workbench.clickOnRow("Example brain", "Close Brain");
  await workbench.queue.getByText("No brain is open").waitFor();
  await workbench.page.reload();
  await workbench.queue.getByText("No brain is open").waitFor();
  expect(await workbench.status.count()).toBe(0);
});

test("the dashboard leads with what to mend, shows no idle column or task, and opens a note at its damage", async () => {
  brain = writeFiles(scratchFolder(), NOTES);
  workbench = await open(brain);
  await workbench.ready();
  await workbench.status.click();
  await click("Dashboard");
  const { dashboard } = workbench;
  const tiles = dashboard.locator(".tile");
  await expect.poll(() => tiles.locator("h3").allInnerTexts()).toEqual(["Unreadable notes\n1", "Broken links\n1"]);
  expect(await tiles.getByRole("button", { name: "Open the First" }).count()).toBe(2);
  expect(await dashboard.locator(".figure.fault").allInnerTexts()).toEqual(["1", "1"]);
  expect(await dashboard.locator("main").innerText()).not.toMatch(/task|–/i);
  await tiles.getByRole("button", { name: "Shed" }).click();
  await workbench.page.locator('[id="status.editor.selection"]', { hasText: /Ln [45],/ }).waitFor();
  await workbench.page.locator('[id="status.problems"]').click();
  await workbench.page.locator(".markers-panel .marker-line", { hasText: /Ln [45],/ }).waitFor();
  await workbench.command("View: Toggle Panel Visibility");
});

test("Nothing new to propose says why, in the view too, with the buttons that change it", async () => {
  const engine = openEngine({ root: brain });
  await engine.run();
  await engine.reject((await engine.queue()).map(({ id }) => id));
  expect(await workbench.runCycle()).toMatch(/^Nothing new to propose\. 1 note is too recent.* No model is connected/);
  await (await workbench.notice("Nothing new")).getByRole("button", { name: "Connect a Model" }).waitFor();
  await workbench.queue.getByText("1 note is too recent").waitFor();
  await row("Next: Connect a Model");
  await click("Read Recent Notes");
  await row("Next: Review 1 item");
  await engine.accept("all");
  await row("Next: Run Sleep Cycle");
  await click("Dashboard");
  await workbench.dashboard.locator(".tile", { hasText: "Knowledge kept" }).getByText("1 passage").waitFor();
  await workbench.command("View: Close All Editors");
});

test("the schedule's row says whether it is on and why it waits, and a new daily counts beside transcripts", async () => {
  await row(/Schedule\s*off/);
  const server = { provider: "local", localUrl: model.url, localModel: "tiny" };
  const settings = Object.entries(server).map(([key, value]) => [`sleepCycle.model.${key}`, value]);
  const transcripts = { "sleepCycle.transcriptFolders": [scratchFolder()] };
  await configure({ "sleepCycle.schedule.enabled": true, ...transcripts, ...Object.fromEntries(settings) });
  await row(/Schedule\s*on, waits for 24 hours/);
  writeFiles(brain, { ".sleep-cycle/config.json": '{ "minHours": 0, "minSessions": 2 }' });
  await row(/Schedule\s*on, waits for 2 more sources/);
  writeFiles(brain, { "2020-05-02.md": "The hose has split again, close to the tap.\n" });
  await row(/Schedule\s*on, waits for 1 more source/);
  writeFiles(brain, { ".sleep-cycle/config.json": '{ "minHours": 0, "minSessions": 0 }' });
  await row(/Schedule\s*on, waits for a cycle by hand/);
});

test("consent names the brain, its layout and its model, and the preview leads with the person's text under Send", async () => {
  await row(/Model\s*tiny at 127/);
  await click("Next: Run Sleep Cycle");
  const question = `Send text from “${basename(brain)}” (obsidian layout) to tiny at 127.0.0.1`;
  await workbench.dialog.getByText(question).waitFor();
  await workbench.dialog.getByRole("button", { name: "Show Exact Text" }).click();
  const { sheet } = workbench;
  await sheet.getByRole("heading", { name: question }).waitFor();
  expect(await sheet.locator(".verbatim").first().innerText()).toMatch(/^<source /);
  expect(await sheet.locator(".verbatim").first().innerText()).toContain(OLD);
  await workbench.clearNotifications();
  await sheet.locator("section").last().scrollIntoViewIfNeeded();
  const send = sheet.getByRole("button", { name: "Send" });
  expect(await send.evaluate((button) => button.getBoundingClientRect().top)).toBeGreaterThan(0);
  expect(model.requests).toEqual([]);
  await send.click();
  await workbench.notification(/new proposal|Nothing new/);
  expect(model.requests.map(({ prompt }) => prompt).join()).toContain(OLD);
  await row(/Schedule\s*on, waits until you are idle/);
});

test("a push that fails is told as a failure, and stays at the top of the view", async () => {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: brain, stdio: "pipe" });
  git("init", "-q");
  git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-q", "--allow-empty", "-m", "Begin");
  git("remote", "add", "origin", join(brain, "no-such-remote"));
  await configure({ "sleepCycle.automation.push": true });
  expect(await workbench.runCycle()).toContain("The phase sync failed");
  await workbench.queue.getByText("The last cycle failed").waitFor();
  expect((await openEngine({ root: brain }).cycles())[0].succeeded).toBe(false);
});
