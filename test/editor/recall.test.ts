// Recall in a real editor: a question, a list of passages, and the passage in its source.
import { expect, test } from "vitest";
import { scratchFolder, useEditor } from "./support/editor";
import { writeFiles } from "./support/files";
import { FROST, garden, SAID, transcriptFiles } from "./support/garden";

const open = useEditor(async () => ({
  machineSettings: { "sleepCycle.transcriptFolders": [writeFiles(scratchFolder(), transcriptFiles())] },
}));

test("a passage opens selected, in its note or its session, and a private note is not listed", async () => {
  const workbench = await open(garden({ "diary.md": "---\nprivate: true\n---\nThe frost killed my orchid.\n" }).root);
  await workbench.ready();
  const ask = async (question: string) => {
    await workbench.command("Recall…");
    await workbench.answer("Ask a question", question);
  };
  const selection = (text: string) => workbench.page.getByText(`(${text.length} selected)`).waitFor();

  await ask("when is the last frost");
  await workbench.choice(FROST).filter({ hasText: "2020-04-02" }).waitFor();
  expect(await workbench.input.innerText()).not.toContain("orchid");
  await workbench.choice(FROST).click();
  await workbench.tab.filter({ hasText: "20200402-daily.md" }).waitFor();
  await selection(FROST);

  await ask("pump in winter");
  await workbench.choice(SAID).filter({ hasText: "user" }).click();
  await workbench.tab.filter({ hasText: "2020-04-03" }).waitFor();
  await selection(`Never. ${SAID}`);

  await ask("zeppelin");
  await workbench.notification("Nothing was found");
});
