import { expect, test } from "vitest";
import { openEngine } from "../../src/engine";
import { aged } from "../tidy/support";
import { scratchFolder, useEditor } from "./support/editor";
import { readFiles, writeFiles } from "./support/files";

const open = useEditor();

test("parts are dropped from a group and put back on their rows, and the rest is accepted", async () => {
  const files = {
    "beds.md": "Six of them.\n",
    "hoe.md": "# Hoe\n",
    "rake.md": "# Rake\n",
    "sieve.md": "",
    "twine.md": "",
  };
  const { root } = aged({ root: writeFiles(scratchFolder(), { ...files, ".obsidian/app.json": "{}" }) });
  await openEngine({ root }).run({ only: ["tidy"] });
  const workbench = await open(root);
  await workbench.ready();
  await workbench.status.click();
  const showing = (count: number) => workbench.tab.filter({ hasText: `Remove ${count} empty notes` }).waitFor();
  const row = await workbench.row(workbench.queue, "Remove 4 empty notes");
  await row.click({ position: { x: 80, y: 10 } });
  await showing(4);
  if ((await row.getAttribute("aria-expanded")) !== "true") await row.locator(".monaco-tl-twistie").click();

  await workbench.clickOnRow("hoe.md has only", "Drop from Group");
  await showing(3);
  await workbench.clickOnRow("sieve.md is empty", "Drop from Group");
  await showing(2);
  await workbench.clickOnRow("sieve.md is empty", "Put Back in Group");
  await showing(3);
  await workbench.editor.locator(".view-line", { hasText: "Rake" }).first().click();
  await workbench.command("Drop from Group");
  await showing(2);
  await workbench.clickInTitleBar("Accept Proposal");
  await expect
    .poll(() =>
      Object.keys(readFiles(root))
        .filter((path) => /^\w+\.md$/.test(path))
        .sort(),
    )
    .toEqual(["beds.md", "hoe.md", "rake.md"]);
});
