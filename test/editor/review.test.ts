import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, exampleBrain, scratchFolder, useEditor } from "./support/editor";
import { changedPaths, readFiles, writeFiles } from "./support/files";

// Moving on by itself is tested in reviewing.test.ts. Here it would put questions in the way.
const open = useEditor(async () => ({ settings: { "sleepCycle.openNext": false } }));

describe("the installed VSIX, on the example brain", () => {
  let workbench: Awaited<ReturnType<typeof open>>;
  let brain: string;
  let original: Record<string, string>;
  let queue: { id: string; kind: string; title: string; files: string[]; evidence: { quote: string }[] }[];
  let score: number;

  const first = (kind: string) => queue.find((item) => item.kind === kind && item.requires.length === 0);

  /** The status bar and the badge show this count, and the score that the command line measures. */
  async function expectPending(pending: number): Promise<void> {
    await expect.poll(async () => (await workbench.figures()).pending).toBe(pending);
    expect(cli(brain, "queue")).toHaveLength(pending);
    await expect.poll(() => workbench.figures()).toEqual({ pending, score: cli(brain, "health").score });
    if (pending > 0) await expect.poll(() => workbench.activity.locator(".badge").innerText()).toBe(String(pending));
  }

  /** The files as the proposal's diff says they will be. */
  function promised(id: string): Record<string, string> {
    const files = readFiles(brain);
    for (const { path, after } of cli(brain, "show", id).changes) {
      if (typeof after === "string") files[path] = after;
      else delete files[path];
    }
    return files;
  }

  test("the status bar shows health, and opens the view, where a metric opens to its remedy and its notes", async () => {
    brain = exampleBrain();
    original = readFiles(brain);
    workbench = await open(brain);
    await workbench.ready();
    await expectPending(0);
    const health = cli(brain, "health");
    score = health.score;

    await workbench.status.click();
    await workbench.row(workbench.queue, "Pending candidates");
    const flat = await workbench.row(workbench.health, "Flat tasks");
    expect(await flat.getAttribute("aria-label")).toBe(`Flat tasks, ${health.flat_tasks}`);
    await flat.click();
    const rows = workbench.health.locator('.monaco-list-row[aria-level="2"]');
    expect(await rows.first().innerText()).toContain("Propose repairs");
    const note = rows.nth(1);
    const path = await note.locator(".label-description").innerText();
    await note.click();
    await workbench.tab.filter({ hasText: path.split("/").at(-1) }).waitFor();
  });

  test("Run Sleep Cycle fills the queue and changes no note", async () => {
    const message = await workbench.runCycle();
    queue = cli(brain, "queue");
    expect(message).toContain(`${queue.length} new proposals`);
    await workbench.row(workbench.queue, "for a model");
    expect(queue.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["note", "merge", "reparent"]));
    await expectPending(queue.length);
    expect(readFiles(brain)).toEqual(original);
    await workbench.clearNotifications();
  });

  test("a new note opens as itself, and Accept in its title bar writes it", async () => {
    const { id, title, files, evidence } = first("note");
    const expected = promised(id);
    await workbench.openProposal(title);
    await expect.poll(() => workbench.editorText()).toContain(evidence[0].quote.replace(/\s+/g, " ").slice(0, 30));
    expect(readFiles(brain)).toEqual(original);

    await workbench.clickInTitleBar("Accept");
    await expectPending(queue.length - 1);
    expect(readFiles(brain)).toEqual(expected);
    expect(expected[files[0]]).not.toBe(original[files[0]]);
    await workbench.tab.filter({ hasText: title }).waitFor({ state: "hidden" });
  });

  test("a merge opens as a multi-file diff, which can be accepted after a reload", async () => {
    const { id, title } = first("merge");
    const [before, expected] = [readFiles(brain), promised(id)];
    expect(changedPaths(before, expected).length).toBeGreaterThan(1);
    await workbench.openProposal(title);
    await workbench.editor.locator(".multiDiffEditor").waitFor();

    await workbench.reload();
    await expectPending(queue.length - 1);
    await workbench.editor.locator(".multiDiffEditor .view-line").filter({ visible: true }).first().waitFor();
    await expect.poll(() => workbench.editorText()).toContain(changedPaths(before, expected)[0].split("/").at(-1));

    await workbench.clickInTitleBar("Accept");
    await expectPending(queue.length - 2);
    expect(readFiles(brain)).toEqual(expected);
  });

  test("a reparent opens as a diff, and Accept on its row does not lower the health", async () => {
    const isFlat = (path: string) => !/^(parent|refile):/m.test(original[path]);
    const { id, title } = queue.find(
      ({ kind, files }) => kind === "reparent" && files.length === 1 && isFlat(files[0]),
    );
    const [before, expected] = [await workbench.figures(), promised(id)];
    await workbench.openProposal(title);
    await expect.poll(() => workbench.editorText()).toContain("parent:");
    await workbench.clickOnRow(title, "Accept Proposal");
    await expectPending(queue.length - 3);
    expect(readFiles(brain)).toEqual(expected);
    expect((await workbench.figures()).score).toBeGreaterThanOrEqual(before.score);
  });

  test("Undo takes back each in turn, to the original bytes", async () => {
    for (const accepted of [2, 1, 0]) {
      await workbench.command("Undo Last Accepted Proposal");
      await expectPending(queue.length - accepted);
    }
    expect(readFiles(brain)).toEqual(original);
    expect((await workbench.figures()).score).toBe(score);
  });

  test("Reject, in the title bar and on the row, writes nothing and sticks", async () => {
    const rejected = [first("reparent"), first("merge")];
    await workbench.openProposal(rejected[0].title);
    await workbench.clickInTitleBar("Reject");
    await expectPending(queue.length - 1);
    await workbench.clickOnRow(rejected[1].title, "Reject Proposal");
    await expectPending(queue.length - 2);
    await workbench.runCycle();
    expect(cli(brain, "queue").filter(({ id }) => rejected.some((item) => item.id === id))).toEqual([]);
    expect(readFiles(brain)).toEqual(original);
  });

  test("a question offers its choices, and a pick opens the diff that it makes", async () => {
    // Put in the queue by hand, so that this does not depend on what the phases find ambiguous.
    const { id } = cli(brain, "queue").find(({ kind }) => kind === "reparent");
    const file = join(brain, `.sleep-cycle/local/queue/${id}.json`);
    const reparent = JSON.parse(readFileSync(file, "utf8"));
    const choices = [
      { ...reparent, title: "Leave it", operations: [] },
      { ...reparent, title: "Move it $(zap)" },
    ];
    const question = { ...reparent, id: "question-0123456789", kind: "question", title: "Where does it belong?" };
    rmSync(file);
    writeFiles(dirname(file), { [`${question.id}.json`]: JSON.stringify({ ...question, operations: [], choices }) });

    await (await workbench.row(workbench.queue, question.title)).click({ position: { x: 80, y: 10 } });
    await workbench.offering("Leave it");
    await workbench.sheet.getByRole("button", { name: "Move it $(zap)" }).click();
    await workbench.tab.filter({ hasText: "Move it" }).waitFor();
    await expect.poll(() => workbench.editorText()).toContain("parent:");
    expect(readFiles(brain)).toEqual(original);
    await workbench.clickInTitleBar("Accept");
    await expect.poll(() => changedPaths(original, readFiles(brain))).toContain(reparent.operations[0].path);
  });

  test("an outdated proposal says why, on its row and when clicked", async () => {
    const { id, files } = cli(brain, "queue").find(({ kind, outdated }) => kind === "reparent" && !outdated);
    rmSync(join(brain, files[0]));
    const { outdated } = cli(brain, "queue").find((item) => item.id === id);
    await (await workbench.row(workbench.queue, `Outdated: ${outdated}`)).click({ position: { x: 80, y: 10 } });
    await workbench.sheet.getByText(`This no longer applies: ${outdated}`).waitFor();
    writeFiles(brain, { [files[0]]: original[files[0]] });
  });

  test("the status bar follows the command line and the files", async () => {
    const pending = cli(brain, "queue").length;
    cli(brain, "reject", first("note").id);
    await expectPending(pending - 1);
    const { score } = await workbench.figures();
    const flat = (name: string) => [
      `tasks/${name}.md`,
      `---\nid: ${name}\ntitle: ${name}\ntype: task\nstatus: active\n---\n`,
    ];
    writeFiles(brain, Object.fromEntries(["a", "b", "c", "d", "e"].map(flat)));
    await expect.poll(async () => (await workbench.figures()).score).toBeLessThan(score);
  });
});

