// Runs every check, and ends on one line of totals. Each check that is not a test counts as one each.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasBrowserEditor, hasDesktop } from "./editor/find.mjs";
import { install, node, npm, readJson } from "./project.mjs";

install();
const reports = mkdtempSync(join(tmpdir(), "sleep-cycle-reports-"));
const failures = [];
const notes = [];
let passed = 0;

for (const script of ["lint", "types", "imports", "settings:check", "build"]) {
  console.log(`\n== ${script}`);
  if (npm("run", "--silent", script)) passed++;
  else failures.push(script);
}

vitest("tests", "vitest.config.mjs");
// They take minutes, and need the registry.
if (process.env.CI) vitest("install tests", "test/install/vitest.config.mjs");

if (hasBrowserEditor()) {
  vitest("editor tests", "test/editor/vitest.config.mjs");
} else {
  const desktop = hasDesktop() && vitest("editor tests", "test/editor/vitest.config.mjs") > 0;
  const missing = desktop
    ? "The browser tests did not run: they need code-server and Chromium."
    : "No editor could be had, so no editor test ran. They need VS Code on a desktop, or code-server and Chromium.";
  (process.env.CI ? failures : notes).push(missing);
}

rmSync(reports, { recursive: true, force: true });
console.log(["", ...notes, ...failures.map((failure) => `FAILED: ${failure}`)].join("\n"));
console.log(`${passed} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 ? 1 : 0;

/** Adds a run's results to the totals, and gives the number of tests that ran. */
function vitest(name, config) {
  console.log(`\n== ${name}`);
  const file = join(reports, `${name}.json`);
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const succeeded = node("node_modules/vitest/vitest.mjs", "run", "--config", config, ...reporters);
  const suites = existsSync(file) ? readJson(file).testResults : [];
  const tests = suites.flatMap((suite) => suite.assertionResults);
  const hasFailed = ({ status }) => status === "failed";
  const failed = [
    // With the cause, since a log's end may be all that a reader has.
    ...tests.filter(hasFailed).map((test) => `${test.fullName}\n${test.failureMessages.join("\n").slice(0, 600)}`),
    // A file that could not be loaded or set up has no failed test to show for it.
    ...suites.filter((suite) => hasFailed(suite) && !suite.assertionResults.some(hasFailed)).map((suite) => suite.name),
  ];
  if (!succeeded && failed.length === 0) failed.push(`${name}, outside any test`);
  const good = tests.filter(({ status }) => status === "passed").length;
  passed += good;
  failures.push(...failed);
  return good + failed.length;
}
