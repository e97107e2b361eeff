import type * as z from "zod";
import { attempt } from "../base";

const MOST_CANDIDATES = 50;
const MOST_ISSUES = 8;

/** Finds the answer in a reply. Servers that enforce no schema wrap it in fences, prose or `<think>` tags. */
export function readAnswer<Answer>(reply: string, schema: z.ZodType<Answer>): { answer: Answer } | { problem: string } {
  const candidates = isJson(reply) ? [reply] : embeddedJson(reply.split("</think>").at(-1) ?? reply);
  let problem = "it is not valid JSON";
  let longest = 0;
  // The last value is tried first, since drafts and examples come before the answer.
  for (const json of candidates.reverse()) {
    const result = schema.safeParse(JSON.parse(json));
    if (result.success) return { answer: result.data };
    if (json.length > longest) [problem, longest] = [describeIssues(result.error), json.length];
  }
  return { problem };
}

/** Says what zod refused, in one line that a model can act on. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}

/** Whether a reply is words alone, with not even a broken attempt at JSON. */
export function isProse(reply: string): boolean {
  const said = reply.split("</think>").at(-1) ?? reply;
  return /\p{L}/u.test(said) && !said.includes("{") && !isJson(said);
}

export function isJson(text: string): boolean {
  return attempt((): unknown => JSON.parse(text)) !== undefined;
}

/** The JSON values within a text. Only outermost ones count, since a part of a broken answer must not pass for the whole. */
function embeddedJson(text: string): string[] {
  const candidates: string[] = [];
  const opening = /\{\s*["}]|\[\s*[[{"\]\d]/g;
  for (let match = opening.exec(text); match && candidates.length < MOST_CANDIDATES; match = opening.exec(text)) {
    opening.lastIndex = endOfValue(text, match.index);
    const candidate = text.slice(match.index, opening.lastIndex);
    if (isJson(candidate)) candidates.push(candidate);
  }
  return candidates;
}

function endOfValue(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return index + 1;
  }
  return text.length;
}