test("in a code repository it stays quiet until asked", async () => {
  const files = { "package.json": "{}\n", "README.md": "# A library\n", "src/index.js": "export {};\n" };
  const workbench = await open(writeFiles(scratchFolder(), files));
  await workbench.activity.click();
  await workbench.queue.getByText("No brain is open").waitFor();
  expect(await workbench.status.count()).toBe(0);
  await workbench.queue.getByRole("button", { name: "Choose a Brain" }).click();
  await workbench.choice("brain-").click();
  await workbench.queue.getByText("project · no model").waitFor();
  await workbench.queue.getByText(/^Next: /).waitFor();
});

test("a memory store that appears in the open folder is read as one", async () => {
  const folder = writeFiles(scratchFolder(), { ".sleep-cycle/config.json": "{}" });
  const workbench = await open(folder);
  const summary = () => workbench.status.getAttribute("aria-label");
  await workbench.status.filter({ hasText: "No notes" }).waitFor();
  expect(await summary()).toContain("no notes yet, so no score");
  // The editor starts to watch in its own time, so this writes until it has.
  const store = { ".ijfw/memory/knowledge.md": "# Knowledge Base\n", "README.md": "# A project\n" };
  await expect.poll(() => writeFiles(folder, store) && summary()).toContain("over 1 note (ijfw layout)");
});

