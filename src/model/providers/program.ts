/** Finds another program, runs it, and ends it together with whatever it started. */
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, isAbsolute, relative } from "node:path";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import which from "which";
import { attempt } from "../../base";

const IS_WINDOWS = process.platform === "win32";
/** How long a program may take to tidy up before it is killed. */
const GRACE_MS = 2000;
const KEPT_ERROR_CHARACTERS = 4000;

/** A command's file. The current folder does not count, as it would on Windows: a brain may come from anybody. */
export function findProgram(command: string): string | undefined {
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(delimiter).filter(isAbsolute);
  return which
    .sync(command, { all: true, nothrow: true })
    ?.find((file) => isAbsolute(file) && folders.some((folder) => relative(folder, dirname(file)) === ""));
}

export interface Run {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  readonly signal: AbortSignal;
  /** Sees each line of output as it comes. Giving true ends the program. */
  endsAt?(line: string): boolean;
}

export interface Exit {
  /** Null when the program was ended by a signal. */
  readonly code: number | null;
  readonly output: string;
  readonly errors: string;
}

/** Resolves once the program is gone. It throws if the program cannot be started, or if `signal` is aborted. */
export async function runProgram(file: string, { args, cwd, env, input, signal, endsAt }: Run): Promise<Exit> {
  signal.throwIfAborted();
  // npm installs a script that starts the real program, so both get a process group that can be ended as one.
  const child = spawn(file, [...args], { cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  let timer: NodeJS.Timeout | undefined;
  const kill = (): void => signalAll(child, "SIGKILL");
  const end = (): void => {
    signalAll(child, "SIGTERM");
    timer ??= setTimeout(kill, GRACE_MS);
  };
  signal.addEventListener("abort", end);
  process.on("exit", kill);

  const lines: string[] = [];
  let errors = "";
  if (child.stdout) {
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (timer) return;
      lines.push(line);
      if (endsAt?.(line)) end();
    });
  }
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  // A program that stops before it has read its input says why in its own output.
  child.stdin?.on("error", () => undefined).end(input);
  try {
    const [code] = (await once(child, "close")) as [number | null];
    signal.throwIfAborted();
    return { code, output: lines.join("\n"), errors };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
    process.off("exit", kill);
  }
}

function signalAll({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (!IS_WINDOWS) return void attempt(() => process.kill(-pid, signal));
  spawn.sync(findProgram("taskkill") ?? "taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
}
