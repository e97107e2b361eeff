import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, packVsix } from "../../../scripts/project.mjs";

export default async function setup(project) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "sleep-cycle-editor-")));
  build();
  project.provide("scratch", scratch);
  project.provide("vsix", await packVsix(join(scratch, "sleep-cycle.vsix")));
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
