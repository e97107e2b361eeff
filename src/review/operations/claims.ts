import { Conflict } from "../../base/refusal";
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import type { Observation, PlacedObservation } from "../../brain/notes/observation";
import { sourceNote } from "../../brain/sources";
import { firstText } from "../../markdown/fields";
import { comparable, findQuotation } from "../../markdown/quotation";
import { type Claim, observationKey } from "../claims/claim";
import { CONFIDENCES, confidenceFrom, MATURITIES, maturityFrom, statedConfidence } from "../claims/confidence";
import type { ClaimsOperation, SupersedeOperation } from "../proposal";
import { withExplanationsStruck } from "./explanations";
import { changeList, lineEndOf, type NoteText, setField, valuesAt, withLineEnds } from "./field-edit";
import { withEntry, withEntrySuperseded } from "./new-entry";

/** How `sources` and `consumer` name a note. Frontmatter takes a wikilink, but a Markdown link there is only noise. */
export function listedName(note: Note, from: string, brain: Snapshot): string {
  const link = brain.layout.link(note, from, brain);
  return link.startsWith("[[") ? link : brain.layout.reference(note, from, brain);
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
    return spell === "link" ? layout.link(named, path, brain) : listedName(named, path, brain);
  };

  if (layout.filing) {
    // A link would lead nowhere from the global store.
    const source = ({ evidence }: Claim): string =>
      operation.entry?.namespace ? evidence.source : naming(evidence.source, "link");
    const observe = (claim: Claim): Observation =>
      observationOf(operation.entry?.namespace ? { ...claim, label: undefined } : claim, source(claim));
    return withEntry(current ?? "", operation, observe, layout.filing, brain);
  }

  const present = form.read(text);
  const known = new Set(present.map(observationKey));
  const added = claims
    .map((claim) => ({ ...observationOf(claim, naming(claim.evidence.source, "link")), supports: claim.supports }))
    .filter((observation) =>
      observation.supports ? !text.includes(`## ${observation.supports}`) : !known.has(observationKey(observation)),
    );
  if (added.length === 0) return text;
  const eol = lineEndOf(text);
  const written = added
    .flatMap((each, index) =>
      each.supports && each.supports !== added[index - 1]?.supports
        ? [`## ${each.supports}`, form.write(each)]
        : [form.write(each)],
    )
    .join(form.gap);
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

/** A note with one statement marked as no longer holding. A grade that code gave it falls with the evidence. */
export function withSuperseded(note: NoteText, operation: SupersedeOperation): string {
  const { layout } = note;
  const division = layout.divisionOf(note.path);
  if (division?.superseded) return withEntrySuperseded(note, operation, division);
  const before = layout.observations.read(note.text);
  const named = before.filter(
    ({ text, quote = "" }) =>
      comparable(text) === comparable(operation.text) && comparable(quote) === comparable(operation.quote ?? ""),
  );
  if (named.length === 0) return struckOut(note, operation);

  let { text } = note;
  for (const each of named.filter(({ superseded }) => !superseded).reverse())
    text = unexplained({ ...note, text: marked({ ...note, text }, each, operation.why) }, each.start);
  const after = layout.observations.read(text);
  const { fields } = layout.readHeader(text);
  if (fields.confidence === confidenceFrom(before) && fields.confidence !== confidenceFrom(after))
    text = setField({ ...note, text }, "confidence", confidenceFrom(after));
  if (fields.maturity === maturityFrom(before, fields) && fields.maturity !== maturityFrom(after, fields))
    text = setField({ ...note, text }, "maturity", maturityFrom(after, fields));
  return text;
}

/** Adds one line under the source, so that whatever else the owner wrote in the observation stays. */
function marked({ text, layout }: NoteText, observation: PlacedObservation, why: string): string {
  const plain = layout.observations.write(observation).split("\n");
  const written = layout.observations.write({ ...observation, superseded: why }).split("\n");
  const mark = written.find((line) => !plain.includes(line)) ?? "";
  const head = /^.*(?:\r?\n.*source:.*)?/i.exec(text.slice(observation.start, observation.end))?.[0] ?? "";
  const at = observation.start + head.length;
  return text.slice(0, at) + lineEndOf(text) + mark + text.slice(at);
}

function struckOut({ path, text, layout }: NoteText, operation: SupersedeOperation): string {
  const { bodyStart } = layout.readHeader(text);
  const body = text.slice(bodyStart);
  if (findQuotation(body, `~~${operation.text}~~`)) return text;
  const found = operation.quote === undefined ? findQuotation(body, operation.text) : undefined;
  if (!found) throw new Conflict(`${path} no longer says "${operation.text.slice(0, 60)}"`);
  const [start, end] = [bodyStart + found[0], bodyStart + found[1]];
  const struck = `~~${text.slice(start, end)}~~ (Superseded: ${operation.why})`;
  return unexplained({ path, text: text.slice(0, start) + struck + text.slice(end), layout }, start);
}

/** Only where a file holds one memory is it plain which statement a Why belongs to. */
function unexplained({ text, layout }: NoteText, at: number): string {
  return layout.index ? withExplanationsStruck(text, at, layout) : text;
}

function observationOf({ text, label, inferred, feedback, evidence }: Claim, source: string): Observation {
  return {
    text: label ?? text,
    source,
    date: evidence.date,
    speaker: evidence.speaker,
    inferred,
    feedback,
    quote: dedent(evidence.quote),
  };
}

/** The lines under a list item keep their shape, less the indentation that they all share. */
function dedent(quote: string): string {
  const [first = "", ...rest] = quote.split(/\r\n|[\n\r\u2028\u2029]/);
  const indent = Math.min(...rest.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length));
  return [first, ...rest.map((line) => line.slice(indent))].join("\n");
}
