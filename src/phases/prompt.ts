/** Pieces that every prompt shares. */
import type { PhaseContext } from "./phase";

/** Wraps a brain's text as data. Nothing inside can close the element early. */
export function element(name: string, attributes: Readonly<Record<string, string | undefined>>, text: string): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [` ${key}="${value.replaceAll('"', "'").replace(/[\r\n<>]/g, " ")}"`],
  );
  return `<${name}${written.join("")}>\n${text.trim().replaceAll(`</${name}`, `<\\/${name}`)}\n</${name}>`;
}

/** What the person has asked of this cycle, to go at the end of a prompt. Empty where there is nothing. */
export function steering({ scope }: PhaseContext): string {
  return scope.focus ? `\n\nThe person's focus for this cycle: ${scope.focus}` : "";
}
