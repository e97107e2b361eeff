/** Adds one instruction to a file that an agent loads, in the way that the file is written. */

import { type Block, outlineOf } from "./blocks";
import { lineEndOf, withLineEnds } from "./lines";
import { withItemsUnder } from "./list-style";

const HEADING = "Rules";
/** A heading over instructions of every sort. "Rules for migrations" is not one. */
const GENERAL =
  /^\W*(?:(?:general|project|important|ground|key|critical|house|working|coding|development|agent) )*(?:rules|conventions|guidelines|instructions|agreements|regeln|règles|reglas|regras|правила|规则|規則|ルール|규칙)\W*$/iu;
/** The comments between which another tool writes, and would overwrite what is added. */
const MANAGED = /<!--[^>]*?(?<![a-z])(?:(begin|start)|end)(?![a-z])[^>]*-->/gi;

/**
 * The line joins the list under a general heading, or else ends a file that has no sections. Otherwise it starts a
 * section of its own, since under another heading it would seem to hold only there.
 */
export function withInstruction(body: string, line: string): string {
  const blocks = outlineOf(body);
  const headings = blocks.filter(({ kind }) => kind === "heading");
  const textOf = ({ start, end }: Block): string => body.slice(start, end);
  const inserted = (at: number, text: string): string =>
    body.slice(0, at) + withLineEnds(text, lineEndOf(body)) + body.slice(at);
  const top = headings.filter(({ level }, at) => at > 0 || level > 1);
  const least = Math.min(...top.map(({ level }) => level));
  const home = top.findLast((each) => each.level === least && GENERAL.test(textOf(each)) && !isManaged(body, each));
  if (top.length > 0 && !home) return withSection(body, inStyleOf(line, blocks.filter(isItem).map(textOf)));

  const own = blocks.filter((block) => block.kind !== "heading" && block.parent === (home ?? headings[0]));
  const last = own.at(-1);
  const end = body.trimEnd().length;
  if (last && isItem(last) && !isManaged(body, last) && !isIntroduced(own, body)) {
    const marker = /^ *(?:[-*+]|\d+[.)]) +/.exec(body.slice(body.lastIndexOf("\n", last.start) + 1))?.[0] ?? "- ";
    const next = marker.replace(/\d+/, (number) => String(Number(number) + 1));
    return inserted(endOfLine(body, last.treeEnd), `\n${next}${inStyleOf(line, own.filter(isItem).map(textOf))}`);
  }
  // A paragraph cannot be mistaken for an item of a list that is about something else.
  const added = own.length > 0 ? line : `- ${line}`;
  const at = home && !(last && isManaged(body, last)) ? endOfLine(body, (last ?? home).treeEnd) : end;
  return at === 0 ? `${added}\n` : inserted(at, `\n\n${added}${at === body.length ? "\n" : ""}`);
}

function withSection(body: string, text: string): string {
  const isTaken = outlineOf(body).some(
    ({ kind, start, end }) => kind === "heading" && body.slice(start, end) === HEADING,
  );
  return withItemsUnder(body, isTaken ? `General ${HEADING.toLowerCase()}` : HEADING, [{ text }], false);
}

function isItem({ kind }: Block): boolean {
  return kind === "item";
}

/** Whether the last list goes on from a line such as "Never do these:", which would turn a new item around. */
function isIntroduced(own: readonly Block[], body: string): boolean {
  const lead = own.findLast((block) => !isItem(block));
  return lead !== undefined && /[:：][*_]*$/.test(body.slice(lead.start, lead.end));
}

function isManaged(body: string, { start }: Block): boolean {
  const marks = [...body.matchAll(MANAGED)];
  return marks.findLast(({ index }) => index < start)?.[1] !== undefined && marks.some(({ index }) => index > start);
}

/** Without its full stop, where the other items mostly have none. */
function inStyleOf(line: string, items: readonly string[]): string {
  const stopped = items.filter((item) => /[.!。][*_`)]*$/.test(item)).length;
  return stopped * 2 < items.length ? line.replace(/[.。]$/, "") : line;
}

function endOfLine(body: string, at: number): number {
  return at + body.slice(at).search(/\r?\n|$/);
}
