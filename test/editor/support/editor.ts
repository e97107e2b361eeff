import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, inject } from "vitest";
import { scratchEnvironment, startCodeServer } from "../../../scripts/editor/code-server.mjs";
import { launchBrowser, openWorkbench } from "../../../scripts/editor/workbench.mjs";
import { root } from "../../../scripts/project.mjs";

export function scratchFolder(): string {
  return mkdtempSync(join(inject("scratch"), "brain-"));
}

export function exampleBrain(): string {
  const folder = scratchFolder();
  cpSync(join(root, "examples/brain"), folder, { recursive: true, filter: (file) => !file.endsWith(".sleep-cycle") });
  return folder;
}

/** What the command line says of a brain: a second witness to what the editor shows. */
export function cli(brain: string, ...args: string[]) {
  const env = scratchEnvironment(join(inject("scratch"), "home"));
  return JSON.parse(
    execFileSync(process.execPath, [join(root, "dist/cli.js"), ...args, "--brain", brain, "--json"], { env }),
  );
}

/** One code-server for the file, with the VSIX installed. Gives the function that opens a window, closing the last. */
export function useEditor(options = async () => ({})) {
  let server: Awaited<ReturnType<typeof startCodeServer>>;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let workbench: Awaited<ReturnType<typeof openWorkbench>>;
  let home: string;
  beforeAll(async () => {
    const { extensions = [], ...rest } = await options();
    // No test may look at the servers that this machine really runs.
    rest.machineSettings = { "sleepCycle.model.localPorts": [], ...rest.machineSettings };
    home = scratchFolder();
    server = await startCodeServer(home, { ...rest, extensions: [inject("vsix"), ...extensions] });
    browser = await launchBrowser();
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail" || !workbench) return;
    const folder = join(root, ".vscode-test/failures");
    mkdirSync(folder, { recursive: true });
    await workbench.page.screenshot({ path: join(folder, `${task.name.replace(/\W+/g, "-")}.png`) });
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
  });
  const open = async (folder: string, options = {}) => {
    await workbench?.close();
    workbench = await openWorkbench(browser, server.url, folder, options);
    return workbench;
  };
  return Object.assign(open, { machineSettings: () => join(home, "data/Machine/settings.json") });
}
