/** What a model is shown when it repairs claims: for each, the lines of its source that are most like it. */

import { bestFirst } from "../../base";
import { coverage, termSet } from "../../search";
import { type PromptText, type ShownSource, shown } from "../shared/prompt";
import { piecesOf } from "../shared/stretches";

/** A long line is taken in runs of sentences of about this length. */
const LINE_CHARACTERS = 400;
/** How much is shown on each side of the line that matches. */
const MARGIN_CHARACTERS = 200;
const GAP = "[…]";

interface Line {
  readonly text: string;
  readonly terms: ReadonlySet<string>;
  /** The line that names its speaker, in a conversation. */
  readonly label?: Line;
}

/** The parts of a source around these texts, in its own order. A turn keeps the line that says whose it is. */
export function surroundings(source: ShownSource, texts: readonly string[]): PromptText {
  const lines = (source.turns ?? [source.text]).flatMap((turn): Line[] => {
    const own = turn.split(/(?<=\n)/).flatMap((line) => piecesOf(line, LINE_CHARACTERS));
    const [first, ...rest] = own.map((text) => ({ text, terms: termSet(text) }));
    return first ? [first, ...rest.map((line) => ({ ...line, label: source.turns && first }))] : [];
  });
  const kept = new Set<Line | undefined>();
  for (const wanted of texts.map((text) => termSet(text))) {
    const [best] = bestFirst(lines, ({ terms }) => coverage(wanted, terms));
    const middle = best ? lines.indexOf(best) : 0;
    for (const step of [-1, 1])
      for (let at = middle, used = 0; lines[at] && used < MARGIN_CHARACTERS; at += step) {
        kept.add(lines[at]).add(lines[at]?.label);
        if (at !== middle) used += lines[at]?.text.length ?? 0;
      }
  }
  const written = lines.map((line, at) => {
    if (!kept.has(line)) return at === 0 || kept.has(lines[at - 1]) ? `${GAP}\n` : "";
    return source.turns && !line.label && at > 0 ? `\n\n${line.text}` : line.text;
  });
  return shown(source.text, written.join(""));
}
