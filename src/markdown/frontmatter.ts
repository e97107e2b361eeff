/** Reads what stands above a note's body: YAML frontmatter, or Logseq's page properties. */
import { libraries, messageOf } from "../base";
import type { Fields } from "./fields";
import { readSimpleYaml } from "./simple-yaml";
import { loadYaml } from "./yaml";

const LARGEST_FRONTMATTER = 200_000;
/** gray-matter takes quadratic time over a run of blank lines, so it is never shown a long one. */
const BLANK_RUN = /\n(?:[^\S\n]*\n){100}/;

/** What stands above a note's body. */
export interface Header {
  readonly state: "none" | "valid" | "invalid";
  readonly form: "yaml" | "properties";
  readonly fields: Fields;
  /** Where the keys and values stand, without the fences. */
  readonly start: number;
  readonly end: number;
  readonly bodyStart: number;
  /** Why it is invalid, in words for the person. */
  readonly problem?: string;
  /** Where the faulty line begins, if it is known. */
  readonly problemAt?: number;
}

/** What gray-matter found. */
interface Matter {
  readonly value?: unknown;
  /** What the YAML engine threw. */
  readonly error?: unknown;
  /** The offset of the closing fence, if there is one. */
  readonly fenceAt: number | undefined;
}

/** Never throws: frontmatter that cannot be read has a `problem`, and whichever fields could be saved. */
export function readFrontmatter(text: string): Header {
  const header = simpleFrontmatter(text) ?? anyFrontmatter(text);
  const { tags } = header.fields;
  // As Jekyll and Obsidian read it, `tags: a b` is two tags.
  const isSpaced = typeof tags === "string" && /\S\s+\S/.test(tags) && !/[,[{]/.test(tags);
  return isSpaced ? { ...header, fields: { ...header.fields, tags: tags.trim().split(/\s+/) } } : header;
}

/** The short way, for the commonest frontmatter. It gives what `anyFrontmatter` would. */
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

/** The long way, through gray-matter. */
export function anyFrontmatter(text: string): Header {
  const bom = text.startsWith("\uFEFF") ? 1 : 0;
  const none: Header = { state: "none", form: "yaml", fields: {}, start: bom, end: bom, bodyStart: bom };
  // gray-matter wants the fence at the very start, and people leave blank lines above it.
  const opensAt = /^\uFEFF?(?:[ \t]*\r?\n){0,9}(?=---)/.exec(text)?.[0].length;
  if (opensAt === undefined) return none;
  const source = text.slice(opensAt);
  const language = libraries.grayMatter().language(source).name.toLowerCase() || "yaml";
  const start = text.indexOf("\n", opensAt) + 1;
  if (start === 0 || !/^[a-z]+$/.test(language)) return none;

  const { shown, limit } = withinLimits(source);
  const { value, error, fenceAt } = readMatter(shown, language);
  // What lies past a limit is not read, but the body still starts after it.
  const end = opensAt + (fenceAt ?? source.indexOf("\n---", shown.length - 3) + 1);
  const fence = end > opensAt ? /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/.exec(text.slice(end))?.[0] : undefined;
  if (fence === undefined) {
    const keys = /^[\w-]+:[\s\S]*?(?=\r?\n\r?\n|$)/.exec(text.slice(start, start + LARGEST_FRONTMATTER))?.[0];
    return keys
      ? { ...none, state: "invalid", fields: salvage(keys), problem: "Frontmatter is not closed by ---" }
      : none;
  }

  const invalid: Header = { state: "invalid", form: "yaml", fields: {}, start, end, bodyStart: end + fence.length };
  if (!isYaml(language))
    return { ...invalid, problem: `Frontmatter in "${language}" is neither read nor run; only YAML is` };
  if (fenceAt === undefined) return { ...invalid, problem: limit };
  if (error) {
    const yaml = text.slice(start, end);
    // What opens with a gap or a heading, and has no key, is prose between two horizontal rules.
    if (/^(?:[^\S\n]*\n|#{1,6} )/.test(yaml) && !/^[\w-]+:(?:\s|$)/m.test(yaml)) return none;
    const { cause, at } = yamlFault(error, yaml, text.slice(0, start).split("\n").length);
    const problem = `Invalid YAML in frontmatter: ${cause}`;
    return { ...invalid, fields: salvage(yaml), problem, problemAt: start + at };
  }
  const fields = value ?? {};
  // Anything but a mapping is prose between two horizontal rules.
  if (typeof fields !== "object" || Array.isArray(fields)) return none;
  return { ...invalid, state: "valid", fields: withLowerCaseKeys(fields) };
}

function isYaml(language: string): boolean {
  return language === "yaml" || language === "yml";
}

/** As much of a text as gray-matter may be shown, and what to say if the frontmatter goes on past that. */
function withinLimits(source: string): { shown: string; limit: string } {
  const shown = source.slice(0, LARGEST_FRONTMATTER);
  const blankRun = shown.search(BLANK_RUN);
  return blankRun < 0
    ? { shown, limit: "Frontmatter is larger than the limit of 200 kB" }
    : { shown: shown.slice(0, blankRun), limit: "Frontmatter has more than the limit of 100 blank lines in a row" };
}

/** Has gray-matter find the fences of a text that opens with one, and read what is between them. */
function readMatter(source: string, language: string, closer = "---"): Matter {
  const matter = libraries.grayMatter();
  const readYaml = (yaml: string): object => {
    try {
      return { value: loadYaml(`${yaml}\n`) };
    } catch (error) {
      return { error };
    }
  };
  // gray-matter's own engine would run `---js` frontmatter. Passing options also stops it caching every input for ever.
  const readNothing = (): object => ({});
  const { name, raw } = matter.language(source);
  const engines = { javascript: readNothing, [name || language]: isYaml(language) ? readYaml : readNothing };
  const file = matter(source, { engines, delimiters: ["---", closer] });
  // YAML's own end mark closes frontmatter too, as Pandoc and Jekyll have it.
  if (closer === "---" && /^\.\.\.[ \t]*$/m.test(file.matter)) return readMatter(source, language, "...");
  const fenceAt = `---${name && raw}${file.matter}\n`.length;
  return { ...file.data, fenceAt: fenceAt < source.length ? fenceAt : undefined };
}

/** Says what is wrong, and on which line. The parser's own words seldom fit the commonest slip, missing quotes. */
function yamlFault(error: unknown, yaml: string, firstLine: number): { cause: string; at: number } {
  if (!(error instanceof libraries.jsYaml().YAMLException)) return { cause: messageOf(error), at: 0 };
  // The parser counts the rest of the opening fence's line as its line 0.
  const index = (error.mark?.line ?? 1) - 1;
  const lines = yaml.split(/(?<=\n)/);
  const key = /^([\w-]+): +\S/.exec(lines[index] ?? "")?.[1];
  const cause = key && error.reason.includes("indentation") ? `the value of "${key}" needs quotes` : error.reason;
  // A fault that shows only at the end, such as an open quote, is placed on the last line.
  const at = lines.slice(0, Math.max(Math.min(index, lines.length - 1), 0)).join("").length;
  return { cause: `${cause} (line ${firstLine + index})`, at };
}

/** Reads each key by itself, and takes a value that is not YAML as plain text. */
function salvage(yaml: string): Fields {
  const fields: Record<string, unknown> = Object.create(null);
  for (const entry of yaml.split(/^(?=[^\s#-])/m)) {
    try {
      const value = loadYaml(`${entry}\n`);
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
  const { start } = yaml;
  const lines = [...text.slice(start).matchAll(/([\w.-]+)::(?:[ \t](.*))?(?:\r?\n|$)/gy)];
  const fields = Object.fromEntries(lines.map(([, key = "", value = ""]) => [key.toLowerCase(), value.trim()]));
  const end = lines.reduce((at, [line]) => at + line.length, start);
  return { state: lines.length > 0 ? "valid" : "none", form: "properties", fields, start, end, bodyStart: end };
}

/** The value of the first key of this name in a YAML file, at any depth. Only its own lines are parsed. */
export function settingIn(yaml: string, key: string): unknown {
  const [lines, indent = ""] = new RegExp(`^( *)${key}:.*(?:\\r?\\n\\1[ \\]-].*)*`, "m").exec(yaml) ?? [];
  const alone = lines?.split("\n").map((line) => line.slice(indent.length));
  return alone && readFrontmatter(`---\n${alone.join("\n")}\n---\n`).fields[key.toLowerCase()];
}
