import { hash } from "node:crypto";

/** A short hash, for ids and for telling whether a text has changed. Stored state depends on it. */
export function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 16);
}
