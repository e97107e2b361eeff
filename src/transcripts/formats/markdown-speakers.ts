import { headingLevel } from "../../markdown";
import type { Speaker } from "./format";

/** A line that says who speaks next. */
export interface SpeakerLine {
  /** `other` is a tool, the system or thinking. */
  readonly speaker: Speaker | "other";
  readonly style: "heading" | "bold" | "prefix";
  /** The heading's level, or 0. */
  readonly level: number;
  /** The speaker's name with its notes, such as a time. */
  readonly label: string;
  /** What is said on the same line. */
  readonly rest: string;
}

const USER = "user|human|you|me|prompt";
const ASSISTANT =
  "assistant|ai|agent|model|bot|claude(?: code)?|chatgpt|gpt|gemini|codex|(?:github )?copilot|cursor|response";
const OTHER =
  "system|developer|thinking|reasoning|subagent|(?:tool|function)(?:[ _]?(?:call|use|result|output|response)s?)?";
const STAMP = String.raw`(?:[[(]?\d[\d:.TZ/+ -]{2,30}(?:[AP]M)?[\])]?\s)?`;
const NOTE = String.raw`(?: said| message| \d+|\s?\([^)]{0,80}\)|\s?\[[^\]]{0,80}\]|\s[-–—·@]\s\d.{0,40})`;
const LABEL = new RegExp(`^${STAMP}(?:(${USER})|(${ASSISTANT})|${OTHER})${NOTE}{0,3}$`, "i");

/** A cheap test of whether any line of a text could give the word to an assistant. */
export const MAY_NAME_ASSISTANT = new RegExp(`^[^\\p{L}\\n]{0,40}(?:${ASSISTANT})(?!\\p{L})`, "imu");

const FORMS: readonly (readonly [SpeakerLine["style"], RegExp])[] = [
  ["heading", /^#{1,6}\s+(?<label>.{1,120}?)(?::[*_]*(?:\s+(?<rest>.*))?)?$/s],
  ["bold", /^(?:> ?)?(?<label>[^\p{L}*_-]{0,32}[*_]{2,3}.{1,120}?)(?::[*_]{0,3}(?!\d)\s*(?<rest>.*)|[*_]{2,3})$/su],
  ["prefix", /^(?<label>[^\s>*|-].{0,120}?)[:：](?!\d)\s*(?<rest>.*)$/s],
];

/** Reads `## User`, `**Assistant:** …`, `[09:30] Human: …` and the like. */
export function speakerLine(line: string): SpeakerLine | undefined {
  for (const [style, form] of FORMS) {
    const groups = form.exec(line.trimEnd())?.groups;
    if (!groups?.label) continue;
    const label = groups.label
      .replace(/[*`]|\b_+|_+\b/g, "")
      .replace(/\s+/g, " ")
      .replace(/^[^\p{L}\d[(]+/u, "")
      .trim();
    const name = LABEL.exec(label);
    if (!name) return undefined;
    const speaker = name[1] ? "user" : name[2] ? "assistant" : "other";
    return { speaker, style, level: headingLevel(line), label, rest: groups.rest ?? "" };
  }
  return undefined;
}
