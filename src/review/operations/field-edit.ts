/** Changes one key of a note's frontmatter or page properties. An edit is exact, or it is refused. */
import { isDeepStrictEqual } from "node:util";
import { Conflict } from "../../base";
import type { Layout } from "../../brain/notes/layout";
import {
  appendYamlItems,
  type FieldValue,
  type Header,
  lineEndOf,
  listOf,
  removeYamlItem,
  replaceYamlItem,
  setProperty,
  setYamlKey,
} from "../../markdown";

export interface NoteText {
  readonly path: string;
  readonly text: string;
  readonly layout: Layout;
}

export function valuesAt({ text, layout }: NoteText, key: string): string[] {
  return listOf(layout.readHeader(text).fields[key]);
}

/** A null value removes the key. */
export function setField(note: NoteText, key: string, value: FieldValue | null): string {
  return rewrite(note, key, listOf(value), (keys, header, eol) =>
    header.form === "yaml" ? setYamlKey(keys, key, value, eol) : setProperty(keys, key, value, eol),
  );
}

/** Keeps the list's own style: one to a line, in brackets, or a string with commas. One item for another takes its place. */
export function changeList(note: NoteText, key: string, add: readonly string[], remove: readonly string[]): string {
  const held = valuesAt(note, key);
  const all = [...held, ...new Set(add.filter((item) => !held.includes(item)))];
  const [gained, lost] = [all.slice(held.length), held.filter((item) => remove.includes(item))];
  const heir = gained.length === 1 && lost.length === 1 ? gained.find((item) => !remove.includes(item)) : undefined;
  const place = held.indexOf(lost[0] ?? "");
  const wanted = heir === undefined ? all.filter((item) => !remove.includes(item)) : held.with(place, heir);
  if (isDeepStrictEqual(wanted, held)) return note.text;
  return rewrite(note, key, wanted, (keys, header, eol) => {
    if (header.form === "properties") return setProperty(keys, key, wanted, eol);
    const replaced = heir !== undefined && replaceYamlItem(keys, key, held.length, place, heir);
    if (replaced) return replaced;
    let edited = all.length > held.length ? appendYamlItems(keys, key, held.length, all.slice(held.length), eol) : keys;
    let { length } = all;

    for (let index = all.length - 1; index >= 0; index--) {
      if (remove.includes(all[index] ?? "")) edited &&= removeYamlItem(edited, key, length--, index);
    }
    const value = header.fields[key];
    return (
      (heir === undefined && edited) ||
      setYamlKey(keys, key, typeof value === "string" && value.includes(",") ? wanted.join(", ") : wanted, eol)
    );
  });
}

function rewrite(
  { path, text, layout }: NoteText,
  key: string,
  expected: readonly string[],
  edit: (keys: string, header: Header, eol: string) => string,
): string {
  const header = layout.readHeader(text);
  if (header.state === "invalid") throw new Conflict(`${path} cannot be edited. ${header.problem}`);
  const eol = lineEndOf(text);
  const keys = edit(text.slice(header.start, header.end), header, eol);
  const isNew = header.state === "none" && keys !== "";
  const block = !isNew ? keys : header.form === "yaml" ? `---${eol}${keys}---${eol}` : keys + eol;
  const edited = text.slice(0, header.start) + block + text.slice(header.end);

  const after = layout.readHeader(edited);
  const others = (of: Header): unknown => Object.entries(of.fields).filter(([name]) => name !== key);
  const isExact =
    isDeepStrictEqual(others(after), others(header)) && isDeepStrictEqual(listOf(after.fields[key]), expected);
  if (after.state === "invalid" || !isExact)
    throw new Conflict(`${path}: "${key}" cannot be changed without disturbing the rest of its frontmatter`);
  return edited;
}
