import { expect, test } from "vitest";
import { tinyModel } from "../support/tiny-model";
import { scratchFolder, useEditor } from "./support/editor";
import { writeFiles } from "./support/files";

const open = useEditor();

test("with a model from a folder, the installed extension recalls an answer in other words", async () => {
  const brain = writeFiles(scratchFolder(), {
    ".sleep-cycle/config.json": "{}",
    "daily/2026-03-02.md": "The automobile is parked behind the mill.\n",
  });
  const editor = await open(brain);
  await editor.ready();
  const ask = async () => {
    await editor.command("Sleep Cycle: Recall…");
    await editor.answer("Ask a question", "Where is my car?");
  };
  await ask();
  await editor.notification("Nothing was found");

  await editor.command("Sleep Cycle: Match by Meaning…");
  expect(await editor.choice("Download the model").innerText()).toContain("all-MiniLM-L6-v2 (24 MB) from");
  await editor.choice("Copy a model").click();
  await editor.choice("..").waitFor();
  await editor.input.locator(".quick-input-box input").fill(`${writeFiles(scratchFolder(), tinyModel())}/`);
  await editor.choice("onnx").waitFor();
  await editor.input.getByRole("button", { name: "OK" }).click();
  await editor.notification("Meaning is on");
  await ask();
  await editor.choice("The automobile is parked").waitFor();
  await editor.page.keyboard.press("Escape");

  await editor.clearNotifications();
  await editor.command("Sleep Cycle: Match by Meaning…");
  await editor.choice("Turn off").click();
  await editor.page.getByText("Meaning is off").first().waitFor();
  await ask();
  await editor.notification("Nothing was found");
});
