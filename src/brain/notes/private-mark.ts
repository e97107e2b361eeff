/** The ways in which a note says of itself that it is private. */
import { memoized } from "../../base";
import { hasPrivateProperty, hiddenRanges, isBlank, looseTagsIn, tagsIn, textOf, withoutCode } from "../../markdown";
import type { Note } from "./note";

const NO = /^(false|no|n|off|0)$/i;
const TAG = /^#?private(\/|$)/i;
/** In YAML, TOML or JSON, at any depth, however it is spaced or quoted. */
const PRIVATE_LINE = /^[^\S\r\n]*[{"']*private["']?[^\S\r\n]*(?:::?|[=：])\s*[["']*(?:true|yes|on|1)\b/im;
const TAG_LINE =
  /^[^\S\r\n]*["']?(?:tags?|labels|visibility)["']?[^\S\r\n]*[:=](?:.*[\s,"'[#:=])?private(?![\w -]*\w)/im;
/** A key of tags with the lines of its list. To YAML, an item such as `- #private` is only a comment. */
const TAG_LIST = /^[ \t]*["']?(?:tags?|labels)["']?[ \t]*:.*(?:\r?\n(?:[ \t#-].*)?)*/gim;

/** By a key, a property or a tag. Either side of a merge conflict counts, and so does frontmatter that cannot be read. */
export const asksForPrivacy = memoized((note: Note): boolean => /private/i.test(note.written) && hasMark(note));

/** Whether it says `private: false`, by which its owner lifts a privacy that is only remembered. */
export function waivesPrivacy({ fields }: Note): boolean {
  return NO.test(textOf(fields.private) ?? "");
}

/** Whether one key of a header, written as `lines`, makes its note private. */
export function isPrivateEntry(key: string, value: unknown, lines: string): boolean {
  if (key === "private") return !isBlank(value) && !NO.test(textOf(value) ?? "");
  return PRIVATE_LINE.test(lines) || TAG_LINE.test(lines);
}

function hasMark(note: Note): boolean {
  const { fields, frontmatter, tags, written, bodyStart } = note;
  if (!isBlank(fields.private) && !waivesPrivacy(note)) return true;
  const prose = withoutCode(written.slice(bodyStart));
  if (
    [...tags, ...tagsIn(prose), ...looseTagsIn(prose)].some((tag) => TAG.test(tag)) ||
    /#\[\[private\]\]/i.test(prose)
  )
    return true;

  // The property of a list item hides only that item. One in a comment still speaks for the page.
  let page = written.slice(0, bodyStart) + prose;
  for (const [start, end] of hiddenRanges(written, bodyStart).reverse())
    if (!/^(%%|<)/.test(written.slice(start, start + 2))) page = page.slice(0, start) + page.slice(end);
  const keys = frontmatter === "valid" ? written.slice(0, bodyStart) : page;
  if (keys.match(TAG_LIST)?.some((list) => looseTagsIn(list).some((tag) => TAG.test(tag)))) return true;
  return PRIVATE_LINE.test(keys) || TAG_LINE.test(keys) || hasPrivateProperty(page.replace(/%%|<!--/g, "\n"));
}
