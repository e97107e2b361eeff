/** What coding agents read into an instruction file beyond its words: files to load, and commands to run. */
import { withoutCode } from "./code";

/** The paths that a text imports with `@path`, as they are written. Code imports nothing, and nor does an address. */
export function importsIn(text: string): string[] {
  if (!text.includes("@")) return [];
  return Array.from(withoutCode(text).matchAll(/(?<=^|[\s*_])@((?:\\ |[^\s\\*])+)/g), ([, path = ""]) =>
    path.replaceAll("\\ ", " ").replace(/#.*|[.,;:!?)]+$/, ""),
  );
}

/** The commands that an agent runs as it loads a skill: a code span after `!`, and a fence whose language is `!`. */
export function commandsRunBy(text: string): string[] {
  return text.match(/(?<=^|\s)!`[^`]+`|(?:```|~~~)![\s\S]*?(?:```|~~~|$)/g) ?? [];
}
