import { attempt } from "../../base";

/** An object from a transcript. No format promises its shape, so every field is narrowed where it is used. */
export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The object in a field that holds JSON as a string, as a tool's arguments do. */
export function parsedObject(value: unknown): Json {
  return asObject(attempt((): unknown => JSON.parse(String(value))));
}

/** An empty string counts as absent. */
export function asString(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** ISO time from a date string, epoch seconds or epoch milliseconds. */
export function asTime(value: unknown): string | undefined {
  let ms = Number.NaN;
  if (typeof value === "number") ms = value < 1e11 ? value * 1000 : value;
  // Without a time of day, `Date.parse` would take midnight in UTC, which is the day before in the west.
  else if (typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value))
    ms = Date.parse(value.length === 10 ? `${value}T00:00` : value);
  return ms > 0 && ms < Date.UTC(9999, 0) ? new Date(ms).toISOString() : undefined;
}

const TEXT_BLOCKS: ReadonlySet<unknown> = new Set([undefined, "text", "input_text", "output_text"]);

/** The prose in a message's content, which is a string or blocks. Thinking, tools and images have none. */
export function textBlocks(content: unknown): string[] {
  return (Array.isArray(content) ? content : [content]).flatMap((block: unknown) => {
    if (typeof block === "string") return [block];
    const { type, text, thought } = asObject(block);
    return TEXT_BLOCKS.has(type) && !thought && typeof text === "string" ? [text] : [];
  });
}
