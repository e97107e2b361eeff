import { DATE_UNKNOWN } from "../../base";
import { codeBlocks } from "../../markdown";
import type { Observation, ObservationForm, PlacedObservation, Quotation } from "../notes/observation";

/** A source line: the source, then its date, speaker and "inferred" in brackets. */
export function sourceLine({ source, date, speaker, inferred }: Omit<Observation, "text">): string {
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

/** In every form, these words open each passage after a claim's first. */
export const ALSO = "Also from: ";

/** A further passage: its source line, and its quotation beneath. */
export function alsoLines(passage: Quotation): string {
  return [ALSO + sourceLine(passage), ...(passage.quote ? [prefixed("> ", passage.quote)] : [])].join("\n");
}

/** Reads the further passages from a claim's lines, which may be indented or be items of a list. */
export function readAlso(lines: readonly string[]): Pick<Observation, "also"> {
  const also: (Omit<Quotation, "quote"> & { quote?: string })[] = [];
  for (const line of lines.map((each) => each.replace(/^[ \t]*(?:- )?/, ""))) {
    const last = also.at(-1);
    if (line.startsWith(ALSO)) {
      const { source, date, speaker } = readSourceLine(line.slice(ALSO.length));
      also.push({ source, date, speaker });
    } else if (last && line.startsWith(">"))
      last.quote = (last.quote === undefined ? "" : `${last.quote}\n`) + line.replace(/^> ?/, "");
  }
  return also.length > 0 ? { also } : {};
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
    for (const passage of observation.also ?? []) lines.push("", alsoLines(passage));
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
        const further = lines.findIndex((line) => line.startsWith(ALSO));
        const own = further < 0 ? lines : lines.slice(0, further);
        const quoted = own.filter((line) => line.startsWith(">")).map((line) => line.replace(/^> ?/, ""));
        return {
          text: (match[1] ?? "").trim(),
          ...readSourceLine(value("Source:") ?? ""),
          superseded: value("Superseded:"),
          quote: quoted.join("\n") || undefined,
          ...(further < 0 ? {} : readAlso(lines)),
          start: match.index,
          end: match.index + match[0].length,
        };
      });
  },
};

/** For a tool that folds callouts: a note shows its statements, and each opens to its evidence. */
export const foldedCallouts: ObservationForm = {
  ...callouts,

  write(observation: Observation): string {
    // Under a mere label, the quotation is the statement. A rule's reason must show too.
    const { isLabelled, feedback } = observation;
    const written = callouts.write(observation);
    return isLabelled || feedback ? written : written.replace("[!observation]", "$&-");
  },
};
