/** Puts cycles and queue items into words, so that every place that shows one says the same. */

import type * as vscode from "vscode";
import { clipped, counted, DATE_UNKNOWN, Refusal, stemOf } from "../base";
import type { CycleReport, ListedClaim, ListedPart, QueueItem } from "../engine/types/engine";
import type { Action, Cause } from "../engine/types/orientation";
import type { FailureKind } from "../model/port";
import type { Evidence } from "../review/claims/claim";
import { plain } from "../server/text";
import type { Actions } from "./messages";
import { CLOSING_COUNT } from "./row-names";

export function logCycle(report: CycleReport, log: vscode.LogOutputChannel): void {
  log.info(`Cycle ${report.id}, with ${report.model ?? "no model"}`);
  for (const { message, phases } of report.failures ?? []) log.error(`${message} (${phases.join(", ")})`);
  for (const { name, status, reason, remarks, failure } of report.phases) {
    log.info(`${name} ${status}: ${status === "failed" ? (failure?.summary ?? "see above") : reason}`);
    for (const remark of remarks) log.info(`  ${remark}`);
  }
  const { calls, inputTokens, outputTokens } = report.usage;
  if (calls > 0) log.info(`${counted(calls, "call")}, ${inputTokens} tokens in and ${outputTokens} out`);
  if (report.reason) log.info(`It was due: ${report.reason}`);
  for (const { id, title, status } of report.accepted ?? []) log.info(`Without review, ${status} ${id}: ${title}`);
  for (const step of report.next) log.info(`Next: ${step}`);
}

/** The words, the icon and the command of each thing that the person can be advised to do. */
export const STEPS: Readonly<Record<Action, { label: string; icon: string; command: string }>> = {
  review: { label: "Review", icon: "checklist", command: "sleepCycle.next" },
  run: { label: "Run Sleep Cycle", icon: "play", command: "sleepCycle.run" },
  "connect-model": { label: "Connect a Model", icon: "plug", command: "sleepCycle.connectModel" },
  "allow-transcripts": {
    label: "Allow Transcripts",
    icon: "comment-discussion",
    command: "sleepCycle.chooseTranscripts",
  },
  "read-recent": { label: "Read Recent Notes", icon: "calendar", command: "sleepCycle.readRecent" },
};

/** A button for each of these that has an action. */
export function buttonsFor(steps: readonly Pick<Cause, "action" | "notes">[]): Actions {
  return Object.fromEntries(
    steps.flatMap(({ action, notes }): [string, Actions[string]][] => {
      if (!action) return [];
      const { label, command } = STEPS[action];
      return [[label, notes ? [command, notes] : [command]]];
    }),
  );
}

export const CONNECT = buttonsFor([{ action: "connect-model" }]);
const AGAIN: Actions = { "Run Again": ["sleepCycle.run"] };

/** The buttons that mend each kind of failure. */
const REMEDIES: Readonly<Record<FailureKind, Actions>> = {
  setup: CONNECT,
  unreachable: { ...AGAIN, ...CONNECT },
  "no-credit": CONNECT,
  busy: AGAIN,
  slow: CONNECT,
  "bad-answer": CONNECT,
  "too-long": CONNECT,
  "cut-off": CONNECT,
  refused: {},
};

/** The button that mends what a command was refused for, if there is one. */
export function remedyFor(error: unknown): Actions {
  return error instanceof Refusal && error.code === "no-model" ? CONNECT : {};
}

/** Each cause once, with its buttons. Nothing where no phase failed. */
export function failureNotice({ failures, phases }: CycleReport): { words: string; actions: Actions } | undefined {
  if (!failures) return undefined;
  const failed = phases.filter(({ status }) => status === "failed");
  const which = failed.length === 1 ? `The phase ${failed[0]?.name}` : counted(failed.length, "phase");
  return {
    words: `${failures.map(({ message }) => message).join(" ")} ${which} failed.`,
    actions: Object.assign({}, ...failures.map(({ kind }) => kind && REMEDIES[kind])),
  };
}

/** Empty where nothing was accepted without review. */
export function acceptedWords({ accepted = [] }: CycleReport): string {
  const count = accepted.filter(({ status }) => status === "accepted").length;
  return count === 0 ? "" : `${counted(count, "proposal")} accepted automatically; History can undo each.`;
}

export const CHECKS: Readonly<Record<ListedClaim["check"], string>> = {
  verbatim: "These are the source's own words.",
  judged: "A model found this wording true to its quotations, in a request of its own.",
  unchecked: "Its quotations are in the source, but no model has judged this wording.",
};

/** Something that the person should know before deciding on an item. */
export interface Remark {
  readonly icon: string;
  readonly text: string;
  readonly isDoubt: boolean;
  /** The id of another proposal that it refers to. */
  readonly about?: string;
}

export function remarksOn(item: QueueItem, queue: readonly QueueItem[]): Remark[] {
  const doubt = (icon: string, text: string): Remark => ({ icon, text, isDoubt: true });
  const { qa } = item;
  return [
    ...(qa && !qa.passed ? [doubt("error", `QA failed: ${qa.reason}`)] : []),
    ...item.flags.map((flag) => doubt("warning", `Check: ${flag}`)),
    // A removal carries nothing over, as its title says.
    ...(item.kind === "remove" ? [] : item.losses).map((line) => doubt("diff-removed", `Not carried over: ${line}`)),
    ...(item.alongside ?? []).map(({ path, line }) => ({
      icon: "diff-added",
      text: `Also adds to ${path}: ${line}`,
      isDoubt: false,
    })),
    ...queue
      .filter(({ id }) => item.requires.includes(id))
      .map(({ id, title }) => ({ icon: "references", text: `Also accepts: ${title}`, isDoubt: false, about: id })),
    ...(qa?.passed ? [{ icon: "verified", text: `QA passed: ${qa.reason}`, isDoubt: false }] : []),
  ];
}

/** Both parents of a task that is to move. Nothing for any other item. */
export function moveOf({ parent, parentTitle = parent, formerParentTitle }: QueueItem): string | undefined {
  const from = formerParentTitle === undefined ? "no parent" : `“${formerParentTitle}”`;
  return parentTitle === undefined ? undefined : `From ${from} to “${parentTitle}”`;
}

/** What a part of a group changes. The folders of its file are left out, since its neighbours begin with them too. */
export function partWords({ line, files: [path = ""] }: ListedPart): string {
  return line.startsWith(path) ? line.slice(path.lastIndexOf("/") + 1) : line;
}

/** A longer tab would push the buttons beside it out of sight. */
const LONGEST_TAB = 64;

export function tabTitle(title: string): string {
  const [counts = ""] = CLOSING_COUNT.exec(title) ?? [];
  return clipped(plain(title.slice(0, title.length - counts.length)), LONGEST_TAB - counts.length) + counts;
}

/** Who said it, when and where: "user · 2026-03-02 · transcript 96a03f98". */
export function citation({ source, origin, speaker, date, session }: Evidence): string {
  const place = session ? `transcript ${session.slice(0, 8)}` : origin === "note" ? stemOf(source) : source;
  return [speaker, date ?? DATE_UNKNOWN, place !== date && place].filter(Boolean).join(" · ");
}
