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
  return load(text, { schema });
}

/** What that schema makes of a value without quotes. */
export function plainScalar(text: string): string | boolean | null {
  if (text.length > 5) return text;
  if (NULL.test(text)) return null;
  return BOOLEAN.test(text) ? text.toLowerCase() === "true" : text;
}
