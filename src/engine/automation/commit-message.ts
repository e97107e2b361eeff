/** A branch's commit messages. They are all that a fresh clone knows of its proposals, so the body is built from them. */
import { clipped } from "../../base/wording";
import type { Shared } from "../../brain/shared-view";
import { inertLine } from "../../git/inert";
import { evidenceOf, type Proposal } from "../../review/proposal";

const QUOTES = 8;
const TRAILER = /^Sleep-Cycle-(\w+): (.*)$/gm;

export type Trailer = readonly ["Proposal" | "Question" | "Waits" | "Records", string];

export interface BranchCommit {
  readonly title: string;
  /** The reason, QA's verdict, flags and evidence. */
  readonly details: readonly string[];
  /** Nothing for a commit that holds no proposal. */
  readonly id: string | undefined;
  readonly questions: readonly string[];
  /** Why it needs a person. */
  readonly waits: string | undefined;
}

export function detailsOf(proposal: Shared<Proposal>): string[] {
  const { reason, qa, flags, losses = [] } = proposal;
  const evidence = evidenceOf(proposal);
  return [
    reason,
    ...(qa ? [`QA ${qa.passed ? "passed it" : "did not pass it"}: ${qa.reason}`] : []),
    ...flags.map((flag) => `Flag: ${flag}`),
    ...losses.map((line) => `Not carried over: ${line}`),
    ...evidence.slice(0, QUOTES).map(({ source, quote }) => `${source}: “${clipped(quote, 300)}”`),
    ...(evidence.length > QUOTES ? [`${evidence.length - QUOTES} more quotations.`] : []),
  ];
}

export function questionLine({ title, reason, choices }: Shared<Proposal>): string {
  const offered = choices.map((choice, index) => `(${index + 1}) ${choice.title}`);
  return [title, reason, ...offered].join(" ");
}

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
  return {
    title,
    details: rest.flatMap((line) => (line.startsWith("- ") ? [line.slice(2)] : [])),
    id: values("Proposal")[0],
    questions: values("Question"),
    waits: trailers.length === 0 ? "Sleep Cycle did not make it" : values("Waits")[0],
  };
}
