/**
 * What is worth paying a model to read of a conversation: the person's own words whole, and what the assistant
 * concluded. Only what is shown is shortened. Quotations are still looked for in the whole turn.
 */

import { counted, groupBy } from "../../base";
import { codeBlocks, type Range, withRangesReplaced } from "../../markdown";
import { chatTurnsIn } from "../../transcripts/chat-notes";
import { pastedRanges } from "../../transcripts/pasted";
import { ADVICE, gistOf, REPORT } from "./gist";
import type { TurnPart } from "./pieces";

/** What the assistant says before a tool call is an explanation if it is this long, and otherwise narration. */
const SHORTEST_EXPLANATION = 800;
/** How much is shown of the start of pasted text and of its end, and the same for the assistant's code. */
const PASTED: Range = [300, 200];
const CODE: Range = [120, 10];

/** A step counts only where the assistant goes on. If the person broke in after it, their words answer it. */
export function isNarration({ isStep, passage }: TurnPart, next: TurnPart | undefined): boolean {
  return isStep === true && passage.text.length < SHORTEST_EXPLANATION && next?.passage.speaker === "assistant";
}

/** A transcript's parts less the assistant's narration of its steps, with pasted text marked and long answers shortened. */
export function condensed(parts: readonly TurnPart[]): TurnPart[] {
  const kept = parts.filter((part, at) => !isNarration(part, parts[at + 1]));
  const allowance = parts.some(({ isStep }) => isStep) ? REPORT : ADVICE;
  const turns = [...groupBy(kept, ({ passage }) => String(passage.turn)).values()];
  return turns.flatMap((own, at) => {
    const [{ passage }] = own;
    const next = turns[at + 1]?.[0];
    const reply = next?.passage.speaker === "user" ? next.text : "";
    const whole = own.map(({ text }) => text).join("");
    const isUser = passage.speaker === "user";
    const ranges = isUser ? pastedRanges(whole) : codeBlocks(whole);
    const show = (text: string): string =>
      isUser ? `<pasted>\n${shortened(text, PASTED)}\n</pasted>` : shortened(text, CODE);
    let end = 0;
    return own.map((part) => {
      const start = end;
      end += part.text.length;
      const inside = ranges
        .filter(([from, to]) => from < end && to > start)
        .map(([from, to]): Range => [Math.max(from, start) - start, Math.min(to, end) - start]);
      const text = withRangesReplaced(part.text, inside, show);
      return { ...part, text: isUser ? text : gistOf(text, reply, allowance) };
    });
  });
}

/**
 * A note in which the assistant's long answers are shortened, if it holds a chat. After the last label the owner may
 * have gone on writing, so that turn stays whole.
 */
export function withAnswersShortened(text: string): string {
  const turns = chatTurnsIn(text);
  let shown = text;
  for (const [at, { name, wordsStart, end }] of [...turns.entries()].reverse()) {
    const next = turns[at + 1];
    if (name !== "assistant" || !next || text.slice(end, next.start).trim() !== "") continue;
    const reply = next.name === "user" ? text.slice(next.wordsStart, next.end) : "";
    shown = shown.slice(0, wordsStart) + gistOf(text.slice(wordsStart, end), reply, ADVICE) + shown.slice(end);
  }
  return shown;
}

/** Cut at line ends where there are any, and otherwise at a space. */
function shortened(text: string, [head, tail]: Range): string {
  const tidy = text.replace(/(?<=\S) {3,}/g, "  ");
  if (tidy.length <= 1.5 * (head + tail)) return tidy;
  const start = tidy.slice(0, head).replace(/\n[^\n]{0,80}$|\s\S{0,40}$/, "");
  const end = tidy.slice(-tail).replace(/^[^\n]{0,80}\n|^\S{0,40}\s/, "");
  return `${start}\n[… ${counted(tidy.length - start.length - end.length, "character")} left out]\n${end}`;
}
