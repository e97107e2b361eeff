/** Leaves out the marked items that a template or a running log put there, by how they repeat from episode to episode. */

import { groupBy } from "../../base";
import { bodyOf } from "../../brain/notes/note";
import { comparable } from "../../markdown";
import { terms } from "../../search";
import type { Marked } from "./lasting";
import { headingLabel } from "./marks";

/** What comes in this many episodes is routine. */
const REPEATS = 3;
/** Two items are the same entry of a log if they open with so many of the same terms, whatever their numbers. */
const OPENING_TERMS = 5;
const OPENS_WITH_TIME = /^\W*\d\d?:\d\d\b/;

/** An item with a label of its own always stays, since the writer chose that label for it. */
export function withoutRoutine<Item extends Marked>(items: readonly Item[]): Item[] {
  const placed = items.filter(({ mark }) => !mark.explicit);
  const routine = [...groupBy(placed, patternOf).values()].filter(isRepeated);
  // A heading that comes day after day is a form's field. It gets whatever was read or done, since it asks to be filled.
  const daily = placed.filter((item) => item.note.type === "daily" && labelOver(item));
  const standing = [...groupBy(daily, labelOver).values()].filter(isRepeated);
  const left = new Set([...routine, ...standing, placed.filter(({ says }) => OPENS_WITH_TIME.test(says))].flat());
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

/** The label of the heading, the item or the line under which it stands, however that is worded. */
function labelOver({ mark }: Marked): string | undefined {
  return mark.callout ? undefined : mark.label;
}
