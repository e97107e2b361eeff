import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FLAT } from "./host/brain";
import { scratchFolder, useEditor } from "./support/editor";
import { changedPaths, readFiles, writeFiles } from "./support/files";
import { CROPS, DAY, FROST, fact, garden, OTHER_DAY, SAID, SESSION, transcriptFiles } from "./support/garden";

const SOURCE = "daily/20200302-daily.md";

let transcripts: string;
const open = useEditor(async () => {
  transcripts = writeFiles(scratchFolder(), transcriptFiles());
  return {
    settings: { "files.autoSave": "off", "files.trimTrailingWhitespace": true },
    machineSettings: { "sleepCycle.transcriptFolders": [transcripts] },
  };
});

let workbench: Awaited<ReturnType<typeof open>>;
let brain: ReturnType<typeof garden>;

const pending = (count: number) => expect.poll(async () => (await workbench.figures()).pending).toBe(count);
const press = (chord: string) => workbench.page.keyboard.press(chord);
const verdicts = async () =>
  (await brain.engine().history()).map(({ title, verdict, reason }) => [title, verdict, reason]);

async function showing(title: string): Promise<void> {
  await workbench.showing(title);
  await expect.poll(() => workbench.page.locator(".tab").count()).toBe(1);
}

test("ten items are decided at one key chord each, and a skipped one waits", async () => {
  brain = garden();
  for (const crop of CROPS) await brain.propose(crop, [DAY, fact(crop)]);
  await brain.engine().run({ only: ["dedupe"] });
  await brain.engine().fix({ action: "reparent", path: FLAT, parent: "tasks/fence.md" });
  const queue = await brain.engine().queue();
  expect(queue.map(({ kind }) => kind).slice(-3)).toEqual(["note", "merge", "reparent"]);
  expect(queue).toHaveLength(11);
  workbench = await open(brain.root);
  await workbench.ready();
  await workbench.command("Focus on Review Queue View");
  await workbench.row(workbench.queue, "Beans");

  for (const [chord, index] of [
    ["Alt+]", 0],
    ["Alt+]", 1],
    ["Alt+[", 0],
    ["Alt+\\", 1],
  ] as const) {
    await press(chord);
    await showing(queue[index].title);
  }
  const rest = queue.slice(1);
  const isRejected = (index: number) => index % 3 === 1;
  for (const [index, { title }] of rest.entries()) {
    await showing(title);
    await press(isRejected(index) ? "Control+Shift+Backspace" : "Control+Enter");
  }
  await pending(1);
  await expect.poll(() => workbench.page.locator(".tab").count()).toBe(0);
  expect((await verdicts()).reverse()).toEqual(
    rest.map(({ title }, index) => [title, isRejected(index) ? "rejected" : "accepted", undefined]),
  );
  expect(await (await workbench.row(workbench.queue, "Beans")).getAttribute("aria-label")).toContain("Skipped");
});

test("keys reach a claim's source, drop a claim and answer a question, and the whole cycle is undone", async () => {
  const decisions = ["Net the kale before the pigeons find it.", "Lift the garlic when six leaves stay green."];
  const marked = decisions.map((text) => `- Decision: ${text} [[garden]]\n`).join("");
  brain = garden({ [SOURCE]: `---\ntitle: 2 March\ntype: daily\n---\n\n${marked}` });
  const original = readFiles(brain.root);
  const { id: cycle } = await brain.engine().run({ only: ["consolidate"] });
  const [note] = await brain.engine().queue();
  // Made by hand, so that this does not depend on what the phases find ambiguous.
  const { id } = await brain.engine().fix({ action: "reparent", path: FLAT, parent: "tasks/fence.md" });
  const folder = join(brain.root, ".sleep-cycle/local/queue");
  const move = { ...JSON.parse(readFileSync(join(folder, `${id}.json`), "utf8")), cycle };
  const question = { ...move, id: "question-0123456789", kind: "question", operations: [], choices: [move] };
  rmSync(join(folder, `${id}.json`));
  writeFiles(folder, { [`${question.id}.json`]: JSON.stringify({ ...question, title: "Where does it belong?" }) });

  workbench = await open(brain.root);
  await workbench.ready();
  await workbench.command("Next Proposal");
  await workbench.line("garlic").click();
  await press("F12");
  await workbench.page.locator(".tab", { hasText: "20200302-daily.md" }).waitFor();
  await press("Alt+Shift+D");
  await expect.poll(() => workbench.editorText()).toSatisfy((text) => /kale/.test(text) && !/garlic/.test(text));
  await press("Control+Enter");
  await workbench.offering("Move");
  await workbench.sheet.locator(".quotation", { hasText: move.evidence[0].quote }).waitFor();
  await press("Enter");
  await workbench.line("parent:").waitFor();
  await press("Control+Enter");
  await pending(0);
  expect(changedPaths(original, readFiles(brain.root))).toEqual([note.files[0], FLAT]);

  await workbench.command("Show What Was Left Out");
  await (await workbench.row(workbench.history, "1 claim used, 1 left out")).click();
  expect(await (await workbench.row(workbench.history, "garlic")).getAttribute("aria-label")).toContain(
    "you dropped it",
  );
  // The cycle's row has scrolled under the header of the short pane.
  await workbench.history.locator(".monaco-list").press("Home");
  await workbench.clickOnRow("2 accepted", "Undo Cycle", workbench.history);
  await workbench.dialog.getByRole("button", { name: "Undo" }).click();
  await pending(2);
  expect(readFiles(brain.root)).toEqual(original);
});

