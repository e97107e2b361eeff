import * as z from "zod";
import { slug } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { filedItem, fitsAnItem, statedItem } from "../../brain/layouts/filed-items";
import type { Layout } from "../../brain/notes/layout";
import type { Filing } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import {
  type Observation,
  type ObservationForm,
  type PlacedObservation,
  type Quotation,
  quotationsIn,
} from "../../brain/notes/observation";
import { sourceNote } from "../../brain/sources";
import { quotedIn } from "../../brain/stray-links";
import {
  asItem,
  firstText,
  isQuoteLine,
  isWikilink,
  lineEndOf,
  type NewItem,
  outOfQuotation,
  withItemsUnder,
  withLineEnds,
  wording,
} from "../../markdown";
import {
  type Claim,
  claimSchema,
  type Evidence,
  headOf,
  observationKey,
  quotationsOf,
  sourcesCitedBy,
} from "../claims/claim";
import { CONFIDENCES, confidenceFrom, MATURITIES, maturityFrom, statedConfidence } from "../claims/confidence";
import { KIND_HEADINGS, NO_KIND_HEADING, OUR_HEADINGS } from "../claims/kinds";
import { define, type Effects, notePath } from "./definition";
import { changeList, type NoteText, setField, valuesAt } from "./field-edit";
import { summaryOf, withLatestDescription } from "./summaries";

const schema = z.object({
  op: z.literal("claims"),
  path: notePath,
  type: z.enum(["knowledge", "synthesis"]),
  title: z.string().min(1),
  /** Who will need it: a note's path, or a situation in words. */
  consumer: z.string().min(1),
  date: z.string(),
  /** The note was there when this was proposed, so its absence is a conflict. */
  existing: z.boolean(),
  claims: z.array(claimSchema).min(1),
  /** The heading under which the claims are filed as items of a list. Nothing else in the page changes. */
  section: z.string().min(1).optional(),
  /** What a layout with a filing records of a new entry. */
  entry: z
    .object({ kind: z.string().optional(), tags: z.array(z.string()).optional(), namespace: z.string().optional() })
    .optional(),
});
export type ClaimsOperation = z.infer<typeof schema>;

/** Adds claims to a knowledge note, making it if need be. */
export const claims = define({
  schema,
  effects({ path, title, existing }): Effects {
    return { writes: [path], creates: existing ? null : { note: path, title }, addsText: true, removes: "nothing" };
  },
  texts({ title, consumer, date, claims, section = "", entry: { tags = [], namespace = "" } = {} }): string[] {
    return [title, consumer, date, section, ...tags, namespace, ...claims.flatMap(textsOf)];
  },
  render(operation, files): void {
    const { brain } = files;
    const { filing } = brain.layout;
    const file = files.open(operation.path);
    const text = operation.existing ? files.textOf(operation.path) : file.after;
    if (operation.section) file.after = withFiled(text, operation, operation.section, brain);
    else file.after = filing ? withEntry(text ?? "", operation, filing, brain) : withClaims(text, operation, brain);
  },
});

function textsOf(claim: Claim): string[] {
  const { text, label = "", leadIn = "", supports = "", feedback } = claim;
  const quoted = quotationsOf(claim).flatMap(({ origin, source, quote }) => [quote, origin === "note" ? "" : source]);
  return [text, label, leadIn, supports, ...Object.values(feedback ?? {}), ...quoted];
}

/** How `sources` and `consumer` name a note. Frontmatter takes a wikilink, but a Markdown link there is only noise. */
export function listedName(note: Note, from: string, brain: Snapshot): string {
  const link = brain.layout.link(note, from, brain);
  return isWikilink(link) ? link : brain.layout.reference(note, from, brain);
}

