import { DATE_UNKNOWN } from "../../base";
import { codeBlocks } from "../../markdown";
import type { Observation, ObservationForm, PlacedObservation } from "../notes/observation";

/** A source line: the source, then its date, speaker and "inferred" in brackets. */
export function sourceLine({ source, date, speaker, inferred }: Observation): string {
  const details = [
    date && source.endsWith(date) ? undefined : (date ?? DATE_UNKNOWN),
    speaker,
    inferred ? "inferred" : undefined,
  ];
  const known = details.filter(Boolean).join(", ");
  return known ? `${source} (${known})` : source;
}

export function readSourceLine(written: string): Pick<Observation, "source" | "date" | "speaker" | "inferred"> {
  const line = written.trim();
  const [bracket = "", details = ""] =
    / \(((?:[\d-]{10}|date unknown|user|assistant|inferred|, ){1,5})\)$/.exec(line) ?? [];
  const source = line.slice(0, line.length - bracket.length);
  return {
    source,
    date: /\d{4}-\d\d-\d\d/.exec(details)?.[0] ?? / (\d{4}-\d\d-\d\d)$/.exec(source)?.[1],
    speaker: /user|assistant/.exec(details)?.[0],
    inferred: details.includes("inferred"),
  };
}

export function prefixed(prefix: string, text: string): string {
  return text.replace(/^/gm, prefix).replace(/(?<! ) +$/gm, "");
}

/** `[!observation]` callouts, with the quotation nested inside. */
export const callouts: ObservationForm = {
  gap: "\n\n",

  write(observation: Observation): string {
    const lines = [`[!observation] ${observation.text}`, `Source: ${sourceLine(observation)}`];
    if (observation.superseded) lines.push(`Superseded: ${observation.superseded}`);
    if (observation.feedback)
      lines.push(`**Why:** ${observation.feedback.why}`, `**How to apply:** ${observation.feedback.how}`);
    if (observation.quote) lines.push(prefixed("> ", observation.quote));
    return prefixed("> ", lines.join("\n"));
  },

  read(text: string): PlacedObservation[] {
    const matches = [...text.matchAll(/^> ?\[!observation\][+-]?(.*)((?:\r?\n>(?! ?\[!observation\]).*)*)/gim)];
    // A callout in a code block is an example of one.
    const code = matches.length > 0 && /^(```|~~~)/m.test(text) ? codeBlocks(text) : [];
    let next = 0;
    return matches
      .filter(({ index }) => {
        while ((code[next]?.[1] ?? Number.POSITIVE_INFINITY) <= index) next++;
        return index <= (code[next]?.[0] ?? index);
      })
      .map((match) => {
        const lines = (match[2] ?? "").split(/\r?\n> ?/);
        const value = (key: string): string | undefined =>
          lines
            .find((line) => line.startsWith(key))
            ?.slice(key.length)
            .trim();
        const quoted = lines.filter((line) => line.startsWith(">")).map((line) => line.replace(/^> ?/, ""));
        return {
          text: (match[1] ?? "").trim(),
          ...readSourceLine(value("Source:") ?? ""),
          superseded: value("Superseded:"),
          quote: quoted.join("\n") || undefined,
          start: match.index,
          end: match.index + match[0].length,
        };
      });
  },
};
