/** Reading frontmatter values however they are spelled. */

/** Frontmatter, or Logseq's page properties, with keys in lower case. */
export type Fields = Readonly<Record<string, unknown>>;

/**
 * One value as text, also where it is a list's only item, as property editors write it. YAML reads an unquoted `[[x]]`
 * as a list in a list, which is turned back here.
 */
export function textOf(value: unknown): string | undefined {
  if (typeof value === "string") return value.trim() || undefined;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (!Array.isArray(value) || value.length !== 1) return undefined;
  const [inner]: unknown[] = value;
  if (!Array.isArray(inner)) return textOf(inner);
  const isLink = inner.length > 0 && inner.every((part) => typeof part === "string");
  return isLink ? `[[${inner.join(", ")}]]` : undefined;
}

/** A list, a single value, or a string with commas. An entry such as `{ to: x, weight: y }` gives its `to`. */
export function listOf(value: unknown): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value === "string") {
    const parts = value.includes(",") ? (value.match(/(?:\[\[[^[\]]*\]\]|[^,])+/g) ?? []) : [value];
    return parts.map((part) => part.trim()).filter(Boolean);
  }
  const single = textOf(value);
  if (single) return [single];
  const texts: string[] = [];
  for (const entry of (Array.isArray(value) ? value : [value]) as unknown[]) {
    const text = textOf(entry && typeof entry === "object" && "to" in entry ? entry.to : entry);
    if (text) texts.push(text);
  }
  return texts;
}

/** The first of `keys` that has a value. */
export function firstText(fields: Fields, ...keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const text = textOf(fields[key]);
    if (text) return text;
  }
  return undefined;
}

export function isTrue(value: unknown): boolean {
  return value !== undefined && /^(true|yes|on|1)$/i.test(textOf(value) ?? "");
}

/** What a key may be set to. */
export type FieldValue = string | number | boolean | string[];

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

/** Logseq's page properties with one key set, or with a null value removed. */
export function setProperty(properties: string, key: string, value: FieldValue | null, eol: string): string {
  const lines = properties.split(/(?<=\n)/).filter(Boolean);
  const index = lines.findLastIndex((line) => line.toLowerCase().startsWith(`${key}::`));
  if (value === null) return lines.filter((_, at) => at !== index).join("");
  const written = [value].flat().join(", ");
  const old = lines[index];
  if (old)
    return lines.with(index, `${old.slice(0, key.length)}:: ${written}${/\r?\n$/.exec(old)?.[0] ?? ""}`).join("");
  return properties === "" || properties.endsWith("\n")
    ? `${properties}${key}:: ${written}${eol}`
    : `${properties}${eol}${key}:: ${written}`;
}
