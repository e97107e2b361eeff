import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { attempt, parseDay } from "../base";
import type { EngineOptions } from "../engine";
import { meaningPlaces } from "../model/meaning/local-model";
import { STATE_FOLDER } from "../review/state/boundary";
import { grantedFolders, readGrants } from "../transcripts/grants";
import type { UserPlaces } from "../transcripts/project-places";
import { print, warn } from "./terminal";

const LOOKING_UP = ["recall", "rules", "sessions"];

/** The options that every command takes. */
interface CommonOptions {
  readonly brain?: string;
  readonly json?: boolean;
  readonly now?: Date;
  readonly layout?: string;
  readonly set?: readonly [string, unknown][];
  readonly projectFolder?: readonly string[];
  readonly transcripts?: readonly string[];
}

export interface Output {
  readonly json: boolean;
  /** Prints `data` with `--json`, and otherwise the lines for people. */
  output(data: unknown, lines: () => string | readonly string[]): void;
}

export function withCommonOptions(program: Command): Command {
  return program
    .option("--brain <dir>", "the folder of Markdown (default: $ACA_DATA, else the current folder)")
    .option("--json", "print the result as JSON")
    .option("--now <iso-date>", "fix the clock", moment)
    .option("--layout <name>", "override the detected layout")
    .option("--set <key=value>", "override a setting of .sleep-cycle/config.json; repeatable", setting)
    .addOption(
      option(
        "--project-folder <dir>",
        "sessions that ran there are this project's; a path or a pattern; repeatable",
      ).argParser(repeated),
    )
    .addOption(option("--global-store <dir>", "lets a memory store read and write its global files there"));
}

/** A flag that can also be set in the environment: `--mail-tool` as `SLEEP_CYCLE_MAIL_TOOL`, for example. */
export function option(flags: string, description: string): Option {
  const made = new Option(flags, description);
  return made.env(`SLEEP_CYCLE_${made.name().toUpperCase().replaceAll("-", "_")}`);
}

export function outputOf(command: Command): Output {
  const { json = false } = command.optsWithGlobals<CommonOptions>();
  return { json, output: (data, lines): void => print(json ? JSON.stringify(data, undefined, 2) : lines()) };
}

/** The options that every command needs: the brain and its transcripts. They allow no connection or automation. */
export function engineOptionsOf(command: Command): EngineOptions {
  const { brain, now, layout, set = [], transcripts, projectFolder = [] } = command.optsWithGlobals<CommonOptions>();
  const root = resolve(brain ?? (process.env.ACA_DATA || currentBrain(command)));
  const stored = readGrants(root, userPlaces());
  const named = projectFolder.filter(Boolean).map(folderPattern);
  const grants = { ...stored, projectFolders: [...new Set([...(stored.projectFolders ?? []), ...named])] };
  const folders = transcripts ?? [
    ...(process.env.AOPS_SESSIONS?.split(delimiter).filter(Boolean) ?? []),
    ...grantedFolders(root, grants, userPlaces()),
  ];
  const told = new Set<string>();
  return {
    ...grants,
    root,
    now: now && ((): Date => now),
    settings: { ...Object.fromEntries(set), ...(layout ? { layout } : {}) },
    meaning: meaningPlaces(),
    transcriptFolders: folders.map((folder) => resolve(folder)),
    onNotice(message: string): void {
      if (!told.has(message)) warn(message);
      told.add(message);
    },
  };
}

/** The current folder. An agent recalls from wherever it works, so a few commands also look in the folders above. */
function currentBrain(command: Command): string {
  const looksUp = [command, command.parent].some((each) => LOOKING_UP.includes(each?.name() ?? ""));
  for (let folder = resolve("."); looksUp && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, STATE_FOLDER))) return folder;
    if (existsSync(join(folder, ".git"))) break;
  }
  return ".";
}

export function userPlaces(): UserPlaces {
  return { home: homedir(), env: process.env };
}

/** A pattern as it is kept. One that starts from the current folder would mean something else later. */
export function folderPattern(value: string): string {
  return /^\.\.?(?:[\\/]|$)/.test(nonEmpty(value)) ? resolve(value) : value;
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function positive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(value);
}

export function day(value: string): string {
  const parsed = /^\d{4}-\d\d-\d\d/.test(value) ? parseDay(value) : undefined;
  if (!parsed) throw new InvalidArgumentError("It must be a date such as 2026-03-02.");
  return parsed;
}

/** A bare day is noon of that day here, so that it is the same day in every time zone. */
function moment(value: string): Date {
  const time = new Date(day(value) === value ? `${value}T12:00:00` : value);
  if (Number.isNaN(time.getTime()))
    throw new InvalidArgumentError("It must be a date such as 2026-03-02 or 2026-03-02T09:00:00Z.");
  return time;
}

function setting(text: string, earlier: readonly [string, unknown][] = []): [string, unknown][] {
  const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new InvalidArgumentError("Write it as key=value.");
  const parsed = attempt((): unknown => JSON.parse(value));
  return [...earlier, [key, parsed === undefined ? value : parsed]];
}

/** For a flag that narrows a command. An empty value, as from a script's unset variable, must not mean "everything". */
export function nonEmpty(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return value;
}
