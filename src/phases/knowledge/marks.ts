/** Finds what a writer marked as worth keeping. Each find is a whole item, word for word. */
import { withoutLinks } from "../../brain/links";
import { type Block, outlineOf } from "../../brain/outline";
import { isSubstantial } from "../../review/quotation";

export interface Mark {
  readonly label: string;
  readonly start: number;
  readonly end: number;
  readonly block: Block;
  /** Marked in so many words, rather than by where it stands. */
  readonly explicit: boolean;
}

const LABELS: readonly [RegExp, string][] = [
  [/decision|decided/i, "Decision"],
  [/lesson|learn|^til$/i, "Lesson"],
  [/take-?away/i, "Takeaway"],
  [/gotcha/i, "Gotcha"],
];
const MAY_HOLD_MARKS = /decision|decided|lesson|learn|take-?away|gotcha|\bTIL\b|\[!|#\+BEGIN_/i;
const PREFIX =
  /(?:^[> \t]*(?:\d\d?:\d\d[ -]*)?(?:\[\[[^[\]\n]{1,80}\]\][:\s-]*)?|(?<=[.!?] ))[*_]{0,2}(?:Key |Final )?(Decision|Decided|Learned|Learnt|Learning|Lesson learned|Lesson|Takeaway|Gotcha|TIL)[*_]{0,2}:[*_]{0,2}(?=\s)/gim;
const HEADING = /\b(?:decisions?|lessons?|learnings?|learned|take-?aways?|gotchas?)\b/i;
/** The word is part of another name, or the decisions are still to be made. */
const OTHER_SENSE =
  /\b(?:machine|deep|reinforcement|open|pending|needs?|awaiting)[ -](?:learning|decisions?)|\b(?:decisions?|lessons?|learning) (?:pages?|trees?|tables?|views?|lists?|commands?|plans?|rates?|curves?|goals?|objectives?|outcomes?|resources|makers?|needed|required|pending|to (?:make|be)|\d)/i;
const UNSETTLED_CALLOUT = /^(todo|question|help|faq|example|quote|cite)$/i;

export function marksIn(body: string, title: string): Mark[] {
  if (!MAY_HOLD_MARKS.test(body)) return [];
  const marks: Mark[] = [];
  const listLabels = new Map<Block | undefined, string | undefined>();
  for (const block of outlineOf(body)) {
    const text = body.slice(block.start, block.end);
    if (block.start < (marks.at(-1)?.end ?? 0) || block.kind === "code" || block.kind === "row") continue;
    // "Key decisions:" on a line of its own heads the list beneath it, as a heading would.
    const leadsIn =
      block.kind === "heading" ||
      (block.kind === "item" ? block.treeEnd > block.end && wordCount(text) <= 3 : /(:[*_]*|\*\*)$/.test(text));
    const inherited = (block.kind === "item" && listLabels.get(block.parent)) || labelAbove(block, body, title);
    if (block.kind !== "item")
      listLabels.set(block.parent, leadsIn && block.kind === "paragraph" ? headingLabel(text) : undefined);
    const explicit = explicitMarks(block, text);
    if (explicit.length > 0) marks.push(...explicit.filter((mark) => isStatement(body.slice(mark.start, mark.end))));
    else if (
      inherited &&
      !(leadsIn && (block.kind !== "item" || headingLabel(text))) &&
      isStatement(body.slice(block.start, block.treeEnd))
    ) {
      marks.push({ label: inherited, start: block.start, end: block.treeEnd, block, explicit: false });
    } else if (
      /#\+BEGIN_(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\s+$/.test(
        body.slice(Math.max(0, block.start - 40), block.start),
      ) &&
      isStatement(text)
    ) {
      marks.push({ label: "Note", start: block.start, end: block.end, block, explicit: false });
    }
  }
  return marks;
}

function explicitMarks(block: Block, text: string): Mark[] {
  const callout = block.kind === "quote" ? /^>\s*\[!(\w+)\][+-]?(?:\s*>)?\s*/.exec(text) : null;
  if (callout?.[1]) {
    const label = labelOf(callout[1]) ?? callout[1].charAt(0).toUpperCase() + callout[1].slice(1).toLowerCase();
    return UNSETTLED_CALLOUT.test(callout[1])
      ? []
      : [{ label, start: block.start + callout[0].length, end: block.end, block, explicit: false }];
  }
  const prefixes = [...text.matchAll(PREFIX)].slice(0, block.kind === "item" ? 1 : undefined);
  return prefixes.map((prefix, index) => {
    const start = block.start + (block.kind === "item" ? 0 : prefix.index + prefix[0].search(/[^>\s]/));
    const next = prefixes[index + 1];
    const end = next ? block.start + text.slice(0, next.index).trimEnd().length : block.treeEnd;
    return { label: labelOf(prefix[1] ?? "") ?? "Note", start, end, block, explicit: true };
  });
}

/** From the nearest heading, or short item, that names a mark. A note's title marks only what stands right under it. */
function labelAbove(block: Block, body: string, title: string): string | undefined {
  for (let above = block.parent; above; above = above.parent) {
    const text = body.slice(above.start, above.end);
    if (above.kind !== "heading" && wordCount(text) > 3) return undefined;
    const isTitle = text === title || body.slice(Math.max(0, above.start - 3), above.start).replace(/^\n/, "") === "# ";
    const label = isTitle && above !== block.parent ? undefined : headingLabel(text);
    if (label) return label;
  }
  return undefined;
}

export function headingLabel(heading: string): string | undefined {
  const word = wordCount(heading) <= 8 && !OTHER_SENSE.test(heading) ? HEADING.exec(heading)?.[0] : undefined;
  return word && labelOf(word);
}

function labelOf(word: string): string | undefined {
  return LABELS.find(([pattern]) => pattern.test(word))?.[1];
}

/** Says something: not a to-do, a question, a placeholder, or only links and code. */
export function isStatement(item: string): boolean {
  if (/^(\[ \]|(?:TODO|DOING|LATER|NOW|WAITING)\b)|\?$|\{\{|<%/.test(item)) return false;
  const said = item.replace(PREFIX, "").trim();
  const words = withoutLinks(said).replace(/https?:\/\/\S+/g, "");
  const besidesLinks = said.replace(/!?\[\[[^\]]*\]\]|!?\[[^\]]*\]\([^)]*\)|`[^`]*`|https?:\/\/\S+/g, " ");
  return (
    isSubstantial(words) &&
    /\p{L}{2}/u.test(besidesLinks) &&
    !/^(none|n\/a|nothing|tbd|no decisions?)\b.{0,25}$/i.test(words)
  );
}

function wordCount(text: string): number {
  return text.split(/\s+/).length;
}