/** A knowledge note with the claims added, and its sources, confidence and maturity brought up to date. */
function withClaims(current: string | undefined, operation: ClaimsOperation, brain: Snapshot): string {
  const { path, title, type, date, claims } = operation;
  const { layout } = brain;
  const form = layout.observations;
  let text = current ?? layout.blankNote({ path, title, type, date });
  const note = (): NoteText => ({ path, text, layout });
  const listed = (source: string): string => {
    const named = brain.notes.get(source);
    return named ? listedName(named, path, brain) : source;
  };

  const present = form.read(text);
  const known = new Set(present.map(observationKey));
  const added = claims
    .map((claim) => ({ ...observationIn(path, claim, brain), claim }))
    .filter((each) =>
      each.claim.supports ? !text.includes(`## ${each.claim.supports}`) : !known.has(observationKey(each)),
    );
  if (added.length === 0) return text;
  // A note keeps to the form that it has.
  const takesItems =
    form.prefersItems && type === "knowledge" && (present.length === 0 || present.some(({ isItem }) => isItem));
  const items = takesItems ? added.filter((each) => !each.isLabelled && fitsAnItem(each)) : [];
  text = withAppended(
    text,
    added.filter((each) => !items.includes(each)),
    present,
    form,
  );
  for (const heading of OUR_HEADINGS) {
    const own = items.filter(({ claim: { kind } }) => (kind ? KIND_HEADINGS[kind] : NO_KIND_HEADING) === heading);
    text = withItems(
      text,
      heading,
      own.flatMap((each) => itemsFor(each, each.claim, present)),
      layout,
    );
  }

  const { fields } = layout.readHeader(text);
  if (!firstText(fields, "consumer")) text = setField(note(), "consumer", listed(operation.consumer));
  const cited = new Set(valuesAt(note(), "sources").map((source) => sourceNote(brain, source, path)?.path ?? source));
  const sources = sourcesCitedBy(claims).filter((source) => !cited.has(source));
  text = changeList(note(), "sources", sources.map(listed), []);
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

/** A text with claims in the layout's own form, after the last that it has in that form. */
function withAppended(
  text: string,
  added: readonly (Observation & { readonly claim: Claim })[],
  present: readonly PlacedObservation[],
  form: ObservationForm,
): string {
  if (added.length === 0) return text;
  const written = added
    .flatMap(({ claim: { supports }, ...each }, index) =>
      supports && supports !== added[index - 1]?.claim.supports
        ? [`## ${supports}`, form.write(each)]
        : [form.write(each)],
    )
    .join(form.gap);
  const eol = lineEndOf(text);
  const last = present.findLast(({ isItem }) => !isItem);
  if (last) return text.slice(0, last.end) + withLineEnds(form.gap + written, eol) + text.slice(last.end);
  return text + withLineEnds(`${/\n\r?\n$|^$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n"}${written}\n`, eol);
}

/** A page with the claims added as items under one of its headings. What the writer marked goes in word for word. */
function withFiled(current: string | undefined, operation: ClaimsOperation, section: string, brain: Snapshot): string {
  const { path, title, type, date, claims } = operation;
  const { layout } = brain;
  const text = current ?? layout.blankNote({ path, title, type, date });
  const present = layout.observations.read(text);
  const items = claims.flatMap((claim) => itemsFor(observationIn(path, claim, brain), claim, present));
  return withItems(text, section, items, layout);
}

/** A claim as items of a list, unless they are there already. The writer's own words stand once, under their lead-in. */
function itemsFor(observation: Observation, { leadIn }: Claim, present: readonly Observation[]): NewItem[] {
  if (!observation.isLabelled && fitsAnItem(observation)) {
    const key = observationKey(observation);
    return present.some((each) => observationKey(each) === key) ? [] : [{ text: statedItem(observation) }];
  }
  return quotationsIn(observation).flatMap((passage) => {
    const quote = asItem(passage.quote ?? "");
    const isThere = present.some((each) => wording(each.quote ?? "") === wording(quote));
    return isThere ? [] : { text: filedItem({ ...passage, quote }), leadIn };
  });
}

function withItems(text: string, heading: string, items: readonly NewItem[], layout: Layout): string {
  if (items.length === 0) return text;
  const { bodyStart } = layout.readHeader(text);
  const head = text.slice(0, bodyStart);
  const body = withItemsUnder(text.slice(bodyStart), heading, items, layout.isOutline === true);
  return head + (/[^\n\uFEFF]$/.test(head) && !/^\r?\n/.test(body) ? lineEndOf(text) : "") + body;
}

/** A file with the claims added as one entry, in the form that the layout's filing gives it. */
function withEntry(text: string, operation: ClaimsOperation, filing: Filing, brain: Snapshot): string {
  const { path, title, date, claims, entry = {} } = operation;
  // An agent reads an entry's first line as the fact, so a lead-in cannot stand there alone.
  const observe = ({ leadIn: _leadIn, ...claim }: Claim): Observation =>
    // A link would lead nowhere from the global store.
    entry.namespace ? observationOf({ ...claim, label: undefined }, quotationOf) : observationIn(path, claim, brain);
  const present = new Set(brain.layout.observations.read(text).map(observationKey));
  const stated = claims.filter(({ part }) => !part);
  // If the person has dropped every fact, the explanations that are left are written as facts.
  const [facts, parts] = stated.length > 0 ? [stated, claims.filter(({ part }) => part)] : [claims, []];
  const [why, how] = (["why", "how"] as const).map((name) => parts.find(({ part }) => part === name));
  const added = [...facts, ...parts.filter((each) => each !== why && each !== how)]
    .map(observe)
    .filter((each) => !present.has(observationKey(each)));
  if (added.length === 0) return text;

  const feedback = claims.find((claim) => claim.feedback)?.feedback;
  const kinds = [entry.kind, ...(feedback ? ["feedback", "preference"] : [])];
  const consumer = brain.notes.get(operation.consumer)?.title ?? operation.consumer;
  const { at, text: inserted } = filing.insert(text, {
    path,
    title,
    date,
    kind: kinds.find((kind) => kind && Object.hasOwn(filing.kinds, kind)) ?? Object.keys(filing.kinds)[0] ?? "",
    summary: summaryOf(claims),
    tags: entry.tags ?? [slug(title)],
    facts: added.map(({ feedback: _feedback, ...fact }) => fact),
    why: why ? observe(why) : feedback?.why,
    how: how ? observe(how) : (feedback?.how ?? `Keep it in mind for: ${consumer}.`),
    explained: feedback !== undefined,
    namespace: entry.namespace,
  });
  const grown = text.slice(0, at) + withLineEnds(inserted, lineEndOf(text)) + text.slice(at);
  return text === "" ? grown : withLatestDescription({ path, text: grown, layout: brain.layout }, claims);
}

/** A claim as it is written in the note at `path`, from where its source and the links in its words must be found. */
function observationIn(path: string, claim: Claim, brain: Snapshot): Observation {
  const cite = (evidence: Evidence): Quotation => {
    const source = brain.notes.get(evidence.source);
    const plain = quotationOf(evidence);
    if (!source) return plain;
    const quote = quotedIn(plain.quote ?? "", source.path, path, brain);
    return { ...plain, source: brain.layout.link(source, path, brain), quote };
  };
  const observation = observationOf(claim, cite);
  const { source } = claim.evidence;
  return brain.notes.has(source)
    ? { ...observation, text: quotedIn(observation.text, source, path, brain) }
    : observation;
}

function observationOf(claim: Claim, cite: (evidence: Evidence) => Quotation): Observation {
  const { label, leadIn, inferred, feedback, evidence, also } = claim;
  return {
    text: headOf(claim),
    isLabelled: (label ?? leadIn) !== undefined,
    ...cite(evidence),
    also: also?.map(cite),
    inferred,
    feedback,
  };
}

function quotationOf({ source, date, speaker, quote }: Evidence): Quotation {
  return { source, date, speaker, quote: dedent(quote) };
}

/** The lines under a list item keep their shape, less the indentation, or the marks of a callout, that they all share. */
function dedent(quote: string): string {
  const [first = "", ...below] = quote.split(/\r\n|[\n\r\u2028\u2029]/);
  const rest = isQuoteLine(first) ? below : outOfQuotation(below);
  const indent = Math.min(...rest.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length));
  return [first, ...rest.map((line) => line.slice(indent))].join("\n");
}
