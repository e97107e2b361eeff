/** Text that is about to be cut short, stored or written into a note. */
import { clipped } from "../brain/wording";
import { redact } from "../model/redact";
import { oneLine } from "../review/identity";

/** One short line with no secret. It is redacted before it is cut, since half a secret matches no rule. */
export async function safeLine(text: string, length: number): Promise<string> {
  return clipped(oneLine(await redact(text)), length);
}

/** Whether a model's own words would come alive in a note. */
export function hasMarkup(text: string): boolean {
  return /https?:\/\/|\]\(|\[\[|<[a-z!/]|\[REDACTED\]/i.test(text);
}
