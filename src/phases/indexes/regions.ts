/** The marked regions of a note, and the listings that belong in them. */

import { folderOf, stemOf } from "../../base/names";
import { clipped, oneLine } from "../../base/wording";
import { markdownLink } from "../../brain/layouts/plain";
import type { Note } from "../../brain/notes/note";
import { withoutCode } from "../../markdown/code";
import { firstText } from "../../markdown/fields";
import type { PhaseContext } from "../shared/phase";

export const MARKER = "sleep-cycle:index";
const MARKERS = /<!-- *(\/?)sleep-cycle:index\b([^>\n]{0,300}?)-->/g;
const CLOSER = `<!-- /${MARKER} -->`;

export interface Region {
  /** As it stands, with both markers. */
  readonly text: string;
  readonly opener: string;
  /** `skills`, or a folder; empty for the note's own. */
  readonly subject: string;
}

/** Nothing where the markers do not pair up. Those in code are examples. */
export function regionsOf(note: Note): Region[] | undefined {
  const markers = [...withoutCode(note.text).matchAll(MARKERS)];
  if (markers.length % 2 === 1 || markers.some((marker, at) => (marker[1] === "/") !== (at % 2 === 1)))
    return undefined;
  return markers.flatMap((opener, at) => {
    const closer = at % 2 === 0 && markers[at + 1];
    if (!closer) return [];
    return [
      {
        text: note.text.slice(opener.index, closer.index + closer[0].length),
        opener: opener[0],
        subject: opener[2]?.trim() ?? "",
      },
    ];
  });
}

export function newRegion(subject: string): Region {
  return { text: "", opener: `<!-- ${MARKER}${subject && ` ${subject}`} -->`, subject };
}

/** A folder as a person spells it, in the form that `folderOf` gives. */
export function asFolder(written: string): string {
  return `${written.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}/`.replace(/^\.?\/$/, "");
}

/** What a region of the note at `path` lists. A private note's title stays out of any index that a model may read. */
export function notesListedBy({ subject }: Region, path: string, context: PhaseContext): Note[] {
  const { brain } = context;
  const host = brain.notes.get(path);
  const folder = subject === "" ? folderOf(path) : asFolder(subject);
  const belongs = (note: Note): boolean =>
    subject === "skills" ? isSkill(note) : note.path.startsWith(folder) && note.type !== "index";
  return [...brain.notes.values()]
    .filter((note) => belongs(note) && note !== host && context.shared.mayCarry(note, host))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function isSkill({ path }: Note): boolean {
  return stemOf(path) === "SKILL";
}

export function skillName({ fields, path }: Note): string {
  return firstText(fields, "name") ?? path.split("/").at(-2) ?? "skill";
}

/** The region as it should be, with `\n` line ends. */
export function regionText(
  { opener }: Region,
  entries: readonly Note[],
  path: string,
  { brain }: PhaseContext,
): string {
  const lines = entries.map((note) => {
    const link = isSkill(note)
      ? markdownLink({ ...note, title: skillName(note) }, path)
      : brain.layout.link(note, path, brain);
    const about =
      firstText(note.fields, "description", "desc") ?? (link.includes(note.title) || isSkill(note) ? "" : note.title);
    return oneLine(`- ${link}${about && `: ${clipped(about, 300).replace(/<!--|-->|\[\[|\]\]/g, "")}`}`);
  });
  return [opener, ...lines, CLOSER].join("\n");
}
