import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, useEditor } from "./support/editor";
import { writeFiles } from "./support/files";

let project: string;
const open = useEditor(async () => {
  const files = { "go.mod": "module kiln\n", "main.go": "package main\n", "AGENTS.md": "# Kiln\n\n- Be brief.\n" };
  project = realpathSync(writeFiles(scratchFolder(), files));
  const session = (id: string, cwd: string) => {
    const message = { role: "user", content: `Mend the ${id} oven. Always run go vet before you commit.` };
    const record = { type: "user", uuid: id, sessionId: id, cwd, timestamp: "2026-12-01T12:00:00Z", message };
    return [`projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${id}.jsonl`, `${JSON.stringify(record)}\n`];
  };
  const sessions = [...["red", "blue", "green"].map((id) => session(id, project)), session("other", `${project}-old`)];
  const claude = writeFiles(scratchFolder(), Object.fromEntries(sessions));
  return { env: { CLAUDE_CONFIG_DIR: claude, XDG_CONFIG_HOME: scratchFolder() } };
});

test("a project asks once for its own sessions, and one of them can be excluded", async () => {
  const workbench = await open(project);
  await workbench.ready();
  const confirm = () => workbench.input.getByRole("button", { name: "OK" }).click();
  const said = await workbench.runCycle(async () => {
    await workbench.choice("3 sessions, and 1 of other projects").click();
    await confirm();
  });
  // The rule, and the line about recall.
  expect(said).toContain("2 new proposals");
  expect(existsSync(join(project, "knowledge"))).toBe(false);

  await workbench.command("Exclude Sessions…");
  await workbench.choice("2026-12-01 · Mend the blue oven").click();
  await confirm();
  await workbench.command("Choose Transcript Folders…");
  await workbench.choice("2 sessions, and 1 of other projects").waitFor();
});
