/** The patterns by which a person names sessions and the folders in which they ran. */

import { homedir } from "node:os";
import ignore from "ignore";
import { parseTranscriptName } from "../brain/sources";
import type { TranscriptFile } from "./transcript";

/** With this many characters, the start of an id names its session. */
const SHORTEST_PREFIX = 8;

/**
 * Gitignore patterns for whole paths of any system, which cover all that lies below what they match. One that is not
 * absolute matches at any depth. Each also counts as the path that it spells, brackets and all.
 */
export function pathTest(patterns: readonly string[], { ignoresCase = true } = {}): (path: string) => boolean {
  const rules = ignore({ allowRelativePaths: true, ignorecase: ignoresCase });
  for (const written of patterns) {
    const [, sign = "", rest = ""] = /^(!?)(.*)$/s.exec(written.trim()) ?? [];
    const path = slashed(rest.replace(/^~(?=[\\/]|$)/, homedir())).replace(/^\.\/|(?<=.)\/+$/g, "");
    const pattern = path === "/" ? "*" : path.startsWith("/") ? path : `**/${path}`;
    if (path) rules.add([sign + pattern, sign + pattern.replace(/[[\]]/g, "\\$&")]);
  }
  return (path) => {
    const below = slashed(path).replace(/^\/+|\/+$/g, "");
    return patterns.length > 0 && below !== "" && rules.ignores(below);
  };
}

/** Whether a pattern names a session by its id, its day, its file or its working folder. */
export function sessionTest(patterns: readonly string[]): (transcript: TranscriptFile) => boolean {
  const named = patterns.map((pattern) => parseTranscriptName(pattern)?.id ?? pattern);
  const matches = pathTest(named);
  const starts = named.filter((each) => each.length >= SHORTEST_PREFIX).map((each) => each.toLowerCase());
  return ({ id, date, file, workingFolder }) =>
    [id, date, file, workingFolder].some((each) => each && matches(each)) ||
    starts.some((start) => id.toLowerCase().startsWith(start));
}

function slashed(path: string): string {
  return path
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}:`);
}