test("the example brain opens outside the workspace, and the walkthrough has its four steps", async () => {
  const folder = writeFiles(scratchFolder(), { "package.json": "{}\n" });
  const workbench = await open(folder);
  await workbench.activity.click();
  await workbench.queue.getByText("Try the Example Brain").click();
  await workbench.ready();
  expect(await workbench.runCycle()).toMatch(/\d+ new proposals/);
  const { pending } = await workbench.figures();
  await workbench.command("Next Proposal");
  await workbench.clickInTitleBar("Accept");
  await expect.poll(async () => (await workbench.figures()).pending).toBeLessThan(pending);
  expect(readFiles(folder)).toEqual({ "package.json": "{}\n" });

  await workbench.command("Sleep Cycle: Get Started");
  await expect.poll(() => workbench.editor.locator(".getting-started-step").count()).toBe(4);
  await expect.poll(() => workbench.editor.locator(".getting-started-step .codicon.complete").count()).toBe(3);
});

test("in a workspace of several folders it finds the brain, and can be given another", async () => {
  const one = writeFiles(scratchFolder(), { ".sleep-cycle/config.json": "{}", "a.md": "# A\n" });
  const folders = [writeFiles(scratchFolder(), { "package.json": "{}\n" }), one, exampleBrain()];
  const home = writeFiles(scratchFolder(), {
    "all.code-workspace": JSON.stringify({ folders: folders.map((path) => ({ path })) }),
  });
  const workbench = await open(join(home, "all.code-workspace"));
  await workbench.ready();
  expect(await workbench.status.getAttribute("aria-label")).toContain("over 1 note");
  await workbench.command("Choose a Brain");
  await workbench.choice(folders[2]).click();
  await expect
    .poll(() => workbench.status.getAttribute("aria-label"))
    .toContain(`over ${cli(folders[2], "health").notes} notes`);
});
