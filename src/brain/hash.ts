import { hash } from "node:crypto";
import { bodyOf, type Note } from "./note";

export function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 16);
}

/** The same after a stamp, and on a checkout with other line ends. */
export function bodyHash(note: Note): string {
  return hashOf(bodyOf(note).replaceAll("\r\n", "\n").trim());
}
