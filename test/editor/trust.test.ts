import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, exampleBrain, useEditor } from "./support/editor";

const open = useEditor(async () => ({ askForTrust: true }));

test("in an untrusted workspace only health works, until trust is given", async () => {
  const brain = exampleBrain();
  const workbench = await open(brain);
  await workbench.ready();
  expect(await workbench.figures()).toEqual({ score: cli(brain, "health").score, pending: undefined });
  await workbench.status.click();
  await workbench.row(workbench.health, "Flat tasks");
  await workbench.queue.getByText("need a trusted workspace").waitFor();

  await workbench.command("Run Sleep Cycle");
  await workbench.notification("only measures graph health");
  expect(existsSync(join(brain, ".sleep-cycle"))).toBe(false);

  await workbench.queue.getByRole("button", { name: "Manage Workspace Trust" }).click();
  await workbench.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(async () => (await workbench.figures()).pending).toBe(0);
  await workbench.row(workbench.queue, "Pending candidates");
});
