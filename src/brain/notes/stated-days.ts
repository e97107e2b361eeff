/** The days that a note states under keys of its frontmatter, however those keys are spelled. */
import { type Fields, textOf } from "../../markdown";
import type { Layout } from "./layout";
import type { Note } from "./note";

type Meaning = "date" | "created" | "modified" | "completed" | "due";

/** What a key means once its spaces and marks, and words such as "date" and "at" on either side, are taken off. */
const MEANINGS = new Map<string, Meaning>([
  ["", "date"],
  ["meeting", "date"],
  ["created", "created"],
  ["creation", "created"],
  ["create", "created"],
  ["modified", "modified"],
  ["modification", "modified"],
  ["mod", "modified"],
  ["updated", "modified"],
  ["update", "modified"],
  ["edited", "modified"],
  ["completed", "completed"],
  ["completion", "completed"],
  ["due", "due"],
  ["deadline", "due"],
]);
const PADDED = /^(date)?(?:last)?(.*?)(date(?:time)?|time(?:stamp)?|at|on)?$/;

/** A value that was meant as one day, unlike "someday", a year alone or a template's placeholder. */
const DATE_LIKE = /^\d{1,4}([-/.])\d\d?\1\d{1,4}\b|^(?:19|20)\d{6}(?:\d{4}|\d{6})?$/;

const AMBIGUOUS = "is ambiguous: write it as YYYY-MM-DD";

/** A brain has few distinct keys, and every note is asked for all of its own. */
const known = new Map<string, Meaning | null>();

/** Which day a key holds, as `created`, `date created`, `createdAt` and `Creation-Date` all hold the same one. */
export function dayMeantBy(key: string): Meaning | undefined {
  let meaning = known.get(key);
  if (meaning === undefined) {
    const bare = key.toLowerCase().replace(/[\s_-]/g, "");
    const [, before = "", word = "", after = ""] = PADDED.exec(bare) ?? [];
    const found = MEANINGS.get(word) ?? MEANINGS.get(word + after);
    // "time" and "meeting" alone name no day.
    meaning = found && (found !== "date" || (before + after).includes("date")) ? found : null;
    known.set(key, meaning);
  }
  return meaning ?? undefined;
}

/** Of several keys with one meaning, the shortest leads. A value that looks like a day but is none adds to `problems`. */
export function statedDays(fields: Fields, layout: Layout, problems: string[]): Partial<Record<Meaning, string>> {
  const days: Partial<Record<Meaning, string>> = {};
  const keys: Partial<Record<Meaning, string>> = {};
  for (const key in fields) {
    const meaning = dayMeantBy(key);
    const written = meaning && textOf(fields[key]);
    if (!written || key.length >= (keys[meaning]?.length ?? Number.POSITIVE_INFINITY)) continue;
    const day = layout.readDay(written);
    if (day === "ambiguous") problems.push(`The date "${written}" ${AMBIGUOUS}`);
    else if (day) {
      days[meaning] = day;
      keys[meaning] = key;
    } else if (DATE_LIKE.test(written)) problems.push(`The date "${written}" cannot be read: write it as YYYY-MM-DD`);
  }
  return days;
}

/** Whether all that is wrong with a note is a date such as 07-01-2026, which its owner reads well enough. */
export function isOnlyUnsureOfDay({ problems }: Note): boolean {
  return problems.every((problem) => problem.endsWith(AMBIGUOUS));
}

/** Where in a note's header the first date stands that cannot be read. */
export function unreadDayAt(header: string, fields: Fields, layout: Layout): number | undefined {
  for (const [key, value] of Object.entries(fields)) {
    const problems: string[] = [];
    statedDays({ [key]: value }, layout, problems);
    const at = problems.length > 0 ? header.indexOf(textOf(value) ?? "") : -1;
    if (at >= 0) return at;
  }
  return undefined;
}
