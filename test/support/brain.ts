// A real brain in a scratch folder, removed when the test ends.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { type EngineOptions, openEngine } from "../../src/engine";

export const TODAY = "2026-12-25";

export function scratchFolder(files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sleep-cycle-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) put(root, path, content);
  return root;
}

export function makeBrain(files: Record<string, string | Buffer> = {}, options: Partial<EngineOptions> = {}) {
  return brainAt(scratchFolder(files), options);
}

export function exampleBrain(name = "brain", options: Partial<EngineOptions> = {}) {
  const root = scratchFolder();
  cpSync(join(import.meta.dirname, "../../examples", name), root, { recursive: true });
  return brainAt(root, options);
}

export function brainAt(root: string, options: Partial<EngineOptions> = {}) {
  const notices: string[] = [];
  const open = (more: Partial<EngineOptions> = {}) =>
    openEngine({
      root,
      now: () => new Date(`${TODAY}T12:00:00`),
      onNotice: (text) => notices.push(text),
      ...options,
      ...more,
    });
  return {
    root,
    notices,
    open,
    /** A new engine each time, as a restart would give. */
    get engine() {
      return open();
    },
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    has: (path: string) => existsSync(join(root, path)),
    write: (path: string, content: string | Buffer) => put(root, path, content),
    edit: (path: string, change: (text: string) => string) =>
      put(root, path, change(readFileSync(join(root, path), "utf8"))),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
    /** Every file's bytes and every folder, apart from `.git` and, unless asked for, the state. */
    snapshot({ state = false } = {}) {
      const entries = readdirSync(root, { recursive: true, withFileTypes: true }).map((entry) => {
        const file = join(entry.parentPath, entry.name);
        return [relative(root, file).replaceAll("\\", "/"), entry.isFile() ? readFileSync(file, "latin1") : ""];
      });
      return Object.fromEntries(
        entries.filter(([path]) => !/^\.git(\/|$)/.test(path) && (state || !path.startsWith(".sleep-cycle"))),
      );
    },
    git: (args: string[], env: Record<string, string> = {}) =>
      execFileSync(
        "git",
        ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=false", ...args],
        {
          cwd: root,
          encoding: "utf8",
          env: { ...process.env, ...env },
          stdio: "pipe",
        },
      ),
  };
}

/** A note with frontmatter. Values are written as given. */
export function note(fields: Record<string, unknown>, body = "") {
  const lines = Object.entries(fields).map(
    ([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.join(", ")}]` : value}\n`,
  );
  return `---\n${lines.join("")}---\n${body && `\n${body}\n`}`;
}

/** `tasks/<id>.md`, open and a few days old unless `fields` say otherwise. Spread it into a brain's files. */
export function task(id: string, title: string, fields: Record<string, unknown> = {}, body = "") {
  const defaults = { id, title: JSON.stringify(title), type: "task", status: "ready", created: "2026-12-20" };
  return { [`tasks/${id}.md`]: note({ ...defaults, ...fields }, body) };
}

/** `daily/YYYYMMDD-daily.md`. */
export function daily(date: string, body: string, fields: Record<string, unknown> = {}) {
  return { [`daily/${date.replaceAll("-", "")}-daily.md`]: note({ type: "daily", ...fields }, body) };
}

function put(root: string, path: string, content: string | Buffer) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
