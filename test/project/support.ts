import { join } from "node:path";
import { brainAt, scratchFolder } from "../support/brain";

export const CODE = { "Cargo.toml": "[package]\n", "src/main.rs": "fn main() {}\n", "docs/firing.md": "# Firing\n" };

/** A committed repository in `<parent>/kiln`, so that others can lie beside it. */
export function repository(files: Record<string, string> = {}, options = {}) {
  const inKiln = Object.entries({ ...CODE, ...files }).map(([path, text]) => [`kiln/${path}`, text]);
  const parent = scratchFolder(Object.fromEntries(inKiln));
  const project = brainAt(join(parent, "kiln"), options);
  for (const args of [
    ["init", "-qb", "main"],
    ["add", "-A"],
    ["commit", "-qm", "Start"],
  ])
    project.git(args);
  return Object.assign(project, { parent });
}

/** A Claude Code session of one turn. */
export function ranIn(cwd: string | undefined, id: string, said = "The kiln needs nine hours to cool.") {
  const record = { type: "user", uuid: id, sessionId: id, cwd, timestamp: "2026-12-01T12:00:00Z" };
  return `${JSON.stringify({ ...record, parentUuid: null, message: { role: "user", content: said } })}\n`;
}

export const claudeName = (path: string) => path.replace(/[^a-zA-Z0-9]/g, "-");
export const idsIn = async (engine) => (await engine.transcripts()).map(({ id }) => id).sort();
