import * as z from "zod";
import { Conflict } from "../../base";
import type { Division } from "../../brain/notes/entries";
import type { PlacedObservation } from "../../brain/notes/observation";
import { comparable, findQuotation, lineEndOf, struckThrough } from "../../markdown";
import { confidenceFrom, maturityFrom } from "../claims/confidence";
import { define, type Effects, notePath } from "./definition";
import { type NoteText, setField } from "./field-edit";
import { withExplanationsStruck } from "./retraction";

const schema = z.object({
  op: z.literal("supersede"),
  path: notePath,
  text: z.string().min(1),
  quote: z.string().optional(),
  why: z.string(),
  /** The day of the statement that replaces it. */
  date: z.string().optional(),
  /** That statement, for the summaries that repeat the old one. */
  holds: z.string().optional(),
});
export type SupersedeOperation = z.infer<typeof schema>;

/** Marks an observation as no longer holding, or strikes out the sentence `text`. */
export const supersede = define({
  schema,
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: ({ text, why, date = "" }): string[] => [text, why, date],
  render: (operation, files): void => files.edit(operation.path, (note) => withSuperseded(note, operation)),
});

/** A note with one statement marked as no longer holding. A confidence or maturity that code set is worked out again. */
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
    text = withExplanationsStruck({ ...note, text: marked({ ...note, text }, each, operation.why) }, each.start);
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

/** For a statement in prose. Notes keep this mark, and retraction.ts reads it back. */
function struckOut({ path, text, layout }: NoteText, operation: SupersedeOperation): string {
  const { bodyStart } = layout.readHeader(text);
  const body = text.slice(bodyStart);
  if (findQuotation(body, struckThrough(operation.text))) return text;
  const found = operation.quote === undefined ? findQuotation(body, operation.text) : undefined;
  if (!found) throw new Conflict(`${path} no longer says "${operation.text.slice(0, 60)}"`);
  const [start, end] = [bodyStart + found[0], bodyStart + found[1]];
  const struck = `${struckThrough(text.slice(start, end))} (Superseded: ${operation.why})`;
  return withExplanationsStruck({ path, text: text.slice(0, start) + struck + text.slice(end), layout }, start);
}

/** Marks the whole entry that makes a statement. Of several, the oldest that still stands. */
function withEntrySuperseded({ path, text }: NoteText, operation: SupersedeOperation, file: Division): string {
  const sought = [operation.text, ...(operation.quote?.split("\n") ?? [])].map(comparable);
  const named = file.read(text).filter((entry) => sought.every((words) => comparable(entry.text).includes(words)));
  if (named.length === 0) throw new Conflict(`${path} no longer says "${operation.text.slice(0, 60)}"`);
  const entry = named.find(({ standing }) => standing === "holds");
  if (!entry || !file.superseded) return text;
  const marked = file.superseded(entry, operation.date ?? operation.why.slice(0, 10), operation.why);
  return text.slice(0, entry.start) + marked + text.slice(entry.start + entry.text.length);
}
