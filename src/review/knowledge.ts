import type { Snapshot } from "../brain/brain";
import { firstText } from "../brain/fields";
import type { Observation } from "../brain/layouts/layout";
import { referenceIn } from "../brain/links";
import type { Note } from "../brain/note";
import { CONFIDENCES, confidenceFrom, MATURITIES, maturityFrom, statedConfidence } from "./confidence";
import { changeList, lineEndOf, type NoteText, setField, valuesAt, withLineEnds } from "./field-edit";
import type { Claim, ClaimsOperation } from "./proposal";
import { comparable } from "./quotation";

/** The note that an observation's source line links to. Nothing for a transcript. */
export function sourceNote(brain: Snapshot, source: string, from: string): Note | undefined {
  return brain.resolve(referenceIn(source, "link", "source", brain.layout.labelFirst).target, from);
}

/** A knowledge note with the claims added, and its sources, confidence and maturity brought up to date. */
export function withClaims(current: string | undefined, operation: ClaimsOperation, brain: Snapshot): string {
  const { path, title, type, date, claims } = operation;
  const { layout } = brain;
  const form = layout.observations;
  let text = current ?? layout.blankNote({ path, title, type, date });
  const note = (): NoteText => ({ path, text, layout });
  const naming = (source: string, spell: "link" | "reference"): string => {
    const named = brain.notes.get(source);
    if (!named) return source;
    const link = layout[spell](named, path, brain);
    // Frontmatter takes a wikilink, but a Markdown link there is only noise.
    return spell === "reference" && layout.link(named, path, brain).startsWith("[[")
      ? layout.link(named, path, brain)
      : link;
  };

  const present = form.read(text);
  const identity = (each: Observation): string => `${each.source}\n${each.text}\n${comparable(each.quote ?? "")}`;
  const added = claims
    .map((claim) => observationOf(claim, naming(claim.evidence.source, "link")))
    .filter((observation) => !present.some((each) => identity(each) === identity(observation)));
  if (added.length === 0) return text;
  const eol = lineEndOf(text);
  const written = added.map(form.write).join(form.gap);
  const last = present.at(-1);
  text = last
    ? text.slice(0, last.end) + withLineEnds(form.gap + written, eol) + text.slice(last.end)
    : text + withLineEnds(`${/\n\r?\n$|^$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n"}${written}\n`, eol);

  const { fields } = layout.readHeader(text);
  if (!firstText(fields, "consumer")) text = setField(note(), "consumer", naming(operation.consumer, "reference"));
  const listed = new Set(valuesAt(note(), "sources").map((source) => sourceNote(brain, source, path)?.path ?? source));
  const sources = claims.map((claim) => claim.evidence.source).filter((source) => !listed.has(source));
  text = changeList(
    note(),
    "sources",
    sources.map((source) => naming(source, "reference")),
    [],
  );
  text = setField(note(), "synthesized", date);

  // More evidence never lowers what the owner has stated.
  const all = [...present, ...added];
  const confidence = confidenceFrom(all);
  const stated = statedConfidence(fields);
  if (!stated || CONFIDENCES.indexOf(confidence) > CONFIDENCES.indexOf(stated))
    text = setField(note(), "confidence", confidence);
  const maturity = maturityFrom(all, fields);
  const grown = MATURITIES.indexOf(maturity) > (MATURITIES as readonly unknown[]).indexOf(fields.maturity);
  return grown ? setField(note(), "maturity", maturity) : text;
}

function observationOf({ text, label, inferred, evidence }: Claim, source: string): Observation {
  return {
    text: label ?? text,
    source,
    date: evidence.date,
    speaker: evidence.speaker,
    inferred,
    quote: dedent(evidence.quote),
  };
}

/** The lines under a list item keep their shape, less the indentation that they all share. */
function dedent(quote: string): string {
  const [first = "", ...rest] = quote.split(/\r\n|[\n\r\u2028\u2029]/);
  const indent = Math.min(...rest.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length));
  return [first, ...rest.map((line) => line.slice(indent))].join("\n");
}
