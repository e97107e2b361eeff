/** Finds what a program wrote into a note: a consolidator's blocks, and memories that it recalled. Neither is evidence. */
import { blanked, elementRanges, openingTags, type Range, withoutCode, withRangesReplaced } from "../markdown";
import type { Note } from "./notes/note";

/** The names of the tags in which memory plugins wrap what they recall, in a prompt and so in any log of it. */
export const RECALL_TAGS = `(?:[a-z0-9]+[-_]){0,3}(?:memories|recall|recalled)(?:[-_][a-z]+){0,3}
  [a-z0-9_-]{0,30}(?:mem0?|memory)[-_](?:context|plugin|block|results?|search)
  (?:relevant|retrieved|injected|related|long[-_]term)[-_]memory`;
const RECALLED = openingTags(RECALL_TAGS);

const SECTION =
  /^(?:<!-- sleep-cycle journal|(#{1,3}) (?:Light Sleep|REM Sleep|Deep Sleep|Slept on|Sleep cycle(?: journal| report|:? \d))).*/gim;
/** A comment such as `<!-- tool:dreaming:start -->` or `<!-- END GENERATED -->`. */
const MARKER =
  /<!--[ \t]*(?:(start|begin|end)[ :_-]([^<>\n]{1,80}?)|([^<>\n]{1,80}?)[ :_-](start|begin|end))[ \t]*-->/gi;
/** Other tools' markers, such as those around a task's description, enclose the person's own words. */
const GENERATOR = /dream|sleep|recall|generated|memories|consolidat/i;

/** A line near the top by which a generator claims a whole file. */
const CLAIMS_FILE =
  /^\W*(?:this \w+ (?:is|was) )?(?:auto-?gener\w+|automatically generated|do not edit)\b(?! link ref)/im;
const TOP = 300;
const SAMPLES = /(?:^|\/)(?:_*(?:fixtures?|snapshots|mocks)_*|__tests__|testdata)\//;

/** Whether a program writes the file anew, or needs it as it is for its tests. A repair there is lost, or does harm. */
export function belongsToProgram({ path, written, bodyStart }: Note): boolean {
  return SAMPLES.test(path) || CLAIMS_FILE.test(written.slice(bodyStart, bodyStart + TOP));
}

/** The body with all of that blanked, so that offsets stay the same. `written` still has the comments that mark it. */
export function withoutGenerated(body: string, written: string = body): string {
  return withRangesReplaced(body, generatedRanges(written), blanked);
}

/** The body with a remark in place of each such passage. */
export function withGeneratedReplaced(body: string, written: string, remark: string): string {
  return withRangesReplaced(body, generatedRanges(written), (passage) => (passage.trim() ? remark : passage));
}

function generatedRanges(written: string): Range[] {
  // An example in a code block is the writer's own.
  const prose =
    written.includes("<") && (written.search(MARKER) >= 0 || written.search(RECALLED) >= 0) ? withoutCode(written) : "";
  const blocks = markedBlocks(prose);
  const recalled = elementRanges(prose, RECALLED, (start) => nextHeading(prose, start, 6));
  return [...blocks, ...recalled, ...sections(written, blocks)];
}

/** From each start marker to its end marker, or to the next heading of a section where that is lost. */
function markedBlocks(text: string): Range[] {
  const open = new Map<string, number>();
  const blocks: Range[] = [];
  for (const marker of text.matchAll(MARKER)) {
    const name = (marker[2] ?? marker[3] ?? "").toLowerCase();
    if (!GENERATOR.test(name)) continue;
    const start = open.get(name);
    if ((marker[1] ?? marker[4])?.toLowerCase() !== "end") open.set(name, start ?? marker.index);
    else if (start !== undefined && open.delete(name)) blocks.push([start, marker.index + marker[0].length]);
  }
  for (const start of open.values()) blocks.push([start, nextHeading(text, start, 2)]);
  return blocks;
}

/** A consolidator's section runs to the next heading, unless markers say where its words end. */
function sections(body: string, blocks: readonly Range[]): Range[] {
  const starts = new Set(blocks.map(([start]) => start));
  const outside = withRangesReplaced(body, blocks, blanked);
  const found: Range[] = [];
  for (const { 0: line, 1: level, index } of body.matchAll(SECTION)) {
    if (index < (found.at(-1)?.[1] ?? 0)) continue;
    const from = index + line.length;
    const end = level ? nextHeading(body, from, level.length) : body.length;
    const isEnclosed = outside[index] === " ";
    const isMarked = isEnclosed || starts.has(from + body.slice(from, end).search(/\S/));
    found.push([index, level && isMarked ? from : end]);
  }
  return found;
}

function nextHeading(text: string, from: number, deepest: number): number {
  const heading = new RegExp(`^#{1,${deepest}} `, "gm");
  heading.lastIndex = from;
  return heading.exec(text)?.index ?? text.length;
}
