/** The YAML engine that gray-matter is given. Numbers and dates stay as written, so `id: 0123` keeps its meaning. */
import { FAILSAFE_SCHEMA, load, Type } from "js-yaml";

const NULL = /^(~|null|Null|NULL)$/;
const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type("tag:yaml.org,2002:null", {
      kind: "scalar",
      resolve: (text: string | null): boolean => text === null || NULL.test(text),
      construct: (): null => null,
    }),
    new Type("tag:yaml.org,2002:bool", {
      kind: "scalar",
      resolve: (text: string): boolean => BOOLEAN.test(text),
      construct: (text: string): boolean => text.toLowerCase() === "true",
    }),
  ],
  explicit: ["int", "float", "timestamp"].map((tag) => new Type(`tag:yaml.org,2002:${tag}`, { kind: "scalar" })),
});

export function loadYaml(text: string): unknown {
  return loadFlat(text) ?? loadAnyYaml(text);
}

export function loadAnyYaml(text: string): unknown {
  return load(text, { schema });
}

/** `key: words` or `key: [words, words]`, with nothing in the words that means anything to YAML. */
const FLAT_LINE = /\n([a-z][a-z_]*): (?:(\w[\w ./()-]*)|\[(\w[\w ./,-]*)\])(?=\n|$)/y;

/** The commonest frontmatter needs no parser, which would be a quarter of the time to read a brain. */
function loadFlat(text: string): Record<string, unknown> | undefined {
  const fields: Record<string, unknown> = {};
  FLAT_LINE.lastIndex = 0;
  for (let line = FLAT_LINE.exec(text); line; line = FLAT_LINE.exec(text)) {
    const key = line[1] as string;
    const value = line[2] === undefined ? (line[3] as string).split(", ") : line[2];
    if (key in fields || !isWord(key) || !(typeof value === "string" ? isWord(value) : value.every(isListed)))
      return undefined;
    fields[key] = value;
    if (FLAT_LINE.lastIndex >= text.length - 1) return fields;
  }
  return undefined;
}

function isWord(text: string): boolean {
  return !text.endsWith(" ") && (text.length > 5 || !(NULL.test(text) || BOOLEAN.test(text)));
}

function isListed(item: string): boolean {
  return /^\w[^,]*$/.test(item) && isWord(item);
}
