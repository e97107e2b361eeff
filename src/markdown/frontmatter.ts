import matter from "gray-matter";
import { YAMLException } from "js-yaml";
import { messageOf } from "../base/refusal";
import type { Fields } from "./fields";
import { readSimpleYaml } from "./simple-yaml";
import { loadYaml } from "./yaml";

const LARGEST_FRONTMATTER = 200_000;
const MOST_VALUES = 50_000;
const DEEPEST_NESTING = 50;

/** What stands above a note's body. */
export interface Header {
  readonly state: "none" | "valid" | "invalid";
  readonly form: "yaml" | "properties";
  readonly fields: Fields;
  /** The keys and values, without the fences. */
  readonly start: number;
  readonly end: number;
  readonly bodyStart: number;
  readonly problem?: string;
}

/** Options also keep gray-matter from caching every input for ever. */
const options = {
  engines: {
    yaml: (text: string): object => ({ value: loadYaml(text) }),
    javascript: (): object => {
      throw new Error("JavaScript frontmatter is never run");
    },
  },
};

export function readFrontmatter(text: string): Header {
  const header = simpleFrontmatter(text) ?? anyFrontmatter(text);
  const { tags } = header.fields;
  // As Jekyll and Obsidian read it, `tags: a b` is two tags.
  const isSpaced = typeof tags === "string" && /\S\s+\S/.test(tags) && !/[,[{]/.test(tags);
  return isSpaced ? { ...header, fields: { ...header.fields, tags: tags.trim().split(/\s+/) } } : header;
}

function simpleFrontmatter(text: string): Header | undefined {
  const start = afterFence(text, 0);
  const end = start === undefined ? 0 : text.indexOf("\n---", start) + 1;
  const bodyStart = end === 0 || end > LARGEST_FRONTMATTER ? undefined : afterFence(text, end);
  if (start === undefined || bodyStart === undefined) return undefined;
  const fields = readSimpleYaml(text, start, end);
  return fields && { state: "valid", form: "yaml", fields, start, end, bodyStart };
}

function afterFence(text: string, at: number): number | undefined {
  if (text.startsWith("---\n", at)) return at + 4;
  return text.startsWith("---\r\n", at) ? at + 5 : undefined;
}

/** The long way, which gives the same for simple frontmatter. */
export function anyFrontmatter(text: string): Header {
  const bom = text.startsWith("\uFEFF") ? 1 : 0;
  const none: Header = { state: "none", form: "yaml", fields: {}, start: bom, end: bom, bodyStart: bom };
  const opening = /^\uFEFF?(?:[ \t]*\r?\n){0,9}---[ \t]*(?:([a-z]+)[ \t]*)?\r?\n/i.exec(text);
  if (!opening) return none;
  const start = opening[0].length;
  const fence = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$(?![\s\S]))/gm;
  fence.lastIndex = start;
  const closing = fence.exec(text);
  if (!closing) {
    const keys = /^[\w-]+:[\s\S]*?(?=\r?\n\r?\n|$)/.exec(text.slice(start, start + LARGEST_FRONTMATTER))?.[0];
    if (!keys) return none;
    return { ...none, state: "invalid", fields: salvage(keys), problem: "Frontmatter is not closed by ---" };
  }
  const yaml = text.slice(start, closing.index);
  const [end, bodyStart] = [closing.index, closing.index + closing[0].length];
  const invalid = (problem: string, fields: Fields = {}): Header => ({
    state: "invalid",
    form: "yaml",
    fields,
    start,
    end,
    bodyStart,
    problem,
  });
  const language = opening[1]?.toLowerCase() ?? "yaml";
  if (!/^ya?ml$/.test(language)) return invalid(`Frontmatter in "${language}" is neither read nor run; only YAML is`);
  if (yaml.length > LARGEST_FRONTMATTER) return invalid("Frontmatter is larger than the limit of 200 kB");
  // gray-matter takes quadratic time over a run of blank lines.
  if (yaml.length > 1000 && /\n(?:[^\S\n]*\n){100}/.test(yaml))
    return invalid("Frontmatter has more than the limit of 100 blank lines in a row");
  try {
    const value = parse(yaml) ?? {};
    // Prose between two horizontal rules.
    if (typeof value !== "object" || Array.isArray(value)) return none;
    return { state: "valid", form: "yaml", fields: withLowerCaseKeys(value), start, end, bodyStart };
  } catch (error) {
    const cause = error instanceof YAMLException ? yamlFault(error, yaml, opening[0]) : messageOf(error);
    return invalid(`Invalid YAML in frontmatter: ${cause}`, salvage(yaml));
  }
}

/** The parser's own words seldom fit the commonest slip, a value that needs quotes. */
function yamlFault({ reason, mark }: YAMLException, yaml: string, opening: string): string {
  // The parser is given the line end that follows the fence.
  const index = (mark?.line ?? 1) - 1;
  const key = /^([\w-]+): +\S/.exec(yaml.split("\n")[index] ?? "")?.[1];
  const cause = key && reason.includes("indentation") ? `the value of "${key}" needs quotes` : reason;
  return `${cause} (line ${opening.split("\n").length + index})`;
}

function parse(yaml: string): unknown {
  // gray-matter would take any line that starts with three dashes for the closing fence.
  const value: unknown = matter(`---\n${yaml.replace(/^---/gm, "'---'")}\n---\n`, options).data.value;
  if (yaml.includes("*") || yaml.includes("[[[")) checkSize(value, 0, { values: 0 });
  return value;
}

/** Aliases can make a few lines stand for billions of values. */
function checkSize(value: unknown, depth: number, seen: { values: number }): void {
  if (++seen.values > MOST_VALUES) throw new Error(`it expands to more than ${MOST_VALUES} values`);
  if (depth > DEEPEST_NESTING) throw new Error(`it nests more than ${DEEPEST_NESTING} deep`);
  if (typeof value === "object" && value) for (const each of Object.values(value)) checkSize(each, depth + 1, seen);
}

/** Reads each key by itself, and takes a value that is not YAML as plain text. */
function salvage(yaml: string): Fields {
  const fields: Record<string, unknown> = Object.create(null);
  for (const entry of yaml.split(/^(?=[^\s#-])/m)) {
    try {
      const value = parse(entry);
      if (typeof value === "object" && !Array.isArray(value)) Object.assign(fields, value);
    } catch {
      const [, key, value] = /^([\w-]+):(.*)/.exec(entry) ?? [];
      if (key) fields[key] = value?.trim().replace(/^(["'])(.*)\1$/, "$2");
    }
  }
  return withLowerCaseKeys(fields);
}

function withLowerCaseKeys(value: object): Fields {
  if (!/[A-Z]/.test(Object.keys(value).join(""))) return value as Fields;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each]));
}

/** Logseq's page properties: the `key:: value` lines that open a file. A page with YAML has that instead. */
export function readProperties(text: string): Header {
  const yaml = readFrontmatter(text);
  if (yaml.state !== "none") return yaml;
  const property = /([\w.-]+)::(?:[ \t](.*))?(?:\r?\n|$)/y;
  const entries: [string, string][] = [];
  let end = yaml.start;
  property.lastIndex = end;
  for (let match = property.exec(text); match; match = property.exec(text)) {
    entries.push([(match[1] ?? "").toLowerCase(), match[2]?.trim() ?? ""]);
    end = property.lastIndex;
  }
  const state = entries.length > 0 ? "valid" : "none";
  return { state, form: "properties", fields: Object.fromEntries(entries), start: yaml.start, end, bodyStart: end };
}
