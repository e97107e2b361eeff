/** Leaves out the marked items that a template or a running log put there, by how they repeat from episode to episode. */

import { groupBy } from "../../base";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { type Block, comparable } from "../../markdown";
import { terms } from "../../search";
import type { Marked } from "./lasting";
import { blocksAbove, headingLabel } from "./marks";
import { teaches } from "./teaching";

/** What comes in this many episodes is routine. */
const REPEATS = 3;
/** A heading that this many episodes have comes from a template. */
const PROMPTS = 10;
/** Two items are the same entry of a log if they open with so many of the same terms, whatever their numbers. */
const OPENING_TERMS = 5;
/** A section of more items than this is a write-up, in which nothing was singled out. */
const LONGEST_SECTION = 6;
const OPENS_WITH_TIME = /^\W*\d\d?:\d\d\b/;

/** An item with a label of its own stays, since the writer chose that label for it, unless it is part of a form for tasks. */
export function withoutRoutine<Item extends Marked>(items: readonly Item[], episodes: readonly Note[]): Item[] {
  const placed = items.filter(({ mark }) => !mark.explicit);
  const routine = [...groupBy(placed, patternOf).values()].filter(isRepeated);
  // A heading that comes in note after note is a form's field. It gets whatever was read or done, since it asks to be filled.
  const headed = placed.filter(({ mark }) => !mark.callout);
  // Minutes are kept for their decisions, though, and every set of them has that heading.
  const fields = headed.filter(({ mark, note }) => note.type !== "meeting" || mark.label !== "Decision");
  const standing = [...groupBy(fields, fieldOf).values()].filter(isRepeated);
  const long = [...groupBy(headed, sectionOf).values()].filter(({ length }) => length > LONGEST_SECTION);
  const isPrompt = promptTest(episodes);
  const prompted = headed.filter((item) => item.mark.label !== "Decision" && isPrompt(item));
  const left = new Set(
    [
      ...routine,
      [...standing, ...long, prompted].flat().filter((item) => !teaches(item)),
      labelsOfForm(items),
      placed.filter(({ says }) => OPENS_WITH_TIME.test(says)),
    ].flat(),
  );
  return items.filter((item) => !left.has(item));
}

/** Whether an item stands under a line that many episodes have, however few of them fill it in. */
function promptTest(episodes: readonly Note[]): (item: Marked) => boolean {
  const isCommon = new Map<string, boolean>();
  return (item) => {
    const section = sectionOf(item);
    const words = "path" in section ? "" : bodyOf(item.note).slice(section.start, section.end);
    if (!headingLabel(words)) return false;
    if (!isCommon.has(words))
      isCommon.set(words, episodes.filter(({ text }) => text.includes(words)).length >= PROMPTS);
    return isCommon.get(words) === true;
  };
}

function isRepeated(items: readonly Marked[]): boolean {
  return new Set(items.map(({ note }) => note)).size >= REPEATS;
}

/** What stays the same from day to day: a callout's title, or an item's opening words. */
function patternOf({ mark, note, says }: Marked): string {
  const [title = ""] = bodyOf(note).slice(mark.start, mark.end).split(/\n|: /, 1);
  if (mark.callout && mark.label !== "Decision" && !headingLabel(title)) return comparable(title.replace(/\d+/g, ""));
  return terms(says.replace(/\d+/g, " ")).slice(0, OPENING_TERMS).join(" ");
}

/** The labelled items that many tasks have. A task's only decision is still one that its writer set apart. */
function labelsOfForm<Item extends Marked>(items: readonly Item[]): Item[] {
  const labelled = items.filter(({ mark, note }) => mark.explicit && isWork(note));
  return [...groupBy(labelled, fieldOf).values()]
    .filter(isRepeated)
    .flatMap((alike) => [...groupBy(alike, ({ note }) => note).values()])
    .filter((own) => own.length > 1 || own[0]?.mark.label !== "Decision")
    .flat();
}

/** The sort of note, and the label under which the item stands there, however that is worded. */
function fieldOf({ mark, note }: Marked): string {
  return `${isWork(note) ? "work" : note.type} ${mark.label}`;
}

/** The outermost heading or item that labels it, or else its list. */
function sectionOf({ mark, note }: Marked): Block | Marked["note"] {
  const labels = ({ start, end }: Block): boolean => headingLabel(bodyOf(note).slice(start, end)) !== undefined;
  return blocksAbove(mark.block).findLast(labels) ?? mark.block.parent ?? note;
}
