// A repository of code, and a folder in which its sessions pile up.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { EngineOptions, RunOptions } from "../../src/engine";
import { makeBrain, scratchFolder } from "../support/brain";
import { claude, codexItem, codexMeta, jsonl } from "../transcripts/fixtures";

export const CODE = { "package.json": '{ "scripts": { "test": "node --test" } }', "lib/mill.js": "" };
const TASKS = ["Sort the sacks by weight", "Speed up the hopper", "Rename the sieve class", "Print a flour label"];

interface Session {
  readonly day?: string;
  readonly agent?: "claude" | "codex";
  readonly reply?: string;
  /** With none, the session opens with the person's first turn. */
  readonly task?: string | null;
}

export function makeProject(
  files: Record<string, string> = {},
  options: Partial<EngineOptions> = {},
  code = CODE as object,
) {
  const folder = scratchFolder();
  const brain = makeBrain({ ...code, ...files }, { transcriptFolders: [folder], ...options });
  const commit = (message = "Start") => [
    brain.git(["add", "-A"]),
    brain.git(["commit", "-qm", message, "--allow-empty"]),
  ];
  brain.git(["init", "-q"]);
  commit();
  let count = 0;

  /** Adds a session on a day of its own, and gives its id. */
  function session(said: string | string[], { day, agent = "claude", reply = "Done.", task }: Session = {}) {
    const n = ++count;
    const id = `${String(n).padStart(8, "0")}-0000-4000-8000-000000000000`;
    const date = day ?? new Date(Date.UTC(2026, 8, n)).toISOString().slice(0, 10);
    const time = (turn: number) => new Date(Date.parse(`${date}T13:00:00Z`) + n * 60_000 + turn * 1000).toISOString();
    const turns = [task === null ? [] : (task ?? `${TASKS[n % TASKS.length]} number ${n}`), said]
      .flat()
      .flatMap((text) => [text, reply]);
    const role = (turn: number) => (turn % 2 ? "assistant" : "user");
    const records =
      agent === "claude"
        ? turns.map((text, turn) => {
            const message = { role: role(turn), id: `m${n}-${turn}`, content: [{ type: "text", text }] };
            return claude(turn + 1, role(turn), "", { message, sessionId: id, cwd: brain.root, timestamp: time(turn) });
          })
        : [
            { ...codexMeta({ id, cwd: brain.root }), timestamp: time(0) },
            ...turns.map((text, turn) => ({ ...codexItem(role(turn), text), timestamp: time(turn) })),
          ];
    writeFileSync(join(folder, `${id}.jsonl`), jsonl(...records));
    return id;
  }

  async function run(how: RunOptions = {}) {
    await brain.open().run(how);
    return (await brain.open().queue()).filter(({ kind }) => kind === "rule");
  }

  return {
    ...brain,
    folder,
    commit,
    session,
    /** Says each in a session of its own. */
    sessions: (said: (string | string[])[], how: Session = {}) => said.map((each) => session(each, how)),
    run,
    titles: async (how: RunOptions = {}) => (await run(how)).map(({ title }) => title),
    async acceptAll(how: RunOptions = {}) {
      for (const { id } of await run(how)) await brain.open().accept([id]);
    },
    async questions(how: RunOptions = {}) {
      await run(how);
      return (await brain.open().queue()).filter(({ kind }) => kind === "question");
    },
  };
}

export const thrice = <Said>(said: Said) => [said, said, said];
