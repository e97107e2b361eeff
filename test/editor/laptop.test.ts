// What a person can read and reach while reviewing on a laptop's screen.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openEngine } from "../../src/engine";
import { makeProject } from "../rules/project";
import * as stores from "../stores/support";
import { rivalsIn } from "../support/answers";
import { answering } from "../upkeep/fixtures";
import { FLAT } from "./host/brain";
import { scratchFolder, useEditor } from "./support/editor";
import { changedPaths, readFiles, writeFiles } from "./support/files";
import { CROPS, DAY, FROST, fact, garden, OTHER_DAY } from "./support/garden";

const LAPTOP = { viewport: { width: 1366, height: 800 } };
const open = useEditor(async () => ({ settings: { "files.autoSave": "off" } }));
let workbench: Awaited<ReturnType<typeof open>>;
let brain: ReturnType<typeof garden>;

const press = (chord: string) => workbench.page.keyboard.press(chord);
const pending = (count: number) => expect.poll(async () => (await workbench.figures()).pending).toBe(count);
const labelOf = async (title: string, pane = workbench.queue) =>
  (await workbench.row(pane, title)).locator(".label-name").innerText();
const clickRow = async (title: string, pane = workbench.queue) =>
  (await workbench.row(pane, title)).click({ position: { x: 80, y: 10 } });
const day = (...lines: string[]) => `---\ntitle: A day\ntype: daily\n---\n\n${lines.join("\n\n")}\n`;

async function openOn(root: string): Promise<void> {
  workbench = await open(root, LAPTOP);
  await workbench.ready();
  await workbench.status.click();
}

/** The words of the line that the cursor is on, and how far down the screen it is. */
async function atCursor() {
  const { y } = (await workbench.editor.locator(".cursors-layer .cursor").last().boundingBox()) ?? {};
  const lines = await workbench.editor
    .locator(".view-line")
    .evaluateAll((all) => all.map((each) => [each.getBoundingClientRect().y, each.textContent]));
  return { y, text: lines.find(([top]) => Math.abs(top - y) < 5)?.[1].replace(/\s/g, " ") };
}

