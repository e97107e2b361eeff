/** The YAML engine that gray-matter is given. Numbers and dates stay as written, so `id: 0123` keeps its meaning. */
import type { Schema } from "js-yaml";
import { libraries, once } from "../base";
import type { Fields } from "./fields";

const NULL = /^(~|null|Null|NULL)$/;
const BOOLEAN = /^(true|True|TRUE|false|False|FALSE)$/;
const WORD = new RegExp(`${NULL.source}|${BOOLEAN.source}`);
const MOST_VALUES = 50_000;
const DEEPEST_NESTING = 50;

const schema = once(createSchema);

/** Throws where the text is not YAML, or stands for more than any note needs. */
export function loadYaml(text: string): unknown {
  const value = libraries.jsYaml().load(text, { schema: schema() });
  if (text.includes("*") || text.includes("[[[")) checkSize(value, 0, { values: 0 });
  return value;
}

/** What `loadYaml` makes of a value without quotes. */
export function plainScalar(text: string): string | boolean | null {
  if (text.length > 5 || !WORD.test(text)) return text;
  return NULL.test(text) ? null : text.toLowerCase() === "true";
}

function createSchema(): Schema {
  const { FAILSAFE_SCHEMA, Type } = libraries.jsYaml();
  return FAILSAFE_SCHEMA.extend({
    implicit: [
      new Type("tag:yaml.org,2002:null", {
        kind: "scalar",
        resolve: (text: string | null): boolean => text === null || NULL.test(text),
        construct: (): null => null,
      }),
      new Type("tag:yaml.org,2002:bool", {
        kind: "scalar",
        resolve: (text: string): boolean => BOOLEAN.test(text),
        construct: plainScalar,
      }),
    ],
    explicit: ["int", "float", "timestamp"].map((tag) => new Type(`tag:yaml.org,2002:${tag}`, { kind: "scalar" })),
  });
}

/** Aliases can make a few lines stand for billions of values. */
function checkSize(value: unknown, depth: number, seen: { values: number }): void {
  if (++seen.values > MOST_VALUES) throw new Error(`it expands to more than ${MOST_VALUES} values`);
  if (depth > DEEPEST_NESTING) throw new Error(`it nests more than ${DEEPEST_NESTING} deep`);
  if (typeof value === "object" && value) for (const each of Object.values(value)) checkSize(each, depth + 1, seen);
}

export function yamlHeader(fields: Fields): string {
  return `---\n${libraries.jsYaml().dump(fields, { lineWidth: -1, quotingType: '"' })}---\n`;
}
