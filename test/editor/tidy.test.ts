import { expect, test } from "vitest";
import { openEngine } from "../../src/engine";
import { aged } from "../tidy/support";
import { enqueue } from "../unattended/support";
import { scratchFolder, useEditor } from "./support/editor";
import { readFiles, writeFiles } from "./support/files";
import { DAY, FROST, fact, garden, OTHER_DAY } from "./support/garden";

const open = useEditor();
let workbench: Awaited<ReturnType<typeof open>>;
let root: string;

test("parts are dropped from a group and put back on their rows, the diff keeps its place, and the rest is accepted", async () => {
  const files = {
    "beds.md": "Six of them.\n",
    "hoe.md": "# Hoe\n",
    "rake.md": "# Rake\n",
    "sieve.md": "",
    "twine.md": "",
  };
  ({ root } = aged({ root: writeFiles(scratchFolder(), { ...files, ".obsidian/app.json": "{}" }) }));
  await openEngine({ root }).run({ only: ["tidy"] });
  workbench = await open(root);
  await workbench.ready();
  await workbench.status.click();
  const showing = (count: number) => workbench.tab.filter({ hasText: `Remove ${count} empty notes` }).waitFor();
  const row = await workbench.row(workbench.queue, "Remove 4 empty notes");
  await row.click({ position: { x: 80, y: 10 } });
  await showing(4);
  await workbench.unfold("Remove 4 empty notes");

  await workbench.clickOnRow("hoe.md has only", "Drop from Group");
  await showing(3);
  await workbench.clickOnRow("sieve.md is empty", "Drop from Group");
  await showing(2);
  await expect.poll(() => workbench.filesInSight()).toEqual(["twine.md", "rake.md"]);
  await workbench.clickOnRow("sieve.md is empty", "Put Back in Group");
  await showing(3);
  await workbench.clickInTitleBar("Drop from Group…");
  await workbench.choice("rake.md has only").click();
  await showing(2);
  await expect.poll(() => workbench.filesInSight()).toHaveLength(2);
  await workbench.page.keyboard.press("Control+Enter");
  await expect
    .poll(() =>
      Object.keys(readFiles(root))
        .filter((path) => /^\w+\.md$/.test(path))
        .sort(),
    )
    .toEqual(["beds.md", "hoe.md", "rake.md"]);
});

test("a long group goes on at the part after a dropped one, and a moved file is not shown as removed", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `tray ${at + 10}.md`);
  writeFiles(root, Object.fromEntries(names.map((name) => [name, `---\ntitle: ${name}: sown\n---\n\nIn ${name}.\n`])));
  await openEngine({ root }).run({ only: ["tidy"] });
  await workbench.openProposal("Mend the frontmatter of 20 notes");
  await workbench.lens("Drop from Group").first().waitFor();
  await workbench.card.locator("p", { hasText: names[9] }).getByRole("button").click();
  await workbench.showing("Mend the frontmatter of 19 notes");
  await expect.poll(async () => (await workbench.filesInSight())[0]).toBe(names[10]);

  const operations = [{ op: "move", path: "beds.md", to: "old/beds.md" }];
  const write = (path: string, text: string) => writeFiles(root, { [path]: text });
  enqueue({ write }, "archive-0000000001", { title: "Put the beds away", operations });
  await workbench.openProposal("Put the beds away");
  await expect.poll(() => workbench.filesInSight()).toEqual(["beds.md"]);
  expect(await workbench.editor.locator(".multiDiffEntry .status:visible").innerText()).toBe("R");

  await workbench.command("Open Health Dashboard");
  await workbench.dashboard.locator("h3", { hasText: /Notes tidied\s*2$/ }).waitFor();
});

test.each([
  ["Control+Shift+Backspace", "rejected", ["hoe.md", "rake.md"]],
  ["Control+Enter", "accepted", ["tray 10.md", "tray 11.md"]],
])("%s decides a proposal whose files are all folded", async (key, verdict, paths) => {
  const operations = paths.map((path) => ({ op: "move", path, to: `old/${path}` }));
  const write = (path: string, text: string) => writeFiles(root, { [path]: text });
  const id = `archive-000000000${verdict === "accepted" ? 2 : 3}`;
  enqueue({ write }, id, { title: `Put ${paths[0]} away`, operations });
  await (await workbench.row(workbench.queue, `Put ${paths[0]} away`)).click({ position: { x: 80, y: 10 } });
  await expect.poll(() => workbench.filesInSight()).toEqual(paths);
  await expect.poll(() => workbench.editor.locator(".multiDiffEntry .codicon-chevron-right:visible").count()).toBe(2);
  await workbench.page.keyboard.press(key);
  await expect.poll(() => openEngine({ root }).history()).toContainEqual(expect.objectContaining({ id, verdict }));
});

test("a source is forgotten from the Explorer's menu, after its diff and a warning", async () => {
  const brain = garden();
  const { id, files } = await brain.propose("Seasons", [DAY, fact("Kale")], [OTHER_DAY, FROST]);
  await brain.engine().accept([id]);
  const before = readFiles(brain.root);
  workbench = await open(brain.root);
  const { page } = workbench;
  await workbench.ready();
  await page.getByRole("treeitem", { name: "daily", exact: true }).click();
  await page.getByRole("treeitem", { name: "20200402-daily.md" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Forget a Source…" }).hover();
  await page.keyboard.press("Enter");
  await workbench.tab.filter({ hasText: `Forget ${OTHER_DAY}` }).waitFor();
  await workbench.line("Kale grow").waitFor();

  await workbench.clickInTitleBar("Accept");
  await workbench.dialog.getByText("This cannot be undone").waitFor();
  expect(readFiles(brain.root)).toEqual(before);
  await workbench.dialog.getByRole("button", { name: "Forget" }).click();
  await expect.poll(() => readFiles(brain.root)[files[0]]).not.toMatch(/last frost|20200402/);
  expect(readFiles(brain.root)[files[0]]).toContain(fact("Kale"));
  expect(readFiles(brain.root)[OTHER_DAY]).toBe(before[OTHER_DAY]);
});
