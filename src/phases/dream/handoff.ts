/** Working-memory files: what they leave open, and clearing one whose work is finished. */
import { stemOf } from "../../base/names";
import { counted } from "../../base/wording";
import { bodyOf, isEpisode, isWork, type Note } from "../../brain/notes/note";
import { noteSource } from "../../brain/sources";
import { type Block, outlineOf } from "../../markdown/blocks";
import { findQuotation } from "../../markdown/quotation";
import { redact } from "../../model/secrets/redact";
import { verifyQuotation } from "../../review/claims/verify";
import type { PhaseContext } from "../shared/phase";
import type { Loops } from "./loops";

const NAME = /^(?:hand-?off|working[-_ ]memory|session[-_ ]state)$/i;
const OPEN =
  "(?:next(?: steps?| up)?|open(?: loops| questions| items| threads)?|to[- ]?dos?|blockers?|remaining|pending)";
const OPEN_HEADING = new RegExp(`^\\W*${OPEN}\\W*$`, "i");
const OPEN_LABEL = new RegExp(`^\\W*${OPEN}\\**:\\**\\s+\\S`, "i");
const SETTLED = /^(?:\[x\]|~~|\W*(?:\w+\W+){0,2}?(?:none|nothing|n\/a)\W*$)/i;
const FINISHED = /^\W*status\W+(?:done|completed?|finished)\W*$/im;

export function isHandoff(note: Note): boolean {
  return NAME.test(stemOf(note.path)) && !isWork(note) && note.type !== "template";
}

export function handoffsOf(context: PhaseContext): Note[] {
  if (context.scope.session) return [];
  return context.shared.notes.filter(isHandoff);
}

export function saysItIsFinished(note: Note): boolean {
  return note.status === "done" || FINISHED.test(bodyOf(note));
}

/** Unticked boxes, and what stands under a heading or label such as "Next steps". */
export async function gatherLoops(note: Note, loops: Loops, { brain }: PhaseContext): Promise<void> {
  const { passages } = noteSource(note, brain);
  const [{ text }] = passages;
  for (const { start, end } of openBlocks(text)) {
    const verdict = await verifyQuotation(passages, text.slice(start, end));
    if ("verified" in verdict) await loops.add(verdict.verified.quote.replace(/^\[ \] /, ""), verdict.verified);
  }
}

/** Leaves the title and the open loops, in the file's own words. Every other line is listed as a loss. */
export async function proposeClearing(note: Note, loops: Loops, context: PhaseContext): Promise<string | undefined> {
  const { path } = note;
  const body = bodyOf(note);
  if (isEpisode(note) || context.queue.holds(path) || (await redact(body)) !== body) return undefined;
  const ranges = [
    ...openBlocks(body).map(({ start, treeEnd }) => [start, treeEnd] as const),
    ...loops.open.flatMap(({ source, quote }) => {
      const found = source === path && findQuotation(body, quote);
      return found ? [found] : [];
    }),
  ];
  const lines = Array.from(body.matchAll(/^.*\S.*$/gm), ({ 0: text, index }) => ({
    text,
    isOpen: ranges.some(([start, end]) => start < index + text.length && end > index),
  }));
  const head = lines.filter(({ text }, index) => index < 2 && /^(?:# |<!--.*-->$)/.test(text));
  const carried = lines.filter((line) => line.isOpen && !head.includes(line)).map(({ text }) => text);
  const losses = lines.filter((line) => !line.isOpen && !head.includes(line)).map(({ text }) => text);
  if (losses.every((line) => /^#+ /.test(line))) return undefined;
  const text = [head.map((line) => line.text), carried.length > 0 ? ["## Open loops"] : [], carried]
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n");
  const { id, status } = await context.propose({
    kind: "archive",
    about: "clear",
    title: `Clear the finished working memory in ${path}`,
    reason: `Optional. Its work is finished, so ${counted(losses.length, "line")} would go, and ${counted(carried.length, "line")} of open loops stay.`,
    targets: [path],
    holds: [path],
    losses,
    operations: [{ op: "replace", path, find: body.trim(), text }],
  });
  return status === "refused" ? undefined : id;
}

function openBlocks(text: string): Block[] {
  const words = (block: Block): string => text.slice(block.start, block.end);
  return outlineOf(text).filter(
    (block) =>
      (block.kind === "item" || block.kind === "paragraph") &&
      !SETTLED.test(words(block)) &&
      (words(block).startsWith("[ ] ") ||
        words(block)
          .split("\n")
          .some((line) => OPEN_LABEL.test(line)) ||
        (block.parent !== undefined && OPEN_HEADING.test(words(block.parent)))),
  );
}
