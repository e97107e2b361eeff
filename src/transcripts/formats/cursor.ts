import { basename } from "node:path";
import { asList, asObject, asTime, isObject, type Json, textBlocks } from "../input/json";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spoken } from "./injected";

/** Cursor's editor and command line: one message to a line. Only the file's name has an id, and only prompts a time. */
export const cursor: JsonFormat = { name: "cursor", fields: fieldNames("role message content"), recognise, reader };

/** The person's words. Files, rules and commands stand around them. */
const QUERY = /(?:^|>)[ \t]*<user_query>([\s\S]*)<\/user_query>/m;
/** What stands before the query, such as an attached file, may quote one. So whole elements are passed over first. */
const CONTEXT = /^(?:\s|\[Image\]|<(?!user_query>)([a-z_]+)(?: [^>]*)?>[\s\S]*?<\/\1>)*/;
/** With no query, a message that opens with a tag is all Cursor's. */
const TAGGED = /^\s*(?:\[Image\]\s*)*<[a-z]+(?:_[a-z]+)+[ >]/;
const TIMESTAMP = /<timestamp>([^<\n]{0,80})<\/timestamp>/;
/** As in `Friday, May 8, 2026, 4:16 PM (UTC+5:30)`. */
const SPELLED_TIME = /([A-Z][a-z]+ \d\d?, \d{4}), (\d\d?:\d\d)\s?([AP]M)? \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)/;
/** What Cursor asks in the person's name, when a background task ends or a button is pressed. */
const OWN_PROMPTS = [
  /^(?:Briefly inform the user about the task result|Perform any necessary follow-up actions|Execute the selected diff-tab)/,
  /^Implement the plan as specified, it is attached for your reference/m,
];
/** Stands where the model's thinking was. */
const THINKING = /^\[REDACTED\]\s*$/gm;

function isMessage({ role, message }: Json): boolean {
  return (role === "user" || role === "assistant") && isObject(message) && "content" in message;
}

function recognise(head: readonly Json[]): SessionHeader | undefined {
  const first = head.find(isMessage);
  return first && { began: timeIn(textBlocks(asObject(first.message).content).join("\n")) };
}

function reader(file: string): RecordReader {
  const said: Utterance[] = [];
  let time: string | undefined;

  function add(record: Json): void {
    if (!isMessage(record)) return;
    const { content } = asObject(record.message);
    const whole = textBlocks(content).join("\n\n");
    if (record.role === "assistant") {
      const isStep = asList(content).some((block) => /^tool[-_](?:use|call)$/.test(String(asObject(block).type)));
      said.push({ ...spoken("assistant", [whole.replace(THINKING, "")]), time, isStep });
    } else if (whole) {
      time = timeIn(whole);
      // Two sessions may open with the same words, and then only their names tell the turns apart.
      const anchor = time ?? (said.length === 0 ? basename(file).split(".")[0] : undefined);
      said.push({ ...spoken("user", [typedIn(whole)]), time, anchor });
    }
  }

  return { add, finish: () => said.filter(({ text }) => text) };
}

function typedIn(message: string): string {
  const untimed = message.replace(TIMESTAMP, "");
  const text = (QUERY.exec(message.replace(CONTEXT, ""))?.[1] ?? (TAGGED.test(untimed) ? "" : untimed)).trim();
  return OWN_PROMPTS.some((prompt) => prompt.test(text)) ? "" : text;
}

function timeIn(prompt: string): string | undefined {
  const stamp = TIMESTAMP.exec(prompt.replace(QUERY, ">"))?.[1];
  const [, day, clock, half = "", sign = "+", hours = "0", minutes = "00"] = SPELLED_TIME.exec(stamp ?? "") ?? [];
  return asTime(day ? Date.parse(`${day} ${clock} ${half} GMT${sign}${hours.padStart(2, "0")}${minutes}`) : stamp);
}
