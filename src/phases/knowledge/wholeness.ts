/** Whether a marked item is a whole by itself, or a piece of the story, the record or the list in which it stands. */

import { groupBy, memoized, stemOf } from "../../base";
import { bodyOf, type Note } from "../../brain/notes/note";
import { type Block, isProperty, labelledValue, outlineOf, sentencesOf } from "../../markdown";
import { terms } from "../../search";
import { givesReason, isRule, type Marked } from "./lasting";
import { blocksAbove, headingLabel, isPlainLabel, opensWithLabel } from "./marks";

/** What a log's headings say when they name no subject: a time, a count, or the kind of entry. */
const LOG_WORDS =
  /\d+(?::\d\d)? ?(?:[ap]m\b)?|\b(?:attempt|step|phase|part|round|week|notes?|logs?|journal|morning|afternoon|evening|(?:over)?night|work|misc|summary|sessions?|checkpoint|updates?|agenda|discussion|minutes|daily|\w*day)\b/gi;
/** The labels of lines that belong to a decision. */
const EXPLAINS = /^\W*(?:why|reason\w*|rationale|because)\b/i;

/** A few words before a label only say what the day was like. */
const SHORTEST_STORY = 80;

/** A few unmarked blocks of one kind show a story as well as all of them do. */
const ENOUGH_BLOCKS = 5;

/** Some of the blocks that have no label, by the start of the block that they stand under. */
const unmarkedIn = memoized((note: Note): Map<number | undefined, Block[]> => {
  const unmarked = outlineOf(bodyOf(note)).filter((block) => {
    const text = textOf(note, block).trim();
    return !opensWithLabel(text) && !headingLabel(text);
  });
  const alike = groupBy(unmarked, ({ parent, kind }) => `${parent?.start} ${kind}`);
  const some = [...alike.values()].flatMap((blocks) => blocks.slice(0, ENOUGH_BLOCKS));
  return groupBy(some, ({ parent }) => parent?.start);
});

function textOf(note: Note, { start, end }: Pick<Block, "start" | "end">): string {
  return bodyOf(note).slice(start, end);
}

/** Whether a heading or an item says what its section is about, and not only when or of what kind it is. */
export function namesTopic(text: string): boolean {
  return !(headingLabel(text) && isPlainLabel(text)) && terms(text.replace(LOG_WORDS, " ")).length > 0;
}

/** Whether a note is named for a day and a topic, as a post or a session's write-up is. It is itself the page on that. */
export function isWriteUp({ type, path }: Note): boolean {
  const topic = type === "daily" ? /^\d{4}-\d\d-\d\d[ _-](.+)/.exec(stemOf(path))?.[1] : undefined;
  return (
    topic !== undefined && terms(topic.replace(/[_-]/g, " ").replace(LOG_WORDS, " ").replace(/\d/g, "")).length > 1
  );
}

/** Whether its label comes late in an item, or it goes on with other fields of a record, such as "Command:". */
export function isPieceOfRecord({ mark, note }: Marked): boolean {
  if (!mark.explicit) return false;
  const own = textOf(note, { start: mark.start, end: Math.min(mark.end, mark.block.end) });
  const isField = (line: string): boolean =>
    labelledValue(line) !== undefined && !EXPLAINS.test(line) && !isProperty(line.trim());
  return (mark.block.kind === "item" && !opensWithLabel(own)) || own.split("\n").slice(1).some(isField);
}

/** The nearest heading or item above a mark that names a topic. A note's title is none. */
export function topicOf({ mark, note }: Pick<Marked, "mark" | "note">): Block | undefined {
  return blocksAbove(mark.block).find(
    (block) => (block.kind !== "heading" || block.level > 1) && namesTopic(textOf(note, block)),
  );
}

/** Whether it closes a paragraph, or stands under a topic among text that nobody marked. It then leans on that text. */
export function endsStory(item: Marked): boolean {
  const { mark, note } = item;
  if (mark.start - mark.block.start > SHORTEST_STORY) return true;
  const topic = topicOf(item);
  const leadsIn = (text: string): boolean => mark.leadIns?.some((each) => text.endsWith(each)) ?? false;
  if (!topic) return false;
  if (topic.kind === "item" && !leadsIn(textOf(note, topic).trim())) return true;
  return (unmarkedIn(note).get(topic.start) ?? []).some((block) => {
    const isPlaced = !mark.explicit && mark.block.parent === topic && block.kind === mark.block.kind;
    return !isPlaced && !leadsIn(textOf(note, block).trim());
  });
}

/** Whether it is a block of its own that opens with "always" or "never", and so is meant for any day. */
export function isStandingOrder({ mark, says }: Marked): boolean {
  return mark.start === mark.block.start && /^(?:always|never)\b/i.test(says);
}

/** Whether it is one labelled sentence that says what to do from now on, or what was decided and why. */
export function speaksForItself({ mark, says }: Marked): boolean {
  const isOneSentence = sentencesOf(says, [0, says.length]).length === 1;
  return mark.explicit && isOneSentence && (mark.label === "Decision" ? givesReason(says) : isRule(says));
}

/** Leaves out what is kept of a heading's list, where most of that list is not. It would misstate what was decided. */
export function withoutTorn<Item extends Marked>(kept: readonly Item[], all: readonly Marked[]): Item[] {
  const listOf = ({ mark }: Marked): Block | undefined => (mark.explicit ? undefined : mark.block.parent);
  const [keptLists, lists] = [groupBy(kept, listOf), groupBy(all, listOf)];
  const sizeIn = (each: typeof lists, item: Item): number => each.get(listOf(item))?.length ?? 0;
  return kept.filter((item) => !listOf(item) || 2 * sizeIn(keptLists, item) >= sizeIn(lists, item));
}

/** Leaves out the items that would show a part of an introduced list as the whole of it. */
export function withWholeLists<Item extends Marked>(items: readonly Item[]): readonly Item[] {
  const byNote = groupBy(items, ({ note }) => note);
  const isTaken = (block: Block, note: Note): boolean =>
    (byNote.get(note) ?? []).some(({ mark }) => mark.start < block.end && block.start < mark.end);
  const whole = items.filter(({ mark, note }) => (mark.lists ?? []).flat().every((block) => isTaken(block, note)));
  return whole.length === items.length ? items : withWholeLists(whole);
}
