/** What the providers that run a coding agent have in common: a scratch folder for each call, and their failures. */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type * as z from "zod";
import { attempt, messageOf } from "../../base";
import { CANCELLED_CALL, type Failure, failure } from "../failures";
import type { ModelPort, ModelReply, ModelRequest, TokenCounts } from "../port";
import { type Exit, findProgram, type Run, runProgram } from "./program";

export interface Agent {
  readonly name: string;
  readonly command: string;
  /** Where to get it, how to sign in, and how to get a newer version. */
  readonly installPage: string;
  readonly signIn: string;
  readonly update: string;
  /** The variables that tie a process to a running session of this agent, which may be what started Sleep Cycle. */
  readonly sessionVariables: RegExp;
}

/** One call's means. Its folder is removed when the call ends. */
export interface Call {
  readonly folder: string;
  /** Writes a file beside the program's working folder, which stays empty, and gives its path. */
  file(name: string, text: string): string;
  run(args: readonly string[], more?: Partial<Pick<Run, "env" | "input" | "endsAt">>): Promise<Exit>;
}

/** For a call that used tokens, but ended before the program counted them. The session puts estimates in their place. */
export const UNCOUNTED: TokenCounts = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

export function agentPort(
  agent: Agent,
  model: string | undefined,
  answer: (request: ModelRequest, call: Call) => Promise<ModelReply>,
): ModelPort {
  return {
    label: model ? `${model} through ${agent.name}` : agent.name,
    async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      const program = findProgram(agent.command);
      if (!program) return notInstalled(agent);
      try {
        return await inScratchFolder((folder) => answer(request, callIn(folder, agent, program, signal)));
      } catch (error) {
        if (signal.aborted) return CANCELLED_CALL;
        return failure(`${agent.name} could not be run (${brief(messageOf(error))}). ${checkThat(agent)}`, true);
      }
    },
  };
}

async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "sleep-cycle-call-"));
  const remove = (): void => attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  process.on("exit", remove);
  try {
    return await work(folder);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

function callIn(folder: string, { sessionVariables }: Agent, program: string, signal: AbortSignal): Call {
  const cwd = join(folder, "empty");
  mkdirSync(cwd);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !sessionVariables.test(name)));
  return {
    folder,
    file(name: string, text: string): string {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    },
    run: (args, more) => runProgram(program, { ...more, args, cwd, signal, env: { ...inherited, ...more?.env } }),
  };
}

/** What a program printed as JSON, if it has the expected shape. */
export function parsed<Value>(json: string, schema: z.ZodType<Value>): Value | undefined {
  return schema.safeParse(attempt((): unknown => JSON.parse(json))).data;
}

/** A program's own words, short enough to go inside a message. */
export function brief(text: string): string {
  return text.replace(/\s+/g, " ").trim().slice(0, 300).replace(/\.$/, "");
}

function checkThat({ command }: Agent): string {
  return `Check that \`${command}\` works in a terminal.`;
}

function notInstalled({ name, command, installPage }: Agent): Failure {
  const cause = `${name} is not installed: there is no \`${command}\` on the PATH`;
  return failure(`${cause}. Install it from ${installPage}, or choose another provider.`, true);
}

export function notSignedIn({ name, signIn }: Agent, detail: string): Failure {
  return failure(`${name} is not signed in (${brief(detail)}). ${signIn}`, true);
}

export function planLimit({ name }: Agent, detail: string): Failure {
  const cause = `The usage limit of your ${name} plan is reached (${brief(detail)})`;
  return failure(`${cause}. Run again when it has reset, or choose another provider.`, true, "no-credit");
}

export function unanswered({ name }: Agent, detail: string): Failure {
  return failure(
    `${name} could not get an answer (${brief(detail)}). Check the connection and try again.`,
    false,
    "unreachable",
  );
}

export function tooOld({ name, update }: Agent, detail: string): Failure {
  return failure(`${name} is too old to run without its tools and instructions (${brief(detail)}). ${update}`, true);
}

/** The program was told to offer the model no tool, and did not obey. */
export function keptTools({ name }: Agent, tools: readonly string[]): Failure {
  const cause = `${name} kept tools that were turned off (${brief(tools.join(", "))}), so it was stopped`;
  return failure(`${cause}. Update Sleep Cycle, or choose another provider.`, true);
}

/** The program ended with neither an answer nor an error of a known kind. The last thing that it said tells most. */
export function crashed(agent: Agent, { code, errors }: Exit): Failure {
  const detail = brief(errors.trim().slice(-300)) || `exit code ${code}`;
  return failure(`${agent.name} stopped without an answer (${detail}). ${checkThat(agent)}`, false, "setup");
}