describe("a queue of every sort", () => {
  const LOG = "daily/20200405-daily.md";
  const trays = Array.from({ length: 75 }, (_, at) => `Tray ${at + 1} is kept on the warm bench.`);
  const SIDES = {
    "daily/20200406-daily.md": "The greenhouse door stays shut at night.",
    "daily/20200407-daily.md": "The greenhouse door stays open at night.",
  };
  const FOLDERS = "attachments/scanned by the allotment society/seasons of planting and harvest/beds along the wall";
  const rest = {
    "daily/20200408-daily.md": day("## Decisions on [[garden]]", "- Net the kale, because the pigeons strip it."),
    "knowledge/plans.md": "# Plans\n\nFor [[garden]], see [the plan](gone/plan.pdf).\n",
    [`${FOLDERS}/first/north/plan.pdf`]: "north",
    [`${FOLDERS}/first/south/plan.pdf`]: "south",
    ...Object.fromEntries(
      ["Oil the gate", "Sharpen the shears", "Paint the bench"].map((title, at) => [
        `tasks/old-${at}.md`,
        `---\nid: old-${at}\ntitle: ${title}\ntype: task\nstatus: active\nparent: fence\ncreated: 2020-01-0${at + 1}\n---\n\nNeeded before visit ${at}.\n`,
      ]),
    ),
  };

  test("rows lead with their subjects, and a new note of 75 claims opens at full width beside the queue", async () => {
    const sides = Object.entries(SIDES);
    brain = garden({ ...rest, ...Object.fromEntries(sides.map(([path, text]) => [path, day(text)])) });
    await brain.engine().run({ only: ["tidy", "consolidate", "dedupe", "verify-stale"] });
    const claimOf = ([source, quote]: string[]) => {
      const text = quote.replace("The greenhouse door stays", "The greenhouse door is left");
      return { source, quote, text, topic: "Ventilation", consumer: "garden", inferred: false };
    };
    const model = answering({
      claims: () => ({ claims: sides.map(claimOf) }),
      contradictions: (request) => ({
        contradictions: rivalsIn(request)
          .filter(({ text }) => /left shut/.test(text) && /left open/.test(text))
          .map(({ pair }) => ({ pair, reason: "A door is either open or shut." })),
      }),
    });
    await brain.engine().run({ only: ["consolidate", "reconcile"], model });
    writeFiles(brain.root, { [LOG]: day(...trays) });
    await brain.propose("Seed trays", ...trays.map((text): [string, string] => [LOG, text]));
    await brain.engine().fix({ action: "reparent", path: "tasks/liner.md", parent: "tasks/fence.md" });
    await openOn(brain.root);

    expect(await labelOf("New note “Seed trays”")).toBe("Seed trays");
    await workbench.openProposal("Seed trays");
    await workbench.lens("Drop Claim").first().waitFor();
    await workbench.card.getByText("75 claims").waitFor();
    expect(await workbench.editor.locator(".monaco-diff-editor").count()).toBe(0);
    expect(await (await workbench.row(workbench.queue, "Seed trays")).getAttribute("aria-expanded")).toBe("false");
    const buttons = await workbench.editor.locator(".editor-actions .action-label").allInnerTexts();
    expect(buttons.filter(Boolean)).toEqual(["Reject", "Skip", "Accept"]);
  });

  test("Drop Claim puts the next claim where the dropped one was", async () => {
    await workbench.page.getByText("Ln 14, Col 1").click();
    await workbench.input.locator("input[type=text]").fill(":262");
    await press("Enter");
    await workbench.line("] Tray 63 ").click();
    const before = await atCursor();
    await press("Alt+Shift+D");
    await workbench.card.getByText("74 claims").waitFor();
    await expect.poll(async () => (await atCursor()).text).toContain("] Tray 64 ");
    await expect.poll(async () => Math.abs((await atCursor()).y - before.y)).toBeLessThan(60);
  });

  test("a claim's row leaves out its lead-in, and Reword selects the sentence", async () => {
    await workbench.unfold("Garden: decisions");
    expect(await labelOf("Net the kale")).toBe("Net the kale, because the pigeons strip it.");
    expect(await labelOf("Water the seedlings")).toMatch(/^Water the seedlings/);
    await workbench.openProposal("Garden: decisions");
    await workbench.line("> > Decision: Water").click();
    await workbench.command("Change the Claim's Wording");
    await workbench.page.getByText(/\(8\d selected\)/).waitFor();
    await workbench.page.keyboard.insertText("Water from below.");
    await workbench.line("] Water from below.").waitFor();
  });

  test("Ctrl+Enter makes a new line for someone who is typing, and accepts after Esc", async () => {
    const original = readFiles(brain.root);
    await press("Control+End");
    await workbench.page.keyboard.insertText("Ask next door.");
    await press("Control+Enter");
    await workbench.page.keyboard.insertText("They know.");
    await workbench.line("They know.").waitFor();
    await press("Escape");
    await workbench.typing.waitFor({ state: "hidden" });
    expect(await brain.engine().history()).toEqual([]);
    await press("Control+Enter");
    await workbench.row(workbench.queue, "accepted");
    const made = changedPaths(original, readFiles(brain.root)).find((path) => !(path in original));
    expect(readFiles(brain.root)[made]).toMatch(/\] Water from below\.\n.*> > Decision: Water.*door\.\nThey know\./s);
  });

  test("a merge's tab has no id and its reason is whole, and a move names both parents", async () => {
    const queue = await brain.engine().queue();
    const { title, reason } = queue.find(({ kind }) => kind === "merge");
    await workbench.openProposal(title);
    expect(await workbench.tab.innerText()).toBe(`${title} (2 files)`);
    await workbench.card.getByText(reason).waitFor();

    await workbench.openProposal("Measure for the liner");
    const both = "From “Wildlife pond” to “Boundary fence repair”";
    await workbench.card.getByText(both).waitFor();
    await workbench.lens(both).waitFor();
  });

  test("a contradiction has each side's quotation under its choice, and a model's words open their source", async () => {
    await clickRow("Which holds");
    await workbench.offering("Keep");
    for (const said of Object.values(SIDES)) {
      const option = workbench.sheet.locator(".option", { has: workbench.sheet.getByText(said, { exact: true }) });
      expect(await option.locator(".pick").innerText()).toContain(said.replace("stays", "is left"));
    }
    await workbench.sheet.getByRole("button", { name: "20200407-daily" }).click();
    await workbench.page.locator(".tab", { hasText: "20200407-daily.md" }).waitFor();

    await workbench.openProposal("New note “Ventilation”");
    await workbench.line("door is left shut").waitFor();
    await workbench.editor
      .locator(".codelens-decoration", { hasText: /judged|unchecked/ })
      .first()
      .waitFor();
  });

  test("a question's members stand beside their choices, and link choices show whole", async () => {
    await clickRow("Which “plan.pdf”");
    await workbench.offering("north/plan.pdf");
    await workbench.sheet.getByText(`${FOLDERS}/first/south/plan.pdf`).waitFor();

    await clickRow("old tasks");
    const member = workbench.sheet.locator(".member", { hasText: "Sharpen the shears" });
    await member.getByText("Needed before visit 1.").waitFor();
    expect(await member.locator(".pick").allInnerTexts()).toEqual(["Mark done", "Archive", "Keep as it is"]);
    await member.getByRole("button", { name: "Archive" }).click();
    await workbench.showing("Archive “Sharpen the shears”");
    await workbench.clickInTitleBar("Accept");
    await member.getByText("Answered: Archive").waitFor();

    await workbench.offering("Mark done");
    const waiting = (await brain.engine().queue()).length;
    await press("Control+Enter");
    await workbench.page.locator(".statusbar").getByText("This is a question").waitFor();
    await workbench.sheet.getByRole("button", { name: "Keep as it is" }).first().click();
    await workbench.sheet.getByText("Answered: Keep as it is").waitFor();
    await workbench.offering("Keep as it is");
    expect(await brain.engine().queue()).toHaveLength(waiting);
  });

  test("History opens what was decided, and Undo Cycle undoes all but an edited note, which it names", async () => {
    const note = (await brain.engine().history()).find(({ kind }) => kind === "note");
    writeFileSync(join(brain.root, note.files[0]), "Rewritten by hand.\n");
    await workbench.command("View: Close All Editors");
    await workbench.history.locator(".pane-header").click();
    await workbench.unfold("2 accepted", workbench.history);
    await clickRow(note.title, workbench.history);
    await workbench.showing("Accepted: New note");
    await workbench.line("] Water from below.").waitFor();
    await clickRow("Sharpen the shears", workbench.history);
    await workbench.showing("Accepted: Archive");
    await workbench.editor.locator(".line-insert").first().waitFor();

    await workbench.history.locator(".monaco-list").press("Home");
    await workbench.clickOnRow("2 accepted", "Undo Cycle", workbench.history);
    await workbench.dialog.getByRole("button", { name: "Undo" }).click();
    await workbench.dialog.getByText(`${note.files[0]} has been edited since`).waitFor();
    expect((await brain.engine().history()).map(({ id }) => id)).toEqual([note.id]);
    expect(readFiles(brain.root)["tasks/old-1.md"]).toBe(rest["tasks/old-1.md"]);
    await press("Escape");
  });

  test("a rejection opens in History as it was, though its note has changed since", async () => {
    const move = (await brain.engine().queue()).find(({ kind }) => kind === "reparent");
    await brain.engine().reject([move.id]);
    const liner = readFiles(brain.root)["tasks/liner.md"];
    writeFiles(brain.root, { "tasks/liner.md": liner.replace(/^parent: .*/m, "parent: elsewhere") });
    await workbench.unfold("1 rejected", workbench.history);
    await clickRow(move.title, workbench.history);
    await workbench.showing("Rejected: Move");
    await expect.poll(() => workbench.editorText()).toMatch(/parent: pond.*parent: fence/);
    expect(await workbench.editorText()).not.toContain("elsewhere");
  });
});