test("slips are caught: a dropped claim, a changed quotation, a task's body and a half-answered question", async () => {
  brain = garden();
  const { files } = await brain.propose("Seasons", [DAY, fact("Kale")], [OTHER_DAY, FROST]);
  const folder = join(brain.root, ".sleep-cycle/local/queue");
  const choices = [];
  for (const path of [FLAT, "tasks/posts.md"]) {
    const { id } = await brain.engine().fix({ action: "reparent", path, parent: "tasks/pond.md" });
    choices.push({ ...JSON.parse(readFileSync(join(folder, `${id}.json`), "utf8")), title: `File ${path}` });
    rmSync(join(folder, `${id}.json`));
  }
  for (const [id, title] of [
    ["question-0123456789", "A grouped question"],
    ["question-9876543210", "Yet another question"],
  ]) {
    const reason = `${"These tasks have no home. ".repeat(5)}That is why it asks.`;
    const parts = choices.map((choice) => ({ ...choice, partial: true }));
    const question = { ...choices[0], id, title, reason, kind: "question", operations: [], choices: parts };
    writeFiles(folder, { [`${id}.json`]: JSON.stringify(question) });
  }
  workbench = await open(brain.root);
  await workbench.ready();
  await workbench.command("Next Proposal");
  await workbench.lens("Drop Claim").last().click();
  await workbench.lens("Restore Dropped Claims").click();
  await expect.poll(async () => (await brain.engine().queue())[0].claims.length).toBe(2);
  await workbench.lens("Restore Dropped Claims").waitFor({ state: "hidden" });
  await showing("Seasons");

  await workbench.lens("Reword").first().click();
  await workbench.page.getByText(/\(\d+ selected\)/).waitFor();
  await workbench.page.keyboard.insertText("Kale likes the wall.");
  await workbench.line("> > The last").click();
  await press("Home");
  for (const _ of "> > The") await press("ArrowRight");
  await workbench.page.keyboard.insertText(" very");
  await workbench.lens("20200401-daily").click();
  await workbench.page.locator(".tab", { hasText: "20200401-daily.md" }).waitFor();
  await press("Escape");
  await workbench.typing.waitFor({ state: "hidden" });
  await press("Control+Enter");
  await workbench.dialog.getByText(`Not found in ${OTHER_DAY}`).waitFor();
  await workbench.dialog.getByRole("button", { name: "Go Back" }).click();
  expect(readFiles(brain.root)[files[0]]).toBeUndefined();
  await workbench.clickInTitleBar("Accept");
  await workbench.dialog.getByRole("button", { name: "Accept Anyway" }).click();
  await workbench.offering(`File ${FLAT}`);
  await workbench.sheet.getByText("That is why it asks.").waitFor();
  expect(readFiles(brain.root)[files[0]]).toMatch(/\] Kale likes the wall\..*> > Kale grow.*The very last/s);
  await expect.poll(() => workbench.page.locator(".tab").count()).toBe(1);

  await press("Enter");
  await workbench.line("parent:").click();
  await press("Control+End");
  await workbench.page.keyboard.type("Stray words");
  await workbench.notification("Only the frontmatter");
  await workbench.clickInTitleBar("Accept");
  await workbench.offering("File tasks/posts.md");
  expect(await workbench.tab.innerText()).toBe("A grouped question");
  expect(await workbench.sheet.getByRole("button", { name: `File ${FLAT}` }).count()).toBe(0);
  expect(readFiles(brain.root)[FLAT]).toMatch(/parent: .*pond/);
  expect(readFiles(brain.root)[FLAT]).not.toContain("Stray");
});

