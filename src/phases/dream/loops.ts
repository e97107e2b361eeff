/**
 * An open loop is an unfinished thread, such as a promise. The notebook carries it from cycle to cycle until something
 * closes it. Loops come from the model's answer and from handoffs, the files in which an agent leaves its working
 * memory.
 */

import * as z from "zod";
import { bestFirst, counted, stemOf } from "../../base";
import { bodyOf, isConflictCopy, isEpisode, isWork, type Note, writtenBody } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { noteSource, ORIGINS } from "../../brain/sources";
import {
  type Block,
  checkBoxOf,
  comparable,
  findQuotation,
  finishedForms,
  headingLevel,
  hiddenRanges,
  isComment,
  isHeading,
  outlineOf,
  strikeMarkIn,
  withoutOpenBox,
} from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { Evidence } from "../../review/claims/claim";
import { verifyQuotation } from "../../review/claims/verify";
import { type PhaseContext, storedList } from "../shared/phase";
import { safeLine } from "../shared/prompt";
import { type DreamContext, leaveOutCited, verifyCitation } from "./request";

const PAGE = "open-loops";
const LOOP_CHARACTERS = 200;

const loopSchema = z.object({
  text: z.string(),
  source: z.string(),
  origin: z.enum(ORIGINS),
  quote: z.string(),
  date: z.string(),
  /** Its source has no date, so `date` is only the day on which a cycle met it. */
  undated: z.boolean().optional(),
  turn: z.number().optional(),
  /** A closed loop is remembered, so that its source does not open it again. */
  closed: z.boolean().optional(),
});
export type Loop = z.infer<typeof loopSchema>;

/** The open and closed loops. Each change is stored in the notebook at once. */
export class Loops {
  readonly closedNow: Loop[] = [];
  private readonly all: Loop[];

  constructor(private readonly context: PhaseContext) {
    this.all = storedList(context.notebook, PAGE, loopSchema);
    for (const loop of this.open) if (this.isTicked(loop)) this.close(loop);
  }

  /** Oldest first. */
  get open(): Loop[] {
    return this.all.filter(({ closed }) => !closed);
  }

  /** The open loops that a model may see, by their ids in the request: those that share most words with `text`. */
  askable(text: string): Map<string, Shared<Loop>> {
    const { settings, shared } = this.context;
    const wordsOf = (of: string): string[] => of.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
    const words = new Set(wordsOf(text));
    const nearness = (loop: Loop): number => wordsOf(loop.text).filter((word) => words.has(word)).length;
    const nearest = bestFirst(shared.only(this.open).reverse(), nearness);
    return new Map(nearest.slice(0, settings.dreamLoops).map((loop, index) => [`o${index + 1}`, loop]));
  }

  /** `evidence` must have been verified. */
  async add(text: string, { source, origin, quote, date, turn }: Evidence): Promise<void> {
    const said = await safeLine(text, LOOP_CHARACTERS);
    const words = wordingOf(quote);
    const isSame = (loop: Loop): boolean =>
      (!loop.closed || loop.source === source) && (wordingOf(loop.quote) === words || loop.text === said);
    if (said === "" || this.all.some(isSame)) return;
    this.all.push({
      text: said,
      source,
      origin,
      quote,
      turn,
      ...(date ? { date } : { date: this.context.today, undated: true }),
    });
    this.context.notebook.set(PAGE, this.all);
  }

  /** Opens and closes loops as the model says, where its quotations are found. */
  async update(asked: ReadonlyMap<string, Loop>, context: DreamContext): Promise<void> {
    const { answer } = context;
    for (const closing of answer.closed ?? []) {
      const loop = asked.get(closing.loop);
      if (!loop || loop.closed) continue;
      const verdict = await verifyCitation(closing, context);
      const fault =
        "fault" in verdict ? verdict.fault : !isLater(verdict.verified, loop) && "its quotation is no later";
      if (fault) leaveOutCited(closing, `Closed: ${loop.text}`, fault, context);
      else this.close(loop);
    }
    for (const opening of answer.loops) {
      const verdict = await verifyCitation(opening, context);
      if ("fault" in verdict) leaveOutCited(opening, opening.text, verdict.fault, context);
      else await this.add(opening.text, verdict.verified);
    }
  }

  private close(loop: Loop): void {
    loop.closed = true;
    this.closedNow.push(loop);
    this.context.notebook.set(PAGE, this.all);
  }