test("the keyboard leads from the end of a run to the empty queue, through a question and what is outdated", async () => {
  brain = garden({
    "tasks/gate.md":
      "---\nid: gate\ntitle: Oil the gate\ntype: task\nstatus: active\nparent: fence\ncreated: 2020-01-01\n---\n\nIt squeaks in the wind, and wakes the house.\n",
  });
  workbench = await open(brain.root, LAPTOP);
  await workbench.ready();
  await workbench.runCycle();
  await workbench.queue.locator(".monaco-list:focus .monaco-list-row.focused").waitFor();
  await expect.poll(() => workbench.emptyGroups()).toEqual([]);
  await press("Enter");
  let hasAnswered = false;
  for (let queue = await brain.engine().queue(); queue.length > 0; queue = await brain.engine().queue()) {
    const isOnTab = async ({ title }) =>
      (await workbench.tab.allInnerTexts()).join().includes(title.slice(0, 60).trim());
    let item: (typeof queue)[number];
    await expect
      .poll(async () => {
        for (item of queue) if (await isOnTab(item)) return true;
      })
      .toBe(true);
    if (item.outdated) {
      await workbench.offering("Make Again");
      await press("Control+Shift+Backspace");
    } else if (item.kind === "question") {
      await workbench.offering(item.choices[0].title.split(" ")[0]);
      await press("ArrowDown");
      await press("Enter");
      hasAnswered = true;
    } else {
      await workbench.showing(item.title);
      if (item.kind === "note")
        writeFiles(brain.root, {
          [FLAT]: "---\nid: stain\ntitle: Stain\ntype: task\nstatus: active\nparent: pond\n---\n",
        });
      await press("Control+Enter");
    }
    await expect.poll(() => isOnTab(item)).toBe(false);
  }
  await pending(0);
  await (await workbench.notice("The queue is empty")).getByRole("button", { name: "Connect a Model" }).waitFor();
  await workbench.queue.locator(".monaco-list-row.focused", { hasText: "Next: Run Sleep Cycle" }).waitFor();
  await workbench.clearNotifications();
  expect(hasAnswered).toBe(true);
  expect((await brain.engine().history()).filter(({ verdict }) => verdict === "rejected")).toMatchObject([
    { kind: "reparent" },
  ]);
});

