// Recall in a real editor: a question, a list of passages, and the passage in its source.
import { expect, test } from "vitest";
import { scratchFolder, useEditor } from "./support/editor";
import { writeFiles } from "./support/files";
import { FROST, garden, SAID, transcriptFiles } from "./support/garden";

const ovens = Object.fromEntries(
  ["red", "blue", "green", "grey", "white", "black"].map((id) => {
    const message = { role: "user", content: `Mend the ${id} oven.` };
    const record = { type: "user", uuid: id, sessionId: id, timestamp: "2020-05-01T12:00:00Z", message };
    return [`${id}.jsonl`, `${JSON.stringify(record)}\n`];
  }),
);
const open = useEditor(async () => ({
  machineSettings: {
    "sleepCycle.transcriptFolders": [writeFiles(scratchFolder(), { ...transcriptFiles(), ...ovens })],
  },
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

test("pending sessions are counted among all, and go by how they begin", async () => {
  const workbench = await open(writeFiles(scratchFolder(), { ".sleep-cycle/config.json": "{}", "a.md": "# A\n" }));
  await workbench.ready();
  await workbench.status.click();
  await workbench.unfold("next 5 of 7 sessions");
  await workbench.row(workbench.queue, /Mend the \w+ oven/);
});
