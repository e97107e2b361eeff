/** Turns the notes of the shared view into passages and claims. */
import { firstAfter, hashOf, oneLine, stemOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isListing } from "../../brain/cited-notes";
import { MARK_WORD } from "../../brain/layouts/memory";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { bodyOf, isEpisode, isKnowledge, type Note } from "../../brain/notes/note";
import { type PlacedObservation, quotationsIn } from "../../brain/notes/observation";
import type { Shared, SharedView } from "../../brain/shared-view";
import { holdsClaims, observationsOf, parseTranscriptName, quotableBody, sourceNote } from "../../brain/sources";
import {
  blanked,
  comparable,
  type PassagePlace,
  passagesIn,
  pictureRanges,
  type Range,
  struckRanges,
  textOf,
  withoutCode,
  withoutQuoteMarks,
  withoutStruck,
  withRangesReplaced,
} from "../../markdown";
import { findSecrets, redact } from "../../model/secrets/redact";
import type { RecalledKind } from "../types/recall";
import type { Indexable, PassageRecord, SourceRecord } from "./records";
import { headingOf, shownText } from "./shown-text";
import { spokenTurns } from "./talks";

/** What the remark on a superseded claim gives as the statement that holds. */
const SUCCESSOR = /“(.+)”/s;
/** The text of a claim that was taken word for word, such as "Decision". Its quotation is the statement. */
const LABEL = new RegExp(String.raw`^(?:${MARK_WORD}|\p{Lu}[\p{Ll}-]+)$`, "u");

/** A template says nothing of its own. */
export function indexableNotes(shared: SharedView, brain: Snapshot): Indexable[] {
  return shared.notes
    .filter(({ type, fields }) => type !== "template" && !(type !== "task" && fields.superseded_by))
    .map((note) => {
      // Besides its text, these are all that its records take from the rest of the brain.
      const cited = claimsIn(note, brain).flatMap(quotationsIn);
      const taken = [brain.dateOf(note), note.type, note.title, cited.map(({ source }) => nameOf(source, note, brain))];
      const listed = isListing(note) ? shared.bodyOf(note) : "";
      return {
        key: hashOf(`${JSON.stringify([note.path, ...taken, listed])}${note.written}`),
        read: () => recordsOf(note, shared, brain),
      };
    });
}

function claimsIn(note: Note, brain: Snapshot): readonly PlacedObservation[] {
  return holdsClaims(note) || brain.layout.filing ? observationsOf(note, brain) : [];
}

/** The name under which a cited source's own passages are indexed. */
function nameOf(source: string, from: Note, brain: Snapshot): string {
  return parseTranscriptName(source) ? source : (sourceNote(brain, source, from.path)?.path ?? source);
}

async function recordsOf(
  note: Shared<Note>,
  shared: SharedView,
  brain: Snapshot,
): Promise<[SourceRecord, PassageRecord[]]> {
  const date = brain.dateOf(note);
  const description = textOf(note.fields.description);
  const tags = [stemOf(note.path), ...note.aliases, ...note.tags].filter((each) => each !== note.title).join(" ");
  // A secret may be named in one place and stand bare in another, so the note is searched whole.
  const secrets = await findSecrets(withRangesReplaced(note.text, pictureRanges(note.text), blanked));
  const values = secrets.flatMap((range) => withoutQuoteMarks(note.text.slice(...range)).match(/\S.*/g) ?? []);
  const safe = (text: string): string => values.reduce((rest, value) => rest.replaceAll(value, "[REDACTED]"), text);

  const entries = entriesOf(note, brain.layout).filter(({ form }) => form !== "file");
  const spent = entries.filter(({ standing }) => standing !== "holds");
  const isSpent = (at: number): boolean => spent.some(({ start, text }) => start <= at && at < start + text.length);
  const claims = claimsIn(note, brain).map((claim) =>
    isSpent(claim.start) ? { ...claim, superseded: claim.superseded ?? "" } : claim,
  );
  const leftOut = [
    ...claims.map(({ start, end }): Range => [start, end]),
    ...spent.map(({ start, text }): Range => [start, start + text.length]),
    ...(note.text.includes("~~") ? struckRanges(withoutCode(note.text)) : []),
    ...pictureRanges(note.text),
  ];
  const whole = blanked(note.text.slice(0, note.bodyStart)) + quotableBody(note);
  const body = withRangesReplaced(whole, leftOut, blanked).slice(note.bodyStart);
  const inBody = secrets.map(([start, end]): Range => [start - note.bodyStart, end - note.bodyStart]);

  const breaks = Array.from(note.text.matchAll(/\n/g), ({ index }) => index);
  const lineAt = (at: number): number => firstAfter(breaks, Number, at - 1) + 1;
  const kind = kindOf(note, brain);
  const turns = spokenTurns(body, note.type === "meeting");
  const listed = isListing(note) && shared.bodyOf(note) !== bodyOf(note) ? shared.bodyOf(note) : undefined;
  const shown = listed === undefined ? body : onlyLinesOf(listed, body);
  const blocks = entries.filter(({ form }) => form === "block");
  const places =
    blocks.length > 0
      ? blocks.flatMap((block) => placesInBlock(block, shown))
      : passagesIn(shown, new Set(turns.map(({ start }) => start)));
  const passages = places.map((place): PassageRecord => {
    const at = note.bodyStart + place.start;
    const turn = turns[firstAfter(turns, ({ start }) => start, place.start) - 1];
    const entry = entries[firstAfter(entries, ({ start }) => start, at) - 1];
    return {
      text: shownText(shown, place, inBody),
      kind,
      date: entry?.date ?? date,
      speaker: turn && place.start < turn.end ? safe(turn.name) : undefined,
      under: entry?.form === "block" ? safe(entry.title) : headingOf(shown, place, inBody, note.title),
      line: lineAt(at),
      isListing: (isListing(note) && !brain.layout.instructions) || undefined,
    };
  });

  // A title that is only the file's name has not been searched yet.
  const title = note.text.includes(note.title) ? safe(note.title) : await redact(note.title);
  const summary = description && !spent.length ? oneLine(safe(withoutStruck(description))) : "";
  const isShown = ({ start, end }: PlacedObservation): boolean => {
    const lines = note.text.slice(start, end);
    return listed === undefined || onlyLinesOf(listed, lines) === lines;
  };
  const stated = claimRecords(claims.filter(isShown), safe, lineAt, (source) => nameOf(source, note, brain));
  const all = [...passages.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)), ...stated];
  // A task may be all title, and a memory all description.
  if (all.length === 0 && (summary || "title" in note.fields))
    all.push({ text: summary || title, kind, date, line: 1 });
  const source = { name: note.path, title, date, tags: safe(`${tags} ${summary}`) };
  return [source, all.sort((a, b) => (a.line ?? 0) - (b.line ?? 0))];
}