test("each of a quick series of clicks on rows decides its own, and no row moves", async () => {
  for (const crop of CROPS) await brain.propose(crop, [DAY, fact(crop)]);
  await pending(CROPS.length);
  const clicked = CROPS.slice(0, -1);
  const { y } = await (await workbench.row(workbench.queue, "Squash")).boundingBox();
  for (const crop of clicked) await workbench.clickOnRow(crop, "Reject Proposal");
  await pending(1);
  await workbench.row(workbench.queue, "“Radishes”, rejected");
  expect((await (await workbench.row(workbench.queue, "Squash")).boundingBox()).y).toBe(y);
  expect((await brain.engine().queue()).map(({ title }) => title)).toEqual(["New note “Squash”"]);
});

test("a row that arrives during a series of clicks waits for its end, so that no click is lost", async () => {
  await brain.engine().undo({ ids: (await brain.engine().history()).slice(0, 4).map(({ id }) => id) });
  await pending(5);
  const clicked = (await brain.engine().queue()).map(({ title }) => title);
  const { y } = await (await workbench.row(workbench.queue, clicked[4])).boundingBox();
  await workbench.clickOnRow(clicked[0], "Reject Proposal");
  await brain.propose("Frost", [OTHER_DAY, FROST]);
  for (const title of clicked.slice(1, 4)) {
    await workbench.page.waitForTimeout(700);
    await workbench.clickOnRow(title, "Reject Proposal");
  }
  expect((await (await workbench.row(workbench.queue, clicked[4])).boundingBox()).y).toBe(y);
  await workbench.row(workbench.queue, "Frost");
  await expect.poll(async () => (await brain.engine().queue()).length).toBe(2);
  expect(await workbench.notices.filter({ hasText: "The list changed" }).count()).toBe(0);
});

test("a new memory opens at full width, alone or with the line that it adds to the index", async () => {
  const said = "Never round a fare up to the next pound.";
  const root = writeFiles(scratchFolder(), {
    "MEMORY.md": "- [Tides](tides.md) — About tides\n",
    ...stores.memory("tides", "High at noon."),
  });
  const model = stores.answering({ claims: () => [stores.claim("s1", said, "Exact fares", { kind: "feedback" })] });
  await openEngine({ root, transcriptFolders: [stores.transcriptOf(said)] }).run({ only: ["mine"], model });
  await openOn(root);
  await workbench.openProposal("Exact fares");
  await workbench.card.getByText("Also adds to MEMORY.md: - [Exact fares](exact-fares.md)").waitFor();
  await workbench.lens("All 2 files").waitFor();
  expect(await workbench.editor.locator(".monaco-diff-editor").count()).toBe(0);
  await workbench.lens("All 2 files").click();
  await workbench.tab.filter({ hasText: "(2 files)" }).waitFor();
  await workbench.line("Exact fares").waitFor();
  await expect.poll(() => workbench.editor.locator(".monaco-diff-editor.side-by-side:visible").count()).toBe(0);
  await press("Control+Enter");
  await expect.poll(() => readFiles(root)["MEMORY.md"]).toContain("exact-fares.md");
});

test("a project's rule leads with its count and words, and shows each time that it was said, in its hover too", async () => {
  const project = makeProject({ "CLAUDE.md": "# Mill\n\nRun the tests with node.\n" });
  project.sessions(["never edit the lock file", "Never edit the lock file!", "please never edit the lock file"]);
  const [{ title }] = await project.run();
  await openOn(project.root);
  expect(await labelOf(title)).toMatch(/^3× Never edit the lock file/);
  await workbench.openProposal(title);
  await workbench.card.getByText("You said this in 3 sessions").waitFor();
  expect(await workbench.card.locator(".quotation").count()).toBe(3);
  await workbench.health.waitFor({ state: "hidden" });
  const isInSight = (node: Element) => node.getBoundingClientRect().bottom <= innerHeight;
  for (const part of [".keys", ".quotation"])
    await expect.poll(() => workbench.card.locator(part).first().evaluate(isInSight)).toBe(true);
  expect(await workbench.card.locator("main").evaluate(() => innerHeight)).toBeGreaterThan(360);
  await workbench.line("Never edit the lock file").waitFor();
  await press("Control+Enter");
  await expect.poll(() => project.read("CLAUDE.md")).toContain("Never edit the lock file");

  await workbench.openFile("CLAUDE.md");
  await workbench.line("Never edit the lock file").click({ position: { x: 80, y: 8 } });
  await workbench.command("Show or Focus Hover");
  const hover = workbench.page.locator(".monaco-hover", { hasText: "You said this in 3 sessions before" });
  await hover.getByText("please never edit the lock file").waitFor();
});
