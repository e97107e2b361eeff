// Slips of the hand and changes of mind, none of which may write or send what the person did not mean to.
import { afterAll, expect, test } from "vitest";
import { emptyAnswer } from "../support/answers";
import { startLoopback } from "../support/loopback";
import { useEditor } from "./support/editor";
import { readFiles } from "./support/files";
import { CROPS, DAY, fact, garden } from "./support/garden";

let release = () => {};
const loopback = await startLoopback(async (request) => {
  if (request.system.includes("test of the connection")) return { answer: { ready: true } };
  await new Promise<void>((resolve) => {
    release = resolve;
  });
  return { answer: emptyAnswer(request) };
});
afterAll(() => loopback.close());

const open = useEditor(async () => ({ settings: { "files.autoSave": "off" } }));
let workbench: Awaited<ReturnType<typeof open>>;
let brain: ReturnType<typeof garden>;

const decided = async () => (await brain.engine().history()).map(({ title, verdict }) => `${verdict} ${title}`).sort();
const anyDecided = (crop: string) => expect.stringContaining(crop);

async function showing(crop: string): Promise<void> {
  await workbench.tab.filter({ hasText: crop }).waitFor();
  await workbench.line(`${crop} grow`).waitFor();
}

test("a second press, a held key and a double click each decide only the proposal that was shown", async () => {
  brain = garden();
  for (const crop of CROPS.slice(0, 6)) await brain.propose(crop, [DAY, fact(crop)]);
  workbench = await open(brain.root);
  const { keyboard } = workbench.page;
  await workbench.ready();
  await workbench.command("Focus on Review Queue View");
  await workbench.openProposal("Beans");
  await workbench.line("Beans grow").click();

  await keyboard.down("Control");
  await keyboard.press("Enter", { delay: 100 });
  await keyboard.press("Enter");
  await keyboard.up("Control");
  await showing("Carrots");
  expect(await decided()).toEqual([anyDecided("Beans")]);

  // The key repeats from the moment that its first press has been acted on, until well after the next diff is drawn.
  await keyboard.down("Control");
  await keyboard.down("Enter");
  await expect.poll(decided, { interval: 10 }).toHaveLength(2);
  let isDrawn = false;
  const drawn = showing("Garlic").then(() => {
    isDrawn = true;
  });
  for (let left = 30; left > 0; left -= Number(isDrawn)) await keyboard.down("Enter");
  await drawn;
  await keyboard.up("Enter");
  await keyboard.up("Control");
  await workbench.page.getByText("A key that is held down").waitFor();

  const row = await workbench.row(workbench.queue, "Kale");
  await row.hover();
  await row.getByRole("button", { name: "Reject Proposal" }).dblclick({ delay: 60 });
  await expect.poll(async () => (await workbench.figures()).pending).toBe(3);
  expect(await decided()).toEqual(["Beans", "Carrots", "Kale"].map(anyDecided));
});

test("a new note that has been emptied is not written, and can be rejected", async () => {
  const original = readFiles(brain.root);
  await workbench.openProposal("Garlic");
  await workbench.line("Garlic grow").click();
  await workbench.page.keyboard.press("Control+a");
  await workbench.page.keyboard.press("Delete");
  await workbench.line("Garlic grow").waitFor({ state: "hidden" });
  await workbench.clickInTitleBar("Accept");
  expect(await workbench.notification("reject the proposal")).toContain("garlic.md");
  await workbench.clearNotifications();
  await workbench.clickInTitleBar("Reject");
  await showing("Leeks");
  expect(readFiles(brain.root)).toEqual(original);
});

test("choosing no model stops a running cycle, which sends nothing more", async () => {
  await workbench.command("Sleep Cycle: Connect a Model");
  await workbench.choice("By its address").click();
  await workbench.answer("base URL", loopback.url);
  await workbench.answer("model's name", "small-local");
  await workbench.notification("send the notes");
  loopback.requests.length = 0;
  await workbench.clearNotifications();
  await workbench.command("Run Sleep Cycle");
  await workbench.dialog.getByRole("button", { name: "Send", exact: true }).click();
  await expect.poll(() => loopback.requests.length).toBeGreaterThan(0);

  await workbench.command("Sleep Cycle: Connect a Model");
  await workbench.choice("No text goes to a model").click();
  await workbench.notification("Cycles will run with no model");
  const sent = loopback.requests.length;
  release();
  await workbench.notification("has stopped sending");
  await workbench.notification("The cycle was cancelled");
  expect(loopback.requests).toHaveLength(sent);
});