  private isTicked({ source, quote }: Loop): boolean {
    const text = this.context.brain.notes.get(source)?.text ?? "";
    return finishedForms(wordingOf(quote)).some((form) => findQuotation(text, form));
  }
}

function wordingOf(quote: string): string {
  return withoutOpenBox(comparable(quote));
}

function isLater({ source, quote, date = "", turn }: Evidence, loop: Loop): boolean {
  if (wordingOf(quote) === wordingOf(loop.quote)) return false;
  if (source !== loop.source) return date >= loop.date;
  return turn === undefined || turn > (loop.turn ?? -1);
}

const NAME = /^(?:hand-?off|working[-_ ]memory|session[-_ ]state)$/i;
const OPEN =
  "(?:next(?: steps?| up)?|open(?: loops| questions| items| threads)?|to[- ]?dos?|blockers?|remaining|pending)";
const OPEN_HEADING = new RegExp(`^\\W*${OPEN}\\W*$`, "i");
const OPEN_LABEL = new RegExp(`^\\W*${OPEN}\\**:\\**\\s+\\S`, "i");
const NOTHING = /^\W*(?:\w+\W+){0,2}?(?:none|nothing|n\/a)\W*$/i;
const FINISHED = /^\W*status\W+(?:done|completed?|finished)\W*$/im;

/** Whether a note is named as an agent's working memory. */
export function isHandoff(note: Note): boolean {
  return NAME.test(stemOf(note.path)) && !isWork(note) && note.type !== "template" && !isConflictCopy(note);
}

export function saysItIsFinished(note: Note): boolean {
  return note.status === "done" || FINISHED.test(bodyOf(note));
}

/** Opens a loop for each unticked box of a handoff, and for what stands under a label such as "Next steps". */
export async function gatherLoops(note: Note, loops: Loops, { brain }: PhaseContext): Promise<void> {
  const { passages } = noteSource(note, brain);
  const [{ text }] = passages;
  for (const { start, end } of openBlocks(text)) {
    const verdict = await verifyQuotation(passages, text.slice(start, end));
    if ("verified" in verdict) await loops.add(withoutOpenBox(verdict.verified.quote), verdict.verified);
  }
}

/** Proposes to clear a finished handoff, all but its title and its open loops. Every other line is listed as a loss. */
export async function proposeClearing(note: Note, loops: Loops, context: PhaseContext): Promise<string | undefined> {
  const { path } = note;
  const body = bodyOf(note);
  if (isEpisode(note) || context.queue.holds(path) || (await redact(body)) !== body) return undefined;
  const quoted = loops.open.filter(({ source }) => source === path).map(({ quote }) => findQuotation(body, quote));
  const blocks = openBlocks(body).map(({ start, treeEnd }) => [start, treeEnd] as const);
  const ranges = [...blocks, ...quoted.filter((range) => range !== undefined)];
  const [written, hidden] = [writtenBody(note), hiddenRanges(writtenBody(note))];
  const lines = Array.from(written.matchAll(/^.*\S.*$/gm), ({ 0: text, index }) => ({
    text,
    isHidden: hidden.some(([start, end]) => start < index + text.length && end > index),
    isOpen: ranges.some(([start, end]) => start < index + text.length && end > index),
  }));
  const head = lines.filter(({ text }, index) => index < 2 && (headingLevel(text) === 1 || isComment(text)));
  // Taking hidden text apart could bring some of it to light.
  if (lines.some((line) => line.isHidden && !head.includes(line) && !isComment(line.text))) return undefined;
  const carried = lines.filter((line) => line.isOpen && !head.includes(line)).map(({ text }) => text);
  const losses = lines.filter((line) => !line.isOpen && !head.includes(line)).map(({ text }) => text);
  if (losses.every(isHeading)) return undefined;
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
    operations: [{ op: "replace", path, find: written.trim(), text }],
  });
  return status === "refused" ? undefined : id;
}

function openBlocks(text: string): Block[] {
  const words = (block: Block): string => text.slice(block.start, block.end);
  const isSettled = (own: string): boolean =>
    checkBoxOf(own) === "ticked" || strikeMarkIn(own) === 0 || NOTHING.test(own);
  const saysOpen = (own: string): boolean =>
    withoutOpenBox(own) !== own || own.split("\n").some((line) => OPEN_LABEL.test(line));
  return outlineOf(text)
    .filter((block) => (block.kind === "item" || block.kind === "paragraph") && !isSettled(words(block)))
    .filter((block) => saysOpen(words(block)) || (block.parent && OPEN_HEADING.test(words(block.parent))));
}
