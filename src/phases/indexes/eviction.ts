/** Chooses the entries that leave a full index for its overflow, and names each of them. */

import { firstAfter, oneLine } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { memoryTypeOf } from "../../brain/listings";
import { type NoteIndex, overrun } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { headingLevel, lineEndOf, openingSentences, withoutLinks } from "../../markdown";
import { entryLine } from "../../review/operations/index-lines";
import { withEntryFor } from "../../review/operations/index-places";
import { withoutPassages } from "../../review/operations/transfer";
import type { TransferOperation } from "../../review/proposal";
import { isMarkedOver } from "../shared/finished-marks";
import { itemsIn } from "../shared/index-items";
import type { PhaseContext } from "../shared/phase";

export interface Eviction {
  readonly transfer: TransferOperation;
  /** A sentence that names all that moves. */
  readonly named: string;
}

interface Need {
  readonly index: NoteIndex;
  /** The notes whose lines must fit too. */
  readonly additions?: readonly Note[];
  /** Rules move only where the index is too long as it stands, and nothing else is left. */
  readonly spare: "rules" | "nothing";
  /** The link to the overflow is wanted even if everything fits. */
  readonly forLink?: boolean;
}

/** Placing a line is slow, and only the first few are likely to bring a heading or a gap. */
const MOST_PLACED = 10;

/** What leaves first stands first. */
const ORDER = ["finished", "plan", "entry", "hub", "rule"] as const;

/** An entry with what is indented under it. */
interface Movable {
  readonly passage: string;
  readonly at: number;
  readonly kind: (typeof ORDER)[number];
  readonly name: string;
}

/** Moves the fewest entries that let the index fit, of each kind the last first. Nothing if none need to, or too few can. */
export function evictionFor(text: string, need: Need, context: PhaseContext): Eviction | undefined {
  const { index, additions = [], spare, forLink } = need;
  if (!forLink && !overrun(withLines(text, additions, index, context.brain), index)) return undefined;
  const lines = movableIn(text, index, context)
    .filter(({ kind }) => kind !== "rule" || spare === "nothing")
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || b.at - a.at);
  const upTo = (last: number): Movable[] => lines.slice(0, last + 1).sort((a, b) => a.at - b.at);
  const transferOf = (moving: readonly Movable[]): TransferOperation => ({
    op: "transfer",
    path: index.path,
    to: index.overflow,
    passages: withEmptiedHeadings(text, moving),
    gap: "\n",
    opening: "# More memories\n\n",
    pointer: `- [More memories](${index.overflow}) — the entries that do not fit here`,
  });
  const isEnough = (last: number): boolean =>
    !overrun(withLines(withoutPassages(text, transferOf(upTo(last))).rest, additions, index, context.brain), index);
  const last = firstAfter([...lines.keys()], (each) => Number(isEnough(each)), 0);
  if (last === lines.length) return undefined;
  const names = upTo(last).map(({ name }) => name);
  return { transfer: transferOf(upTo(last)), named: `Moves to ${index.overflow}: ${names.join(", ")}.` };
}

/** The passages that move. A heading under which nothing would be left goes with its entries, after the loose ones. */
function withEmptiedHeadings(text: string, moving: readonly Movable[]): string[] {
  const lines = text.split(/\r?\n/);
  const spanOf = ({ at, passage }: Movable): number[] => passage.split("\n").map((_, offset) => at + offset);
  const leaving = new Set(moving.flatMap(spanOf));
  const sections = lines.flatMap((line, from) => {
    const level = headingLevel(line);
    if (level < 2) return [];
    let to = from + 1;
    while (to < lines.length && (leaving.has(to) || !lines[to]?.trim())) to++;
    const next = headingLevel(lines[to] ?? "");
    const isEmptied = next > 0 && next <= level && moving.some(({ at }) => from < at && at < to);
    return isEmptied ? [{ from, to }] : [];
  });
  const loose = moving.filter(({ at }) => !sections.some(({ from, to }) => from < at && at < to));
  return [...loose.map(({ passage }) => passage), ...sections.map(({ from, to }) => lines.slice(from, to).join("\n"))];
}

/** The index with lines for these notes added, good only for measuring its size. */
export function withLines(text: string, notes: readonly Note[], index: NoteIndex, brain: Snapshot): string {
  const placed = notes
    .slice(0, MOST_PLACED)
    .reduce((grown, note) => withEntryFor(grown, index.path, note, brain), text);
  const rest = notes.slice(MOST_PLACED).map((note) => entryLine(note, index.path) + lineEndOf(text));
  return placed + rest.join("");
}

function movableIn(text: string, index: NoteIndex, { brain, shared }: PhaseContext): Movable[] {
  const present = brain.notes.get(index.path)?.text ?? "";
  return itemsIn({ path: index.path, text }, brain).flatMap((item): Movable[] => {
    const { at, passage, notes } = item;
    const [memory] = notes;
    if (!item.canMove || !memory) return [];
    const {
      text: line,
      links: [link],
    } = item.line;
    // A line that a pending proposal adds is not there to be moved.
    if (line.includes(index.overflow) || !present.includes(line.trim())) return [];
    const kindOf = (): Movable["kind"] => {
      if (item.isRule) return "rule";
      if (isMarkedOver(withoutLinks(line))) return "finished";
      return item.isHub ? "hub" : notes.some((note) => memoryTypeOf(note) === "project") ? "plan" : "entry";
    };
    const words = oneLine(withoutLinks(line.slice(link?.start, link?.end)));
    // A proposal's reason may be shared.
    const isShared = [brain.notes.get(index.path), ...notes].every((note) => !note || shared.has(note));
    return [
      {
        passage,
        at,
        kind: kindOf(),
        name: isShared ? `“${openingSentences(words, 80)}” (${memory.path})` : `line ${at + 1}`,
      },
    ];
  });
}
