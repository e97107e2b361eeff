/** Unites two versions of a whole note: one header with the keys of both, above one body with the lines of both. */

import { isDeepStrictEqual } from "node:util";
import { Conflict } from "../../base";
import { describesFile } from "../../brain/copies/overlap";
import { isPrivateEntry } from "../../brain/notes/private-mark";
import { dayMeantBy } from "../../brain/notes/stated-days";
import {
  type Header,
  headerEntries,
  isBlank,
  keptAside,
  lineEndOf,
  listOf,
  type Range,
  unitedBodies,
  withLineEnds,
} from "../../markdown";
import { changeList, type NoteText } from "./field-edit";

const LIST_KEYS = /^(?:tags?|alias(?:es)?|sources|related)$/;

/** With `isRenamed`, theirs was a file of another name, so its title, its id and its times give way to ours. */
export function unitedNotes(ours: NoteText, theirs: string, isRenamed = false): string {
  const { path, text, layout } = ours;
  const [own, other] = [layout.readHeader(text), layout.readHeader(theirs)];
  const [head, otherHead] = [text.slice(0, own.bodyStart), theirs.slice(0, other.bodyStart).replace(/^\uFEFF/, "")];
  if ([own, other].some(({ state, start, end }) => state === "invalid" && start === end))
    throw new Conflict(`The frontmatter of a version of ${path} is not closed`);
  const eol = lineEndOf(text.includes("\n") ? text : theirs);
  const keys =
    own.state === "none" || other.state === "none"
      ? { head: own.state === "none" ? head + withLineEnds(otherHead, eol) : head, aside: "" }
      : unitedHeaders({ ...ours, text: head }, headerEntries(theirs, other), other, isRenamed);

  const division = layout.divisionOf(path);
  const blocksIn = (body: string): Range[] =>
    division?.form === "block" ? division.read(body).map(({ start, text: all }) => [start, start + all.length]) : [];
  const body = unitedBodies(text.slice(own.bodyStart), theirs.slice(other.bodyStart), blocksIn);
  const rest = keys.aside ? unitedBodies(body, keys.aside) : body;
  return keys.head + (rest === "" || /^\uFEFF?$|\n$/.test(keys.head) ? "" : eol) + rest;
}

/**
 * Lists are joined, a mark of privacy wins, and of two times the first of creation or the last of change stays. Any
 * other value that differs from ours is kept where no program reads it: as a comment, or where there are no comments, `aside` in the body.
 */
function unitedHeaders(
  ours: NoteText,
  entries: ReturnType<typeof headerEntries>,
  other: Header,
  isRenamed: boolean,
): { head: string; aside: string } {
  const { path, layout } = ours;
  const eol = lineEndOf(ours.text);
  const wasValid = layout.readHeader(ours.text).state === "valid";
  let [head, aside] = [ours.text, ""];
  for (const { key = "", text } of entries) {
    const header = layout.readHeader(head);
    const held = headerEntries(head, header);
    const own = held.find((each) => key !== "" && each.key === key);
    const put = (lines: string, start = header.end, end = start): void => {
      const lead = start === 0 || head[start - 1] === "\n" || head[start - 1] === "\uFEFF" ? "" : eol;
      head = head.slice(0, start) + lead + withLineEnds(`${lines.trimEnd()}\n`, eol) + head.slice(end);
    };
    const [value, ownValue] = [other.fields[key], header.fields[key]];
    if (held.some((each) => each.text.trim() === withLineEnds(text.trim(), eol))) continue;
    if (header.form !== other.form) throw new Conflict(`The versions of ${path} write their keys in two ways`);
    if (!own) put(text);
    else if (isBlank(value) || isDeepStrictEqual(value, ownValue) || (isRenamed && describesFile(key))) continue;
    else if (isBlank(ownValue) || isBetterTime(key, value, ownValue)) put(text, own.start, own.start + own.text.length);
    else if (isBetterTime(key, ownValue, value)) continue;
    else if (isPlainList(key, value, ownValue)) head = changeList({ ...ours, text: head }, key, listOf(value), []);
    else if (isPrivateEntry(key, value, text) && !isPrivateEntry(key, ownValue, own.text))
      put(text, own.start, own.start + own.text.length);
    else if (header.form === "properties") aside += keptAside(text, header.form);
    else if (!withLineEnds(head, "\n").includes(keptAside(text, header.form))) put(keptAside(text, header.form));
  }
  if (wasValid && layout.readHeader(head).state !== "valid")
    throw new Conflict(`The frontmatter of the versions of ${path} cannot be joined`);
  return { head, aside };
}

/** Only times that are written alike, with the largest unit first, can be told apart as text. */
function isBetterTime(key: string, value: unknown, other: unknown): boolean {
  const [time, otherTime] = [String(value), String(other)];
  if (![/^\d{4}-\d\d-\d\d/, /^\d{8,}$/].some((form) => form.test(time) && form.test(otherTime))) return false;
  const meaning = dayMeantBy(key);
  return meaning === "created" ? time < otherTime : meaning === "modified" && time > otherTime;
}

function isPlainList(key: string, ...values: unknown[]): boolean {
  const isList = LIST_KEYS.test(key) || values.some(Array.isArray);
  return isList && values.flat(3).every((item) => typeof item !== "object");
}
