import { hash } from "node:crypto";

export function hashOf(text: string): string {
  return hash("sha256", text).slice(0, 16);
}
