// The scores in words.
import type { Label } from "./corpus";
import type { runMeetings } from "./meetings";
import type { score } from "./score";

/** A score as data, and as rows of figures with lists beneath them. */
export interface Report {
  readonly result: object;
  readonly rows: Readonly<Record<string, unknown>>;
  readonly lists: Readonly<Record<string, readonly string[]>>;
  readonly failures: readonly string[];
}

export function printed({ rows, lists, failures }: Report): string {
  const width = Math.max(...Object.keys(rows).map(({ length }) => length)) + 2;
  return [
    ...Object.entries(rows).map(([name, value]) => `${name.padEnd(width)}${value}`),
    ...Object.entries({ Failures: failures, ...lists }).flatMap(([name, lines]) =>
      lines.length > 0 ? ["", name, ...lines.map((line) => `  ${line}`)] : [],
    ),
  ].join("\n");
}

export function share({ count, of }: { count: number; of: number }): string {
  return `${count} of ${of}${of > 0 ? ` (${((100 * count) / of).toFixed(1)}%)` : ""}`;
}

function claim({ source, text }: { source: string; text: string }): string {
  return `${source}: ${text}`;
}

export function corpusReport(result: ReturnType<typeof score>, isEstimate: boolean): Report {
  const { calls, inputTokens, outputTokens, cachedTokens } = result.usage;
  const label = ({ source, passage }: Label): string => `${source}: ${passage}`;
  return {
    result,
    failures: result.failures,
    rows: {
      Model: result.model,
      Recall: share(result.recall),
      "Distractors promoted": share(result.distractorsPromoted),
      "Claims from routine episodes": result.fromRoutine.length,
      "Unlabelled claims": result.unlabelled.length,
      "Contradictions surfaced": `${share(result.contradictionsSurfaced)}; questions asked: ${result.questions}`,
      "Quotations verified at first try": share(result.verifiedAtFirst),
      "Quotations verified in the end": share(result.verifiedInTheEnd),
      [isEstimate ? "Tokens, estimated" : "Tokens"]:
        `${inputTokens} in (${cachedTokens} cached), ${outputTokens} out, ${calls} calls`,
    },
    lists: {
      Missed: result.misses.map(label),
      "Distractors promoted": result.promoted.map(label),
      "From routine episodes": result.fromRoutine.map(claim),
      Unlabelled: result.unlabelled.map(claim),
      "Contradictions not surfaced": result.unsurfaced.map(({ a, b }) => `${label(a)} / ${label(b)}`),
      "Left out": result.leftOut.map((each) => `${claim(each)} (${each.reason})`),
    },
  };
}

/** The missed questions are labels, so only `--json` has them: whoever answers for the model may read this. */
export function meetingsReport(result: Awaited<ReturnType<typeof runMeetings>>): Report {
  const perToken = (tokens: number): string => (tokens / result.tokensSaid).toFixed(2);
  const phases = Object.entries(result.sentByPhase).map(([phase, tokens]) => `${phase} ${perToken(tokens)}`);
  const claims = result.notes.flatMap((note) => note.claims).length;
  return {
    result,
    failures: result.failures,
    rows: {
      "LoCoMo questions with all their turns quoted": share(result.questionsCovered),
      "  Turns quoted": share(result.turnsQuoted),
      "  Claims": `${claims} in ${result.notes.length} notes, and ${result.leftOut.length} left out`,
      "Tokens sent for each token said, meeting notes": `${perToken(result.tokensSent)} in ${result.cycles} cycles`,
      "  By phase": phases.join(", "),
    },
    lists: {},
  };
}
