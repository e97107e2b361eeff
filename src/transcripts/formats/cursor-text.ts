/** Cursor's older transcripts: the same messages as in its JSONL, as plain text under `user:` and `assistant:`. */
import { readLines } from "../input/lines";
import { MAX_TEXT } from "../input/pruner";
import type { Chunks } from "../input/text";
import { cursor } from "./cursor";
import type { SessionHeader, Utterance } from "./format";

const OPENING = /^\s*user:[ \t]*\r?\n(?=\s*[<[])[\s\S]*?<user_query>/;
const SPEAKER = /^(user|assistant|A):\s*$/;
const TOOL = /^\[Tool (?:call|result)\]/m;
/** Nothing marks where thinking ends, so its first paragraph is taken for it. */
const THINKING = /^\[Thinking\].*(?:\n.+)*/gm;

export function recogniseCursorText(head: string): SessionHeader | undefined {
  const content = OPENING.exec(head)?.[0];
  return content ? cursor.recognise([{ role: "user", message: { content } }], "") : undefined;
}

export async function readCursorText(chunks: Chunks, file: string): Promise<Utterance[]> {
  const reader = cursor.reader(file);
  let role: string | undefined;
  let body = "";

  function close(): void {
    const [prose = "", ...calls] = body.split(TOOL);
    const reply = [prose.replace(THINKING, ""), ...calls.map(() => ({ type: "tool_use" }))];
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
