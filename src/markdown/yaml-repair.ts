/** Mends frontmatter that has one plain reading, by the least edit. Whatever could be read in two ways is left alone. */
import { isDeepStrictEqual } from "node:util";
import { attempt } from "../base";
import { readFrontmatter } from "./frontmatter";
import { loadYaml } from "./yaml";

/** One key with all its lines, as it is written and as it should be. */
export interface KeyRepair {
  readonly key: string;
  readonly written: string;
  /** Empty where the key is taken out. */
  readonly mended: string;
  readonly fault: "quotes" | "spacing" | "list" | "repeated";
}

/** What a template has yet to fill in. */
const PLACEHOLDER = /\{\{|\{%|<%|\$\{|\$[A-Z]{3}/;
const KEY = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_ .-]*`;
const OPENING = new RegExp(`^(${KEY}):`, "u");
/** A line's indentation with its dash or its key, and then its value. */
const VALUE = new RegExp(String.raw`^( *- +| *${KEY}:[ \t]+)(\S.*?)(?=[ \t]*$)`, "gmu");
/** A value that goes on over indented lines, none of which is a key, an item or a comment. */
const WRAPPED = new RegExp(String.raw`^(${KEY}: +)([^\s"'|>[{].*(?:\r?\n +(?![-#]|[\w-]+:\s)\S.*)+)(\s*)$`, "u");
const WIKILINKS = /^\[\[[^[\]]+\]\](?:(?:, *| +)\[\[[^[\]]+\]\])*$/;
/** A quote that lacks only its end: before one whole link, or a double one before words that do not break off. */
const UNCLOSED = /^["']\[\[[^[\]"'\\]+\]\]$|^"(?:\[\[[^[\]"\\]+\]\]|[^[\]#"\\]*[\p{L}\p{N}.!?)])$/u;
/** YAML takes these tags for a comment, so the note is read as having none. */
const LOST_TAGS = /^(tags?:[ \t]+| *- +)(#[\p{L}_][^\s#,]*(?:,? +#[\p{L}_][^\s#,]*)*)(?=[ \t]*$)/gimu;

/** The repairs that together make a text's frontmatter read as it was meant, and the text with them made. */
export function repairedFrontmatter(text: string): { repairs: KeyRepair[]; text: string } | undefined {
  const { start, end, bodyStart } = readFrontmatter(text);
  const yaml = text.slice(start, end);
  if (yaml === "" || PLACEHOLDER.test(yaml) || /^\s*[\w-]+: +&\w+\s*$/m.test(yaml)) return undefined;
  const meant: Record<string, unknown> = Object.create(null);
  const repairs: KeyRepair[] = [];
  let mendedYaml = "";
  for (const written of yaml.split(/^(?=[^\s#-])/m)) {
    const repair = repairOf(written);
    let mended = repair?.mended ?? written;
    const [entry, ...others] = Object.entries(mappingIn(mended) ?? {});
    if (others.length > 0 || (!entry && /^\s*[^\s#]/m.test(written))) return undefined;
    if (entry && entry[0] in meant) {
      if (!isDeepStrictEqual(meant[entry[0]], entry[1])) return undefined;
      mended = written.match(/^#.*\r?\n/gm)?.join("") ?? "";
      // A comment beside the repeated value would be lost with it.
      if (/[ \t]#/.test(written) && !yaml.slice(0, yaml.lastIndexOf(written)).includes(written)) return undefined;
      repairs.push({ key: entry[0], written, mended, fault: "repeated" });
    } else if (entry) {
      meant[entry[0]] = entry[1];
      if (repair) repairs.push({ key: entry[0], written, ...repair });
    }
    mendedYaml += mended;
  }
  const repaired = text.slice(0, start) + mendedYaml + text.slice(end);
  const after = readFrontmatter(repaired);
  const isProven =
    after.state === "valid" &&
    repaired.slice(after.bodyStart) === text.slice(bodyStart) &&
    isDeepStrictEqual({ ...mappingIn(mendedYaml) }, { ...meant });
  return repairs.length > 0 && isProven ? { repairs, text: repaired } : undefined;
}

/** The cheap test for frontmatter that is valid, and has lost its tags to a comment. */
export function mayHaveLostTags(header: string): boolean {
  return /(?:^tags?:|^ *-)[ \t]+#\S/im.test(header);
}

function mappingIn(yaml: string): object | undefined {
  const value = attempt(() => loadYaml(yaml));
  return value instanceof Object && !Array.isArray(value) ? value : undefined;
}

/** Nothing for a key that is sound, and nothing for one that cannot be mended. */
function repairOf(written: string): Pick<KeyRepair, "mended" | "fault"> | undefined {
  if (!OPENING.test(written)) return undefined;
  const tagged = /^tags?:/i.test(written) ? withTagsQuoted(written) : written;
  if (mappingIn(tagged)) return tagged === written ? undefined : { mended: tagged, fault: "quotes" };
  const spaced = withSpacing(tagged);
  if (mappingIn(spaced)) return { mended: spaced, fault: "spacing" };
  const listed = withOneList(spaced);
  if (mappingIn(listed)) return { mended: listed, fault: "list" };
  // The lines of a block of text are no values, whatever they look like.
  if (/:[ \t]+[|>][+-]?\s*$/m.test(listed)) return undefined;
  const wrapped = WRAPPED.exec(listed);
  const mended = wrapped
    ? `${wrapped[1]}${/\s#/.test(listed) ? wrapped[2] : singleQuoted(wrapped[2] ?? "")}${wrapped[3]}`
    : listed.replace(VALUE, (line: string, lead: string, value: string) =>
        mappingIn(`key:\n  ${line.trim()}\n`) ? line : lead + (spelled(value, lead.includes(":")) ?? value),
      );
  return mappingIn(mended) ? { mended, fault: "quotes" } : undefined;
}

function withTagsQuoted(written: string): string {
  // Above a list of tags, such words are a comment indeed.
  if (/^tags?:[ \t]+#.*\r?\n[ \t]*-/i.test(written)) return written;
  return written.replace(LOST_TAGS, (line: string, lead: string, value: string) => {
    const tags = value.split(/,? +/).map(quoted);
    if (tags.length === 1) return lead + tags[0];
    return lead.includes(":") ? `${lead}[${tags.join(", ")}]` : line;
  });
}

/** Tabs cannot indent, and a key's colon needs a space after it. */
function withSpacing(written: string): string {
  const isMixed = /^ +\t|^\t+ /m.test(written);
  const indent = /^ +(?=\S)/m.exec(written)?.[0] ?? "  ";
  const indented = isMixed ? written : written.replace(/^\t+/gm, (tabs) => indent.repeat(tabs.length));
  return indented.replace(/^([\p{L}_][\p{L}\p{N}_-]*):(?=[^\s:/\\])/u, "$1: ");
}

/** A key has a value on its own line, and items beneath it as well. Empty items go, and otherwise it joins them. */
function withOneList(written: string): string {
  const [, key, value = "", eol, items = ""] = /^([^:]+): +(\S.*)(\r?\n)((?:-(?: .*)?\r?\n)+\s*)$/.exec(written) ?? [];
  if (!key) return written;
  if (!/[^\s-]/.test(items)) return `${key}: ${value}${eol}`;
  if (value.trim() === "[]") return `${key}:${eol}${items}`;
  return /[,[{|>]/.test(value) ? written : `${key}:${eol}- ${value}${eol}${items}`;
}

/** A value that YAML cannot read, spelled so that it says what the writer sees. Nothing if that is in doubt. */
function spelled(value: string, followsKey: boolean): string | undefined {
  // A comment may follow it. In a list, it may be a key with a value of its own.
  if (/\s#(?:\s|$)/.test(value) || (!followsKey && /^[\w-]+:\s/.test(value))) return undefined;
  if (WIKILINKS.test(value)) {
    const links = (value.match(/\[\[.*?\]\]/g) ?? []).map(quoted);
    return followsKey ? `[${links.join(", ")}]` : quoted(value);
  }
  if (/^["']/.test(value)) return requoted(value);
  if (/^\[[^[\]]*\]$|^\[ *(?:\[\[[^[\]]+\]\][, ]*)+\]$/.test(value)) return flowList(value);
  // Brackets that never close may have been meant as a list, or as words.
  const isUnclosed = /^[[{]/.test(value) && value.split(/[[{]/).length !== value.split(/[\]}]/).length;
  return isUnclosed || /^\{.*\}$/.test(value) ? undefined : quoted(value);
}

/** Outer quotes wrap the value only if no inner one closes them, as the second does in `"Cats" and "Dogs"`. */
function requoted(value: string): string | undefined {
  const mark = value.charAt(0);
  const inner = value.slice(1, -1);
  // A single quote between two letters is an apostrophe.
  const marks = [...value.slice(1).matchAll(mark === '"' ? /"/g : /(?<!\p{L})'|'(?!\p{L})/gu)];
  const [first] = marks;
  if (UNCLOSED.test(value)) return value + mark;
  if (!first || value.includes(`\\${mark}`) || /^(["']).*\1, *\1.*\1$/.test(value) || marks.length % 2 === 0)
    return undefined;
  const closesEarly = first.index < inner.length && /[^\s([]/.test(value.charAt(first.index));
  if (closesEarly) return quoted(value);
  return value.endsWith(mark) ? quoted(inner) : undefined;
}

function flowList(value: string): string | undefined {
  const items = value.slice(1, -1);
  if (/["']/.test(items.replace(/(?<=^|,) *("[^",]*"|'[^',]*') *(?=,|$)|(?<=\p{L})'/gu, ""))) return undefined;
  const mended = items.replace(/\[\[[^[\]]+\]\]|[^\s,](?:[^,]*[^\s,])?/g, (item) =>
    typeof attempt(() => (loadYaml(`[${item}]`) as unknown[])[0]) === "string" ? item : quoted(item),
  );
  return `[${mended}]`;
}

/** In whichever quotes need no escape. */
function quoted(text: string): string {
  return /["\\]/.test(text) ? singleQuoted(text) : `"${text}"`;
}

function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