/** A block's keys and stamps are its tool's own, and are left out. */
function placesInBlock({ note, start, text, quotable }: Entry, body: string): PassagePlace[] {
  const from = Math.max(0, quotable.start - note.bodyStart);
  return passagesIn(body.slice(from, start + text.length - note.bodyStart)).map((place) => ({
    start: from + place.start,
    end: from + place.end,
    above: [],
  }));
}

function kindOf(note: Note, { layout }: Snapshot): RecalledKind {
  if (isEpisode(note)) return "episode";
  const isLoaded = note.type === "memory" || (note.type === "index" && (layout.filing ?? layout.instructions));
  return isKnowledge(note) || isLoaded ? "knowledge" : "note";
}

/** The text with each line blanked that `kept` lacks. */
function onlyLinesOf(kept: string, text: string): string {
  const lines = new Set(kept.split("\n").map((line) => line.trim()));
  return text.replace(/.+/g, (line) => (lines.has(line.trim()) ? line : blanked(line)));
}

/** A superseded claim is not shown. Its words find the statement that took its place. */
function claimRecords(
  claims: readonly PlacedObservation[],
  safe: (text: string) => string,
  lineAt: (offset: number) => number,
  sourceNamed: (source: string) => string,
): PassageRecord[] {
  const holds = ({ superseded }: PlacedObservation): boolean => superseded === undefined;
  const successorOf = (claim: PlacedObservation): PlacedObservation => {
    const said = comparable(SUCCESSOR.exec(claim.superseded ?? "")?.[1] ?? "");
    const says = ({ text, quote = "" }: PlacedObservation): boolean => [text, quote].map(comparable).includes(said);
    return (said && claims.find((each) => holds(each) && says(each))) || claim;
  };
  const successors = new Map(claims.map((claim) => [claim, successorOf(claim)]));
  return [...new Set(successors.values())].map((claim): PassageRecord => {
    const all = claims.filter((each) => successors.get(each) === claim);
    const { text, quote, date, speaker, superseded = "", start } = claim;
    const statement = quote && LABEL.test(text) ? `${text}: ${quote}` : text;
    const shown = holds(claim) ? { text: safe(statement), date, speaker } : undefined;
    const quotes = all.flatMap((each) =>
      quotationsIn(each).map(({ source, quote = "" }) => ({
        source: sourceNamed(source),
        quote: safe(quote),
        isSuperseded: holds(each) ? undefined : (true as const),
      })),
    );
    const words = [...all.map((each) => safe(each.text)), ...quotes.map((each) => each.quote)];
    return {
      ...(shown ?? { text: safe(SUCCESSOR.exec(superseded)?.[1] ?? "") }),
      kind: "claim",
      line: lineAt(start),
      foundBy: words.filter((each) => !shown?.text.includes(each)).join("\n"),
      quotes,
    };
  });
}