test("typing that the queue will not take says why, holds back Accept, and can be corrected or left", async () => {
  brain = garden();
  const original = readFiles(brain.root);
  await brain.engine().fix({ action: "reparent", path: FLAT, parent: "tasks/fence.md" });
  workbench = await open(brain.root);
  await workbench.ready();
  const saveParent = async (parent: string) => {
    await workbench.line("parent:").click();
    await press("Home");
    await press("Shift+End");
    await workbench.page.keyboard.insertText(`parent: ${parent}`);
    await workbench.line(`parent: ${parent}`).waitFor();
    await press("Control+s");
  };
  const unsaved = workbench.page.locator(".tab.dirty");
  const cause = `It would make ${FLAT} its own ancestor. Your typing is not saved`;

  await workbench.command("Next Proposal");
  await saveParent("stain");
  expect((await workbench.notification("own ancestor")).slice(0, cause.length)).toBe(cause);
  await workbench.notification("Failed to save");
  expect(await unsaved.count()).toBe(1);
  await workbench.clearNotifications();
  await workbench.clickInTitleBar("Accept");
  await workbench.notification("own ancestor");
  expect(readFiles(brain.root)).toEqual(original);

  await workbench.clearNotifications();
  await workbench.command("View: Revert and Close Editor");
  await workbench.command("Next Proposal");
  await workbench.line("parent: fence").waitFor();
  await saveParent("stain");
  await workbench.notification("Failed to save");
  await workbench.clearNotifications();
  await saveParent("pond");
  await unsaved.waitFor({ state: "hidden" });
  await workbench.clickInTitleBar("Accept");
  await pending(0);
  expect(readFiles(brain.root)[FLAT]).toContain("parent: pond\r\n");
});

