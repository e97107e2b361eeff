/** Mends frontmatter whose closing fence is damaged or missing, where it is plain which line is its last. */
import { readFrontmatter } from "./frontmatter";
import { lineEndOf } from "./lines";
import { repairedFrontmatter } from "./yaml-repair";

/** The opening fence, and the unbroken run of keys, items and indented lines beneath it. */
const KEYS =
  /^\uFEFF?---[ \t]*\r?\n(?=[\w-]+:)(?:(?:[\p{L}_][\p{L}\p{N}_-]*(?: [\p{L}_-]+)?:(?:[ \t].*)?|[ \t]+\S.*|-(?: .*)?)\r?\n)+/u;
/** A fence that has a wrong number of dashes, or that an editor or a script has turned into other characters. */
const DAMAGED = /^(?:[-–—]{2,}|[–—]|[^\P{Cc}\t\r\n]+)[ \t]*(?=\r?\n|$)/u;
/** The body's first line has moved up to the fence. */
const JOINED = /^---(?=[ \t]*[^\s-])[ \t]*/;

/** The start of a text up to the end of its closing fence, as it is written and as it should be. */
export function fenceRepair(text: string): { written: string; mended: string } | undefined {
  const keys = KEYS.exec(text)?.[0];
  if (!keys || readFrontmatter(text).state !== "invalid" || /\{\{|\{%|<%|\$\{/.test(keys)) return undefined;
  const [rest, eol] = [text.slice(keys.length), lineEndOf(text)];
  if (/^---[ \t]*(?:\r?\n|$)/.test(rest)) return undefined;
  const damaged = DAMAGED.exec(rest)?.[0];
  const fence = damaged ?? JOINED.exec(rest)?.[0] ?? (endsHere(rest) ? "" : undefined);
  if (fence === undefined) return undefined;
  const mended = `${keys}---${damaged ? "" : eol}`;
  const after = mended + rest.slice(fence.length);
  const isProven = readFrontmatter(after).state === "valid" || repairedFrontmatter(after) !== undefined;
  return isProven ? { written: keys + fence, mended } : undefined;
}

/** With no fence at all, the keys end at a blank line or a heading, unless what follows could be more of them. */
function endsHere(rest: string): boolean {
  const next = rest.split(/\r?\n/, 20).find((line) => line.trim() !== "" && !line.startsWith("#")) ?? "";
  const couldGoOn = /^(?:[\w-]+:(?:\s|$)|\s|---)/.test(next) || (next.startsWith("-") && !/^\s*#/.test(rest));
  return /^(?:[ \t]*\r?\n|#{1,6} |$)/.test(rest) && !couldGoOn;
}
