// Runs host/suite.ts inside a real extension host, and reports each of its cases.
import { cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { downloadAndUnzipVSCode, runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, inject, test } from "vitest";
import { scratchEnvironment } from "../../scripts/editor/code-server.mjs";
import { findChromium, findCodeServer, hasBrowserEditor, hasDesktop } from "../../scripts/editor/find.mjs";
import { root } from "../../scripts/project.mjs";
import { BRAIN } from "./host/brain";
import { writeFiles } from "./support/files";

async function findEditor(): Promise<string | undefined> {
  if (hasDesktop()) {
    try {
      return await downloadAndUnzipVSCode({ cachePath: join(root, ".vscode-test") });
    } catch (error) {
      console.warn(`VS Code could not be downloaded: ${error}`);
    }
  }
  return hasBrowserEditor() ? join(root, "test/editor/support/code-server-as-code.mjs") : undefined;
}

async function runSuite(editor: string): Promise<{ name: string; error?: string }[]> {
  const folder = mkdtempSync(join(inject("scratch"), "h"));
  const results = join(folder, "results.json");
  // The editor gives `vscode` to a file as the extension whose folder holds it.
  const suite = join(root, "dist/test/suite.js");
  const entryPoints = [join(root, "test/editor/host/suite.ts")];
  await build({ entryPoints, outfile: suite, bundle: true, platform: "node", external: ["vscode"] });
  cpSync(join(root, "examples/ijfw/.ijfw"), join(folder, "brain/.ijfw"), { recursive: true });
  const failure = await runTests({
    vscodeExecutablePath: editor,
    extensionDevelopmentPath: root,
    extensionTestsPath: suite,
    launchArgs: [
      writeFiles(join(folder, "brain"), BRAIN),
      `--user-data-dir=${join(folder, "u")}`,
      `--extensions-dir=${join(folder, "x")}`,
      "--use-inmemory-secretstorage",
    ],
    extensionTestsEnv: {
      ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
      ...scratchEnvironment(join(folder, "home")),
      SLEEP_CYCLE_CODE_SERVER: findCodeServer(),
      SLEEP_CYCLE_CHROMIUM: findChromium(),
      SLEEP_CYCLE_RESULTS: results,
    },
  }).catch((error) => error);
  if (!existsSync(results)) throw new Error(`The suite left no results: ${failure}`);
  return JSON.parse(readFileSync(results, "utf8"));
}

const editor = await findEditor();
if (editor) for (const { name, error } of await runSuite(editor)) test(name, () => expect(error).toBeUndefined());
else test.skip("no editor could be had");
