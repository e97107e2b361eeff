/** What the person types outside their prompts: answers to an agent's questions, reasons for refusing, and goals. */
import type { Utterance } from "./format";
import { spokenText } from "./injected";

/** Where an aside stands: the id of the tool call or record that holds it, which a copy of the session keeps. */
export interface Place {
  readonly id: unknown;
  readonly time: string | undefined;
}

/** The person's words as a turn. Nothing where they typed none. */
export function typed(words: unknown, { id, time }: Place): Utterance[] {
  const text = typeof words === "string" ? spokenText("user", [words]) : "";
  return text ? [{ speaker: "user", text, time, anchor: String(id ?? time), aside: true }] : [];
}

/** The question is a turn of the assistant's, so that it explains the answer and is never quoted as the person's. */
export function answered(question: unknown, answers: readonly unknown[], { id, time }: Place): Utterance[] {
  const text = typeof question === "string" ? spokenText("assistant", [question]) : "";
  const anchor = `${id ?? time} ${text}`;
  const answer = typed(answers.filter((each) => each && typeof each === "string").join("\n"), { id: anchor, time });
  return text && answer.length > 0 ? [{ speaker: "assistant", text, time, anchor, aside: true }, ...answer] : answer;
}

/** Stands for a prompt that a program wrote, so that the replies to it are left out too. */
export const PROGRAM_PROMPT: Utterance = { speaker: "user", text: "", aside: true, byProgram: true };
