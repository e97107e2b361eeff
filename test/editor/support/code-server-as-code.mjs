#!/usr/bin/env node
// Takes the arguments that @vscode/test-electron gives to VS Code, and runs the same suite in code-server.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { startCodeServer } from "../../../scripts/editor/code-server.mjs";
import { launchBrowser, openWorkbench } from "../../../scripts/editor/workbench.mjs";

const args = process.argv.slice(2);
const option = (name) => args.find((arg) => arg.startsWith(`--${name}=`)).slice(name.length + 3);
const folder = args.find((arg) => !arg.startsWith("--"));
const deadline = Date.now() + 900_000;

const server = await startCodeServer(option("user-data-dir"));
const browser = await launchBrowser();
try {
  const payload = ["extensionDevelopmentPath", "extensionTestsPath"].map((name) => [
    name,
    `vscode-remote://${new URL(server.url).host}${pathToFileURL(option(name)).pathname}`,
  ]);
  await openWorkbench(browser, server.url, folder, { payload });
  // A browser tab has no exit code: the suite's results are the only sign that it has finished.
  while (!existsSync(process.env.SLEEP_CYCLE_RESULTS)) {
    if (Date.now() > deadline) throw new Error("The suite did not finish.");
    await setTimeout(200);
  }
} finally {
  await browser.close();
  await server.stop();
}
