/** Walks through stored data of any shape, so that a new sort of record is searched with no code of its own. */

import { parseTranscriptName } from "../../brain/sources";

function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null;
}

/** Every string in it, apart from its keys. */
export function textsIn(data: unknown): string[] {
  if (typeof data === "string") return [data];
  return isObject(data) ? Object.values(data).flatMap(textsIn) : [];
}

/** The same data with each string and key replaced. */
export function mapTexts<Data>(data: Data, replace: (text: string) => string): Data {
  if (typeof data === "string") return replace(data) as Data;
  if (Array.isArray(data)) return data.map((item) => mapTexts(item, replace)) as Data;
  if (!isObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [replace(key), mapTexts(value, replace)]),
  ) as Data;
}

/** The source that an item says it comes from. A summary has its transcript's id as its own. */
export function sourceOf(item: unknown): string | undefined {
  if (!isObject(item)) return undefined;
  const name = sourceOf(item.evidence) ?? item.source ?? ("summary" in item ? item.id : undefined);
  return typeof name === "string" ? (parseTranscriptName(name)?.id ?? name) : undefined;
}

/** Every item in it that says which source it comes from. */
export function sourcedIn(data: unknown): { readonly source: string; readonly item: object }[] {
  if (!isObject(data)) return [];
  const source = sourceOf(data);
  return source === undefined ? Object.values(data).flatMap(sourcedIn) : [{ source, item: data }];
}

/** The same data less the items of its lists that `goes` picks. */
export function pruned(data: unknown, goes: (item: unknown) => boolean): unknown {
  if (Array.isArray(data))
    return data.map((item) => (goes(item) ? undefined : pruned(item, goes))).filter((item) => item !== undefined);
  if (!isObject(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, pruned(value, goes)]));
}
