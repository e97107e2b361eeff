/** Cursor's older transcripts: the same messages as in its JSONL, as plain text under `user:` and `assistant:`. */
import { readLines } from "../input/lines";
import { MAX_TEXT } from "../input/pruner";
import type { Chunks } from "../input/text";
import { cursor } from "./cursor";
import type { SessionHeader, Utterance } from "./format";

/** The first speaker's line, after any short header that was added to a copy, and then one of Cursor's tags. */
const OPENING = /^(?:(?![^\w\n]*user\b)[^\n]{0,200}\n){0,30}user:\s*\n(?=<timestamp>|<[a-z]+(?:_[a-z]+)+>|\[Image\])/i;
const SPEAKER = /^(user|assistant|A):\s*$/;
const TOOL = /^\[Tool (?:call|result)\]/m;
/**
 * Nothing marks where thinking ends. Before a tool's call all the rest is taken for it. In an answer it runs to the
 * first line of prose that follows another directly, since its own paragraphs have blank lines between them.
 */
const THINKING = {
  step: /^\[Thinking\][\s\S]*/m,
  answer: /^\[Thinking\].*(?:\n\s*\n[^#\s].*|\n(?:[-*]|\d+\.|\s) .*)*/gm,
};

export function recogniseCursorText(head: string): SessionHeader | undefined {
  const content = head.split("</user_query>", 1)[0];
  return OPENING.test(head) && (content !== head || !/^assistant:/m.test(head))
    ? cursor.recognise([{ role: "user", message: { content } }], "")
    : undefined;
}

export async function readCursorText(chunks: Chunks, file: string): Promise<Utterance[]> {
  const reader = cursor.reader(file);
  let role: string | undefined;
  let body = "";

  function close(): void {
    const [prose = "", ...calls] = body.split(TOOL);
    const reply = [
      prose.replace(calls.length > 0 ? THINKING.step : THINKING.answer, ""),
      ...calls.map(() => ({ type: "tool_use" })),
    ];
    // A file that a tool read may have a line `user:` too, but no query follows that.
    if (role !== "user") reader.add({ role, message: { content: reply } });
    else if (body.includes("<user_query>")) reader.add({ role, message: { content: body } });
  }

  await readLines(chunks, (line) => {
    const speaker = SPEAKER.exec(line)?.[1];
    if (speaker && !(role === "user" && body.lastIndexOf("<user_query>") > body.lastIndexOf("</user_query>"))) {
      close();
      role = speaker === "user" ? "user" : "assistant";
      body = "";
    } else if (body.length <= MAX_TEXT) body += `${line}\n`;
  });
  close();
  return reader.finish();
}
