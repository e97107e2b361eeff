/** Changes one key of a YAML mapping by splicing its text, so that comments, quoting and every other byte stay. */
import type { Node } from "yaml";
import { libraries } from "../base";
import type { FieldValue } from "./fields";
import { readSimpleYaml } from "./simple-yaml";

/** Where one key and its value stand in the text. */
interface Entry {
  readonly lineStart: number;
  readonly afterColon: number;
  readonly node: Node | undefined;
  readonly valueStart: number;
  /** Before any comment or line end. */
  readonly valueEnd: number;
}

function entryOf(yaml: string, key: string): Entry | undefined {
  // Most edits add a key, and need no parser to see that it is new.
  if (!yaml.toLowerCase().includes(key) && !yaml.includes("\\")) return undefined;
  const { isMap, isNode, isSeq, parseDocument } = libraries.yaml();
  const { contents } = parseDocument(yaml, { schema: "failsafe", uniqueKeys: false });
  const pair = isMap(contents) && contents.items.findLast((item) => String(item.key).toLowerCase() === key);
  if (!pair || !isNode(pair.key)) return undefined;
  const afterColon = yaml.indexOf(":", pair.key.range[1]) + 1;
  const node = isNode(pair.value) && pair.value.range[1] > pair.value.range[0] ? pair.value : undefined;
  const last = isSeq(node) && !node.flow ? node.items.at(-1) : node;
  const valueEnd = isNode(last) && last.range ? yaml.slice(0, last.range[1]).trimEnd().length : afterColon;
  const lineStart = lineStartAt(yaml, pair.key.range[0]);
  return { lineStart, afterColon, node, valueStart: node?.range[0] ?? afterColon, valueEnd };
}

/** A null value removes the key. */
export function setYamlKey(yaml: string, key: string, value: FieldValue | null, eol: string): string {
  // One bare word in simple frontmatter, such as a status, is replaced without the parser.
  const isSimple = readSimpleYaml(yaml, 0, yaml.length)?.[key] !== undefined;
  const word = isSimple && new RegExp(`(?<=^${key}: )[\\w-]+$`, "m").exec(yaml);
  if (word && value !== null) return splice(yaml, word.index, word.index + word[0].length, spell(value));
  const entry = entryOf(yaml, key);
  if (value === null) return entry ? splice(yaml, entry.lineStart, lineEndAt(yaml, entry.valueEnd), "") : yaml;
  if (!entry) {
    const indent = /^( *)[^\s#]/m.exec(yaml)?.[1] ?? "";
    const isBlock = Array.isArray(value) && value.length > 0;
    const written = isBlock ? value.map((item) => `${eol}${indent}  - ${spell(item)}`).join("") : ` ${spell(value)}`;
    return `${yaml}${indent}${key}:${written}${eol}`;
  }
  const written = spell(value, entry.node);
  const onKeyLine = entry.node && !yaml.slice(entry.afterColon, entry.valueStart).includes("\n");
  return onKeyLine
    ? splice(yaml, entry.valueStart, entry.valueEnd, written)
    : splice(yaml, entry.afterColon, entry.valueEnd, ` ${written}`);
}

/** Adds an item in the style of the last. Nothing where the key holds no plain list of `length` items. */
export function appendYamlItems(
  yaml: string,
  key: string,
  length: number,
  items: readonly string[],
  eol: string,
): string | undefined {
  const list = plainList(yaml, key, length);
  const last = list?.items.at(-1);
  if (!list || !last?.range) return undefined;
  if (list.flow)
    return splice(yaml, last.range[1], last.range[1], items.map((item) => `, ${spell(item, last, true)}`).join(""));
  const bullet = /^\s*- +/.exec(yaml.slice(lineStartAt(yaml, last.range[0])))?.[0] ?? "  - ";
  const end = lineEndAt(yaml, last.range[1] - 1);
  return splice(yaml, end, end, items.map((item) => `${bullet}${spell(item, last)}${eol}`).join(""));
}

/** Puts an item in the place of another. Nothing where the key holds no plain list of `length` items. */
export function replaceYamlItem(
  yaml: string,
  key: string,
  length: number,
  index: number,
  item: string,
): string | undefined {
  const list = plainList(yaml, key, length);
  const old = list?.items[index];
  return old?.range ? splice(yaml, old.range[0], old.range[1], spell(item, old, list?.flow)) : undefined;
}

/** Nothing where the key holds no plain list of `length` items, or would be left with none. */
export function removeYamlItem(yaml: string, key: string, length: number, index: number): string | undefined {
  const list = plainList(yaml, key, length);
  const [before, item, after] = [-1, 0, 1].map((step) => list?.items[index + step]?.range);
  if (!list || !item || length < 2) return undefined;
  if (!list.flow) return splice(yaml, lineStartAt(yaml, item[0]), lineEndAt(yaml, item[1] - 1), "");
  return after ? splice(yaml, item[0], after[0], "") : splice(yaml, before?.[1] ?? item[0], item[1], "");
}

function plainList(yaml: string, key: string, length: number): { flow: boolean; items: Node[] } | undefined {
  const { isNode, isSeq } = libraries.yaml();
  const node = entryOf(yaml, key)?.node;
  if (!isSeq(node) || node.items.length !== length) return undefined;
  const items = node.items.filter((item) => isNode(item));
  // An unquoted `[[x]]` is a link, not a list.
  return node.flow && items.some((item) => isSeq(item)) ? undefined : { flow: node.flow === true, items };
}

/** One line of YAML, quoted like `model` where that was quoted. */
function spell(value: FieldValue, model?: Node, inFlow = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => spell(item, undefined, true)).join(", ")}]`;
  if (typeof value !== "string") return String(value);
  const style = model && "type" in model ? model.type : undefined;
  if (style === "QUOTE_DOUBLE" || /\p{Cc}/u.test(value)) return JSON.stringify(value);
  if (style === "QUOTE_SINGLE") return `'${value.replaceAll("'", "''")}'`;
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return value;
  return inFlow && /[,[\]{}]/.test(value)
    ? JSON.stringify(value)
    : libraries.jsYaml().dump(value, { lineWidth: -1, quotingType: '"' }).trimEnd();
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function lineStartAt(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

function lineEndAt(text: string, at: number): number {
  return text.indexOf("\n", at) + 1 || text.length;
}
