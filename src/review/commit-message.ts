/**
 * Every commit message that is read back, with its parser. They are all that a fresh clone knows of a proposal, so
 * their wording is a stored format.
 */
import { clipped, counted } from "../base";
import type { Shared } from "../brain/shared-view";
import { inertLine } from "../git/inert";
import { spaced } from "../search";
import { isLive } from "./groups";
import { checksOf, evidenceOf, type Proposal } from "./proposal";
import { isFromOutside, quotesOutside } from "./sharing";

const QUOTES = 8;
const WITHHELD = "the details stay on the machine that made it";
const FLAG = "Flag: ";
const VERBS = { accepted: "Accept", rejected: "Reject", undone: "Undo" } as const;
const LEFT_OUT = "This also holds what an earlier commit failed to take.";
const TRAILER = /^Sleep-Cycle-(\w+): (.*)$/gm;

export type Trailer = readonly ["Proposal" | "Question" | "Waits" | "Records", string];

export interface BranchCommit {
  readonly title: string;
  /** The reason, QA's judgement, flags and evidence. */
  readonly details: readonly string[];
  readonly flags: readonly string[];
  /** Nothing for a commit that holds no proposal. */
  readonly id: string | undefined;
  readonly questions: readonly string[];
  /** Why it needs a person. */
  readonly waits: string | undefined;
}

/**
 * `written` is the text of the files that the commit changes. A transcript or a message is quoted only if that quotes it,
 * and remarks on it are cut to their verdicts, since they may repeat any of its words.
 */
export function detailsOf(proposal: Shared<Proposal>, written: string): string[] {
  const { reason, qa, flags, losses = [] } = proposal;
  const isOutside = quotesOutside(proposal);
  const wording = isOutside ? spaced(written) : "";
  const isWritten = (text: string): boolean => wording.includes(spaced(text));
  const evidence = evidenceOf(proposal).filter((each) => !isFromOutside(each) || isWritten(each.quote));
  const isWhole = evidence.length === evidenceOf(proposal).length;
  const remark = (text: string): string => (isOutside ? (/^[a-z -]{2,40}(?=:)/i.exec(text)?.[0] ?? WITHHELD) : text);
  return [
    isWhole || isWritten(reason)
      ? reason
      : "Its evidence is not in the repository, and stays on the machine that found it.",
    ...(proposal.parts ?? []).filter(isLive).map(({ line }) => line),
    ...(qa ? [`QA ${qa.passed ? "passed it" : "did not pass it"}: ${remark(qa.reason)}`] : []),
    ...flags.map((flag) => FLAG + remark(flag)),
    ...Array.from(
      checksOf(proposal),
      ([{ text }, check], at) =>
        `Claim ${at + 1} is ${check}${!isOutside || isWritten(text) ? `: ${clipped(text, 100)}` : "."}`,
    ),
    ...losses.map((line) => `Not carried over: ${line}`),
    ...evidence.slice(0, QUOTES).map(({ source, quote }) => `${source}: “${clipped(quote, 300)}”`),
    ...(evidence.length > QUOTES ? [`${evidence.length - QUOTES} more quotations.`] : []),
  ];
}

export function questionLine({ title, reason, choices }: Shared<Proposal>): string {
  const offered = choices.map((choice, index) => `(${index + 1}) ${choice.title}`);
  return [title, reason, ...offered].join(" ");
}

/** For a commit on a pull request's branch. */
export function commitMessage(title: string, details: readonly string[], trailers: readonly Trailer[]): string {
  const line = (text: string): string => clipped(inertLine(text), 1000);
  const paragraphs = [
    [line(title)],
    details.map((detail) => `- ${line(detail)}`),
    trailers.map(([key, value]) => `Sleep-Cycle-${key}: ${line(value)}`),
  ];
  return `${paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}

export function parseCommitMessage(message: string): BranchCommit {
  const [title = "", ...rest] = message.trim().split("\n");
  const trailers = [...rest.join("\n").matchAll(TRAILER)];
  const values = (key: Trailer[0]): string[] => trailers.flatMap((each) => (each[1] === key && each[2]) || []);
  const details = rest.flatMap((line) => (line.startsWith("- ") ? [line.slice(2)] : []));
  return {
    title,
    details,
    flags: details.flatMap((line) => (line.startsWith(FLAG) ? [line.slice(FLAG.length)] : [])),
    id: values("Proposal")[0],
    questions: values("Question"),
    waits: trailers.length === 0 ? "Sleep Cycle did not make it" : values("Waits")[0],
  };
}

/** For decisions that are committed on the current branch. `titles` are by id. */
export function decisionMessage(status: keyof typeof VERBS, titles: Map<string, string>, isAutomatic: boolean): string {
  const lines = [...titles].map(([id, title]) => `- ${inertLine(title)} (${id})`);
  return [decisionSubject(status, titles.size, isAutomatic), "", ...lines].join("\n");
}

export function withLeftOut(message: string): string {
  return message.replace(/$/m, `\n\n${LEFT_OUT}`);
}

function decisionSubject(status: keyof typeof VERBS, count: number, isAutomatic: boolean): string {
  return `${VERBS[status]} ${counted(count, "Sleep Cycle proposal")}${isAutomatic ? " automatically" : ""}`;
}

/** The title of the proposal `id`, from a message of either form. Nothing unless it accepts just one proposal. */
export function soleAcceptedTitle(message: string, id: string): string | undefined {
  const isSole =
    message.startsWith(decisionSubject("accepted", 1, true)) ||
    message.match(/^\s*Sleep-Cycle-Proposal: /gm)?.length === 1;
  const listed = new RegExp(`^- (.*) \\(${id.replace(/\W/g, ".")}\\)$`, "m").exec(message)?.[1];
  return isSole && !message.includes(LEFT_OUT) ? (listed ?? message.split("\n")[0]) : undefined;
}
