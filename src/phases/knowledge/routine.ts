/** Leaves out the marked items that a template or a running log put there, by how they repeat from episode to episode. */

import { groupBy } from "../../base";
import { bodyOf } from "../../brain/notes/note";
import { type Block, comparable } from "../../markdown";
import { terms } from "../../search";
import { givesReason, isRule, type Marked } from "./lasting";
import { blocksAbove, headingLabel, isPlainLabel } from "./marks";

/** What comes in this many episodes is routine. */
const REPEATS = 3;
/** Two items are the same entry of a log if they open with so many of the same terms, whatever their numbers. */
const OPENING_TERMS = 5;
/** A heading that so many episodes each fill with so many items is a form's field, and lists every small choice. */
const FORM = { episodes: 6, items: 4 };
const OPENS_WITH_TIME = /^\W*\d\d?:\d\d\b/;
const TIMED = /^.{0,25}\b\d\d?:\d\d\b/;

/** An item with a label of its own always stays, since the writer chose that label for it. */
export function withoutRoutine<Item extends Marked>(items: readonly Item[]): Item[] {
  const placed = items.filter(({ mark }) => !mark.explicit);
  const routine = new Set([...groupBy(placed, patternOf).values()].filter(isRepeated).flat());
  const isEntry = (item: Item): boolean => routine.has(item) || TIMED.test(item.says);
  // A log that is appended to a daily lands under its last heading, whatever that says. Then the heading marks nothing.
  const logged = [...groupBy(placed, headingOf)].flatMap(([heading, under]) => {
    const episodes = new Set(under.map(({ note }) => note)).size;
    if (heading && episodes >= FORM.episodes && under.length >= FORM.items * episodes)
      return under.filter(({ says }) => !isRule(says));
    const isTemplate =
      heading && episodes >= FORM.episodes && headingLabel(heading) === "Lesson" && isPlainLabel(heading);
    const entries = under.filter(isEntry);
    const isLog = entries.length >= REPEATS && entries.length * 3 >= under.length;
    if (heading && isLog && new Set(entries.map(({ says }) => says)).size > 1) return under;
    // A daily's template asks for lessons every day, and gets whatever was read or done.
    return isTemplate
      ? under.filter(({ note, says }) => note.type === "daily" && !isRule(says) && !givesReason(says))
      : [];
  });
  const left = new Set([...routine, ...logged, ...placed.filter(({ says }) => OPENS_WITH_TIME.test(says))]);
  return items.filter((item) => !left.has(item));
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

function headingOf({ mark, note }: Marked): string | undefined {
  const textOf = ({ start, end }: Block): string => bodyOf(note).slice(start, end);
  return blocksAbove(mark.block).map(textOf).find(headingLabel);
}
