/** Results go to standard output, and progress and errors to standard error. */
import { createColors } from "picocolors";

function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb");
}

export const colour = createColors(wantsColour(process.stdout));
const errorColour = createColors(wantsColour(process.stderr));

/** Words from notes and models, with no control character left to move the cursor or fake a line. */
export function plain(text: string): string {
  return inert(text.replace(/\s+/g, " "));
}

/** Like `plain`, but it keeps lines and tabs. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD");
}

export function print(lines: string | readonly string[]): void {
  process.stdout.write(`${[lines].flat().join("\n")}\n`);
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`${errorColour.yellow(inert(message))}\n`);
}

export function fail(message: string): void {
  clearProgress();
  process.stderr.write(`${errorColour.red("error:")} ${inert(message)}\n`);
  process.exitCode = 1;
}

/** One line that rewrites itself on a terminal, and a line a step in a log. */
export function showProgress(text: string): void {
  const { isTTY, columns } = process.stderr;
  process.stderr.write(
    isTTY ? `\r\x1b[K${errorColour.dim(plain(text).slice(0, (columns || 80) - 1))}` : `${plain(text)}\n`,
  );
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}