describe("one window, with claims from notes and a transcript", () => {
  let path: string;

  test("a claim's lens opens its note with the passage selected", async () => {
    brain = garden({}, [transcripts]);
    const item = await brain.propose("Seasons", [DAY, fact("Kale")], [OTHER_DAY, FROST], [SESSION, SAID]);
    path = item.files[0];
    workbench = await open(brain.root);
    await workbench.ready();
    await workbench.status.click();
    await workbench.openProposal("Seasons");
    await workbench.lens("2020-04-02 · 20200402-daily").click();
    await workbench.page.locator(".tab", { hasText: "20200402-daily.md" }).click();
    await workbench.page.getByText(`Ln 8, Col ${FROST.length + 1} (${FROST.length} selected)`).waitFor();
    await workbench.command("View: Close Editor");
  });

  test("a transcript opens as a read-only conversation, with the passage selected", async () => {
    await workbench.lens("user · 2020-04-03").click();
    await workbench.page.locator(".tab", { hasText: "2020-04-03.conversation" }).click();
    await workbench.page.getByText(`(${SAID.length} selected)`).waitFor();
    await expect.poll(() => workbench.editorText()).toMatch(/Assistant.*Should the pump stop\?/);
    expect(await workbench.editorText()).not.toContain("uuid");
    await workbench.page.keyboard.type("x");
    await workbench.page.getByText("Cannot edit in read-only editor").first().waitFor();
    await workbench.command("View: Close Editor");
  });

  test("dropping a claim takes its source with it", async () => {
    await expect.poll(() => workbench.editorText()).toContain('"[[20200402-daily]]"');
    await workbench.lens("Drop Claim").first().waitFor();
    await workbench.unfold("Seasons");
    await workbench.clickOnRow(FROST, "Drop Claim");
    await expect
      .poll(() => workbench.editorText())
      .toSatisfy((text) => /Kale grow/.test(text) && !/last frost|20200402/.test(text));
  });

  test("typing that was saved survives a reload, and what was typed is written, saved or not", async () => {
    const [{ id }] = await brain.engine().queue();
    const proposed = (await brain.engine().show(id)).changes[0].after;
    await workbench.line("confidence").click();
    await press("Control+End");
    await workbench.page.keyboard.insertText("Saved by me.");
    await press("Control+s");
    await workbench.row(workbench.queue, "Edited by you");
    expect(readFiles(brain.root)[path]).toBeUndefined();

    await workbench.reload();
    await workbench.line("Saved by me.").click();
    await press("Control+End");
    // A save would trim the spaces.
    await workbench.page.keyboard.insertText(" Not saved.  ");
    await workbench.line("Not saved.").waitFor();
    await workbench.clickInTitleBar("Accept");
    await pending(0);
    expect(readFiles(brain.root)[path]).toBe(`${proposed}Saved by me. Not saved.  `);
    await expect.poll(() => workbench.page.locator(".tab").count()).toBe(0);
    expect((await brain.engine().history())[0].edited).toBe(true);
  });

  test("a reparent is pointed at another parent, and undone from History after a later edit", async () => {
    const file = join(brain.root, FLAT);
    const original = readFileSync(file, "utf8");
    await brain.engine().fix({ action: "reparent", path: FLAT, parent: "tasks/fence.md" });
    await workbench.openProposal("Move");
    await workbench.lens("Choose Another Parent").click();
    await workbench.choice("Wildlife pond").click();
    await workbench.line("parent: pond").waitFor();
    await workbench.clickInTitleBar("Accept");
    await pending(0);
    const accepted = readFileSync(file, "utf8");

    writeFileSync(file, accepted.replace(/parent: .*/, "parent: garden"));
    const conflicting = readFiles(brain.root);
    await workbench.history.locator(".pane-header").click();
    await (await workbench.row(workbench.history, "Outside a cycle")).click();
    await workbench.clickOnRow("Move", "Undo Decision", workbench.history);
    expect(await workbench.notification("Could not undo")).toContain("in the same lines");
    expect(readFiles(brain.root)).toEqual(conflicting);

    writeFileSync(file, `${accepted}Use the dark stain.\r\n`);
    await workbench.clickOnRow("Move", "Undo Decision", workbench.history);
    await pending(1);
    expect(readFileSync(file, "utf8")).toBe(`${original}Use the dark stain.\r\n`);
  });

  test("an outdated proposal is made again, and rejected with a typed reason", async () => {
    await workbench.clearNotifications();
    const file = join(brain.root, FLAT);
    writeFileSync(file, readFileSync(file, "utf8").replace("status:", "parent: fence\r\nstatus:"));
    await (await workbench.row(workbench.queue, "Outdated")).click({ position: { x: 80, y: 10 } });
    await workbench.sheet.getByRole("button", { name: "Make Again" }).click();
    await workbench.line("parent: pond").waitFor();
    await workbench.line("parent").click();
    await press("Alt+Shift+Backspace");
    await workbench.input.getByPlaceholder("Pick a reason").fill("Fences are not ponds");
    await workbench.choice("Your own words").click();
    await pending(0);
    expect((await verdicts())[0].slice(1)).toEqual(["rejected", "Fences are not ponds"]);
  });

  test("doubts, losses and requirements show on an item", async () => {
    const required = await brain.propose("Peas", [DAY, fact("Peas")]);
    const { id } = await brain.propose("Leeks", [DAY, fact("Leeks")]);
    const file = join(brain.root, `.sleep-cycle/local/queue/${id}.json`);
    const remarks = {
      flags: ["One source"],
      losses: ["A line"],
      requires: [required.id],
      qa: { passed: false, reason: "Vague" },
    };
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...remarks }));
    await workbench.row(workbench.queue, "3 to check");
    await workbench.unfold("Leeks");
    for (const text of [
      "QA failed: Vague",
      "Check: One source",
      "Not carried over: A line",
      "Also accepts: New note “Peas”",
    ])
      await workbench.row(workbench.queue, text);
    await brain.engine().reject([id, required.id]);
    await pending(0);
  });

  test("several rows are rejected at once, all are reviewed in one diff, and a group is accepted", async () => {
    for (const crop of ["Beans", "Carrots", "Garlic", "Onions"]) await brain.propose(crop, [DAY, fact(crop)]);
    await pending(4);
    await workbench.openProposal("Garlic");
    await (await workbench.row(workbench.queue, "Carrots")).click({
      modifiers: ["Control"],
      position: { x: 80, y: 10 },
    });
    await press("Control+Shift+Backspace");
    await workbench.dialog.getByRole("button", { name: "Reject" }).click();
    await pending(2);

    await workbench.command("Sleep Cycle: Review All");
    await showing("Review All Proposals");
    await expect.poll(() => workbench.editorText()).toMatch(/Beans grow.*Onions grow|Onions grow.*Beans grow/);
    await workbench.clickOnRow("Knowledge notes", "Accept Group");
    await workbench.dialog.getByRole("button", { name: "Accept" }).click();
    await pending(0);
    const written = Object.keys(readFiles(brain.root)).join();
    expect(written).toMatch(/beans.*onions/);
    expect(written).not.toMatch(/garlic|carrots/);
  });
});
