/** What may happen unattended, from flags and the environment. No file in the brain can turn it on. */

import { type Command, InvalidArgumentError, Option } from "commander";
import type { Automation, EngineOptions, GitHubAccess, MechanicalKind, TrustLevel } from "../engine";
import { MECHANICAL_KINDS } from "../engine/types/automation";
import { option } from "./options";

interface AutomationFlags extends Omit<Automation, "mechanical"> {
  readonly auto?: readonly MechanicalKind[];
  readonly forPr?: boolean;
  readonly base?: string;
}

export const TRUST = option("--trust <level>", "1 to 4; see `sleep-cycle trust`").argParser(level);
export const COMMIT = new Option("--commit", "commit the changes and the shared state (default: $SLEEP_CYCLE_COMMIT)");
export const BASE = new Option(
  "--base <branch>",
  "the branch that pull requests merge into (default: the current one)",
);

export function withAutomationOptions(run: Command): Command {
  const kinds = `apply these kinds without review, or all: ${MECHANICAL_KINDS.join(",")}`;
  return run
    .option("--if-due", "run only if the gates minHours and minSessions allow it")
    .addOption(TRUST)
    .addOption(option("--auto <kinds>", kinds).argParser(mechanicalKinds))
    .addOption(COMMIT)
    .option("--pull", "pull before the cycle and at its end (default: $SLEEP_CYCLE_PULL)")
    .option("--push", "push at the end of the cycle (default: $SLEEP_CYCLE_PUSH)")
    .option("--for-pr", "ask GitHub about earlier pull requests, and leave knowledge to `pr` (default on Actions)")
    .addOption(BASE);
}

export function automationOf(command: Command): Pick<EngineOptions, "automation" | "github"> {
  const { trust, auto, commit, pull, push, forPr, base } = command.opts<AutomationFlags>();
  const automation = {
    trust,
    mechanical: auto,
    commit: commit ?? isOn("SLEEP_CYCLE_COMMIT"),
    pull: pull ?? isOn("SLEEP_CYCLE_PULL"),
    push: push ?? isOn("SLEEP_CYCLE_PUSH"),
  };
  const access = accessOf(base);
  if (forPr && !access) command.error("error: --for-pr needs GITHUB_TOKEN");
  // A token that happens to be set in a shell must not be enough to send a cycle to the network.
  const follows = command.name() === "run" && (forPr || access?.repository || access?.apiUrl);
  return { automation, github: follows || command.name() === "pr" ? access : undefined };
}

function accessOf(base: string | undefined): GitHubAccess | undefined {
  const [token, apiUrl, repository] = ["TOKEN", "API_URL", "REPOSITORY"].map(
    (name) => process.env[`GITHUB_${name}`]?.trim() || undefined,
  );
  return token ? { token, apiUrl, repository, base } : undefined;
}

function isOn(variable: string): boolean {
  return /^(1|true|yes)$/i.test(process.env[variable] ?? "");
}

/** An empty text means level 1, since GitHub Actions passes an unset variable as an empty one. */
function level(text: string): TrustLevel {
  if (!/^[1-4]?$/.test(text)) throw new InvalidArgumentError("It must be 1, 2, 3 or 4.");
  return Number(text || 1) as TrustLevel;
}

function mechanicalKinds(text: string): readonly MechanicalKind[] {
  if (text === "all") return MECHANICAL_KINDS;
  return (text.match(/[^,\s]+/g) ?? []).map((name) => {
    const kind = MECHANICAL_KINDS.find((each) => each === name);
    if (!kind) throw new InvalidArgumentError(`"${name}" is not one of ${MECHANICAL_KINDS.join(", ")}.`);
    return kind;
  });
}
