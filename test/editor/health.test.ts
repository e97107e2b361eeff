import { join } from "node:path";
import { expect, test } from "vitest";
import { FLAT } from "./host/brain";
import { scratchFolder, useEditor } from "./support/editor";
import { readFiles, writeFiles } from "./support/files";
import { DAY, FROST, garden, HOSTILE, OTHER_DAY, SESSION, transcriptFiles } from "./support/garden";

const MARKUP = "<img src=x onerror=alert(1)> lost task";
let sessions: string;
const open = useEditor(async () => {
  sessions = writeFiles(scratchFolder(), transcriptFiles("transcripts/"));
  return { env: { AOPS_SESSIONS: sessions } };
});

let workbench: Awaited<ReturnType<typeof open>>;
let brain: ReturnType<typeof garden>;
let knowledge: string;

const press = (chord: string) => workbench.page.keyboard.press(chord);

test("transcripts are offered once, and none is read before the person agrees", async () => {
  brain = garden({ "tasks/lost.md": `---\nid: lost\ntitle: "${MARKUP}"\ntype: task\nparent: nowhere\n---\n` });
  const { id, files } = await brain.propose("Slugs", [OTHER_DAY, HOSTILE]);
  await brain.engine().accept([id]);
  knowledge = files[0];
  workbench = await open(brain.root);
  await workbench.ready();
  await workbench.command("Open Transcript…");
  await workbench.notification("There are no transcripts");

  await workbench.runCycle(async () => {
    await workbench.choice(sessions).click();
    await workbench.input.getByRole("button", { name: "OK" }).click();
  });
  await workbench.reload();
  await workbench.command("Open Transcript…");
  await workbench.choice(SESSION).click();
  await workbench.line("pond in January").waitFor();
  expect(await workbench.runCycle()).toContain("Nothing new");
  expect(JSON.stringify([readFiles(brain.root), readFiles(join(brain.root, ".sleep-cycle"))])).not.toContain(sessions);
});

test("Run Sleep Cycle… states its scope, and a dry run writes nothing", async () => {
  const state = readFiles(join(brain.root, ".sleep-cycle"));
  await workbench.command("Run Sleep Cycle…");
  await workbench.choice("Mode").click();
  await workbench.choice("The cheapest model").click();
  await workbench.choice("Period").click();
  await workbench.answer("from this day on", "2020-04-01");
  await workbench.choice("Dry Run").click();
  await workbench.choice("Nap on sources since 2020-04-01, as a dry run").click();
  await workbench.sheet.getByText("nothing was written or sent").waitFor();
  await workbench.sheet.getByRole("button", { name: "Cancel" }).click();
  expect(readFiles(join(brain.root, ".sleep-cycle"))).toEqual(state);
});

test("Catch Up asks for a token cap", async () => {
  await workbench.clearNotifications();
  await workbench.command("Catch Up…");
  await workbench.answer("this many tokens", "lots");
  await workbench.answer("Give a whole number", "20,000");
  await workbench.notification(/new proposal|Nothing new/);
  expect(await brain.engine().cycles()).toHaveLength(3);
});

test("the journal opens as a page, and History says what was read", async () => {
  await workbench.command("Open the Last Journal");
  await workbench.dashboard.getByRole("heading", { name: /Sleep cycle/i }).waitFor();
  await workbench.command("View: Close All Editors");
  await workbench.command("Show What Was Left Out");
  await workbench.row(workbench.history, "This cycle read no source");
});

test("the dashboard shows the figures, keeps markup as text, clicks through, and follows changes", async () => {
  const { dashboard } = workbench;
  await workbench.command("Open Health Dashboard");
  const { figures } = await brain.engine().health();
  await expect.poll(() => dashboard.locator(".score").innerText()).toBe(`${figures.score}%`);
  expect(await dashboard.locator(".tile, .remedy", { hasText: "Put each under an epic" }).innerText()).toMatch(
    /(Propose|Review) Repairs/,
  );
  expect(await dashboard.locator(".stage", { hasText: "Observations" }).locator(".figure").innerText()).toBe("1");
  expect(await dashboard.locator(".tree .line", { hasText: MARKUP }).innerText()).toContain("parent missing");
  expect(await dashboard.locator("main img").count()).toBe(0);
  const policy = await dashboard.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toContain("unsafe");

  const flat = dashboard.locator("details", { has: dashboard.locator(".metric", { hasText: "Flat tasks" }) });
  await flat.locator("summary").click();
  writeFiles(brain.root, { "tasks/new.md": "---\nid: new\ntitle: Brand new\ntype: task\n---\n" });
  await flat.getByRole("button", { name: "Brand new" }).click();
  await workbench.tab.filter({ hasText: "new.md" }).waitFor();
});

test("a task's lens refiles it through the queue", async () => {
  await workbench.openFile(FLAT);
  await workbench.lens("Refile").click();
  await workbench.choice("Wildlife pond").click();
  await workbench.tab.filter({ hasText: "Move “Boundary fence repair" }).waitFor();
  await workbench.row(workbench.queue, /stain the panels.*Wildlife pond/);
});

test("a missing parent is a problem, whose quick fix is a proposal", async () => {
  const before = readFiles(brain.root);
  await workbench.openFile("tasks/lost.md");
  await workbench.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await workbench.line("parent: nowhere").click();
  await press("Control+.");
  await workbench.page.locator(".action-widget").getByText("Propose moving it under").first().waitFor();
  await press("Enter");
  await workbench.tab.filter({ hasText: "lost task” under" }).waitFor();
  expect(readFiles(brain.root)).toEqual(before);
  await workbench.clickInTitleBar("Accept");
  await workbench.page.locator('[id="status.problems"][aria-label*="No Problems"]').waitFor();
  await press("Escape");
});

test("an episode's lens leads to its claim, whose hover shows the provenance as text", async () => {
  await workbench.openFile(OTHER_DAY);
  await workbench.lens("1 claim in 1 knowledge note").click();
  await workbench.choice("Slugs").click();
  await workbench.tab.filter({ hasText: knowledge.split("/").at(-1) }).waitFor();
  await workbench.line("Source:").click({ position: { x: 30, y: 8 } });
  await workbench.command("Show or Focus Hover");
  const hover = workbench.page.locator(".monaco-hover", { hasText: "The source still says this" });
  expect((await hover.innerText()).replaceAll("\u200b", "")).toContain(HOSTILE);
  expect(await hover.locator("a").allInnerTexts()).toEqual(["2 April"]);
  expect(await hover.locator("img, b, .codicon-zap").count()).toBe(0);
  await press("Escape");
});

test("a selected passage is promoted, and one note is consolidated", async () => {
  await workbench.openFile(OTHER_DAY);
  await workbench.line("last frost").click();
  await press("Home");
  await press("Shift+End");
  await workbench.command("Promote to Knowledge…");
  await workbench.input.getByPlaceholder("a new note's title").fill("Frost");
  await workbench.choice("“Frost”").click();
  await workbench.tab.filter({ hasText: "New note “Frost”" }).waitFor();
  await expect.poll(() => workbench.editorText()).toContain(FROST);

  const decision = "Decision: Net the kale before the pigeons find it.";
  writeFiles(brain.root, { [DAY]: `${readFiles(brain.root)[DAY]}\n- ${decision}\n` });
  await workbench.clearNotifications();
  await workbench.openFile(DAY);
  await workbench.lens("Consolidate This Note").click();
  await workbench.notification("1 new proposal");
  expect((await brain.engine().queue()).flatMap(({ evidence }) => evidence.map(({ quote }) => quote))).toContain(
    decision,
  );
});
