/**
 * `git/` is all that talks to git and GitHub. `Repository` runs the `git` program, and the other files build on it:
 * reading history, committing to the current branch, and making commits aside for a pull request. When any of that
 * should happen is the engine's decision.
 */
import { execFile, spawnSync } from "node:child_process";
import { Refusal } from "../base";

export const REMOTE = "origin";
const NETWORK_MS = 5 * 60_000;
/** A repository's own configuration can name programs to run. The first two options switch those off. */
const OPTIONS = ["-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "--literal-pathspecs"];
const FALLBACK_IDENTITY = ["-c", "user.name=Sleep Cycle", "-c", "user.email=sleep-cycle@localhost"];

/** Git, run in a brain's folder, which may lie below the top of its repository. Paths are relative to that folder. */
export class Repository {
  private identity: readonly string[] | undefined;

  constructor(
    readonly folder: string,
    private readonly env: Readonly<Record<string, string>> = {},
  ) {}

  /** Undefined where git is missing, or the folder is in no repository. */
  static at(folder: string): Repository | undefined {
    const repository = new Repository(folder);
    return repository.ask(["rev-parse", "--is-inside-work-tree"]) === "true" ? repository : undefined;
  }

  /** The folder's path from the top: empty, or ending in `/`. */
  prefix(): string {
    return this.run(["rev-parse", "--show-prefix"]);
  }

  /** Undefined where HEAD is detached. */
  branch(): string | undefined {
    return this.ask(["symbolic-ref", "--quiet", "HEAD"])?.replace(/^refs\/heads\//, "");
  }

  commitOf(name: string): string | undefined {
    return this.ask(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  }

  contains(commit: string, ancestor: string): boolean {
    return this.ask(["merge-base", "--is-ancestor", ancestor, commit]) !== undefined;
  }

  /** Runs a command and gives its output, without the last line end. A failure is a `Refusal` in git's own words. */
  run(args: readonly string[], input?: string): string {
    const { status, stdout, stderr, error } = this.spawn(args, input);
    if (status !== 0) throw failure(args, error?.message ?? (stderr.toString() || stdout.toString()));
    return stdout.toString().replace(/\n$/, "");
  }

  /** Like `run`, but a failure only means "no" and gives undefined. */
  ask(args: readonly string[], input?: string): string | undefined {
    const { status, stdout } = this.spawn(args, input);
    return status === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  /** Runs a command that has `-z`, and gives the items of its output. */
  list(args: readonly string[]): string[] {
    return this.run(args).split("\0").filter(Boolean);
  }

  /** Runs a command that makes a commit. Where no author is configured, the author is Sleep Cycle. */
  author(args: readonly string[], input?: string): string {
    this.identity ??= this.ask(["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"])
      ? []
      : FALLBACK_IDENTITY;
    return this.run([...this.identity, ...args], input);
  }

  /** Runs a command that reaches the remote. It never asks for a password. */
  remote(args: readonly string[]): Promise<void> {
    return new Promise((resolve, reject) => {
      execFile("git", [...OPTIONS, ...args], { ...this.options(), timeout: NETWORK_MS }, (error, _stdout, stderr) =>
        error ? reject(failure(args, stderr || error.message)) : resolve(),
      );
    });
  }

  /** The texts of blobs, from one process. */
  blobs(hashes: readonly string[]): string[] {
    if (hashes.length === 0) return [];
    const { status, stdout, stderr } = this.spawn(["cat-file", "--batch"], `${hashes.join("\n")}\n`);
    if (status !== 0) throw failure(["cat-file"], stderr.toString());
    let offset = 0;
    return hashes.map((hash) => {
      const start = stdout.indexOf("\n", offset) + 1;
      const size = Number(stdout.toString("utf8", offset, start).split(" ")[2]);
      if (Number.isNaN(size)) throw failure(["cat-file"], `${hash} is missing`);
      offset = start + size + 1;
      return stdout.toString("utf8", start, start + size);
    });
  }

  /** Merges two commits without touching any file. */
  merge(ours: string, theirs: string): { readonly tree: string } | { readonly conflicts: readonly string[] } {
    const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
    const { status, stdout, stderr } = this.spawn(args);
    const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
    if (status === 129) throw new Refusal("Merging needs git 2.38 or later.");
    if (!tree) throw failure(args, stderr.toString());
    return status === 0 ? { tree } : { conflicts };
  }

  private spawn(args: readonly string[], input?: string): ReturnType<typeof spawnSync> & { stdout: Buffer } {
    const result = spawnSync("git", [...OPTIONS, ...args], { ...this.options(), input });
    return { ...result, stdout: result.stdout ?? Buffer.alloc(0), stderr: result.stderr ?? Buffer.alloc(0) };
  }

  private options(): { cwd: string; env: NodeJS.ProcessEnv; maxBuffer: number; windowsHide: boolean } {
    const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", ...this.env };
    return { cwd: this.folder, env, maxBuffer: 1 << 29, windowsHide: true };
  }
}

function failure(args: readonly string[], output: string): Refusal {
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  const cause = output
    .replace(/^hint:.*$/gm, "")
    .replace(/\/\/[^/\s]*@/g, "//")
    .replace(/\s+/g, " ")
    .trim();
  return new Refusal(`git ${command} failed: ${cause.replace(/\.?$/, ".")}`);
}
