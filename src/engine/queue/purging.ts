/** The changes that take a forgotten source out of everything under `.sleep-cycle/`. */

import { readdirSync } from "node:fs";
import { attempt, hashOf, isMarkdown } from "../../base";
import { parseTranscriptName } from "../../brain/sources";
import { isListItem } from "../../markdown";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import { RULES_PAGE } from "../../phases/rules/ledger";
import { TYPED_PAGE } from "../../phases/rules/sessions";
import { sourcesCitedBy } from "../../review/claims/claim";
import { presetOf } from "../../review/decision";
import type { Erasure } from "../../review/forgetting/erasure";
import { mapTexts, pruned, sourcedIn, sourceOf, textsIn } from "../../review/forgetting/stored-texts";
import { isWord, type Traces } from "../../review/forgetting/traces";
import type { FileChange } from "../../review/proposal";
import { ifPresent } from "../../review/state/disk";
import { JOURNAL_FOLDER, listPages } from "../../review/state/journal-pages";
import { isStoredRecord, SHARED_FOLDERS, type StoredRecord } from "../../review/state/packs";
import { AGENT_CYCLE, QUEUE_FOLDER, readHistory, readQueue } from "../../review/state/records";
import { revisionOf } from "../../review/state/revising";
import type { State } from "../../review/state/state";
import { terms } from "../../search";
import { EXPORTS_FOLDER } from "../connections/export-lists";
import type { OpenBrain } from "../open/open-brain";
import { historyWithout } from "./purged-history";
import { proposalWithout } from "./purged-proposal";

const NOTEBOOK = "local/notebook";
/** The folders whose records hold no text but the names of notes, and perhaps a typed reason. */
const NAMING = [...SHARED_FOLDERS, "local/decisions", "local/cycles"];
/** The folders whose records may quote a source. */
const QUOTING = [QUEUE_FOLDER, "local/history", JOURNAL_FOLDER, NOTEBOOK];
/** In a cycle's report, the keys whose values are no free text. */
const FIXED_KEYS = ["id", "at", "name", "status", "kind", "model", "automatic"];

/** Every path and every transcript's id that the state names. */
export function namesInState(state: State): Set<string> {
  const names = new Set<string>();
  const note = (text: string): string => {
    const name = isMarkdown(text) ? text : parseTranscriptName(text)?.id;
    if (name !== undefined) names.add(name);
    return text;
  };
  const records = recordsIn(state, [...NAMING, ...QUOTING]);
  mapTexts(records, note);
  for (const { source } of sourcedIn(records)) names.add(source);
  return names;
}

/** `changes` are those that the notes get. `hashedTerms` are those of a transcript, which is not read again for this. */
export function purgeOf(
  open: OpenBrain,
  erasure: Erasure,
  changes: readonly FileChange[],
  hashedTerms: readonly string[],
): FileChange[] {
  const { state, layout } = open;
  const made = sourcedIn(recordsIn(state, QUOTING)).filter(({ source }) => erasure.isSource(source));
  const traces = erasure.traces.with([...made.flatMap(({ item }) => saidIn(item)), ...titlesFrom(state, erasure)]);
  const hashes = new Set(hashedTerms);
  const hasTerm = (text: string): boolean =>
    hashes.size > 0 && terms(text).some((term) => isWord(term) && hashes.has(hashOf(term)) && !traces.kept().has(term));
  const paths = [...erasure.names, ...erasure.gone, ...erasure.renamed.keys()];
  /** The widest test, for what is only an account of past work. */
  const hints = (text: string): boolean =>
    paths.some((path) => text.includes(path)) || traces.tells(text) || hasTerm(text);

  const queue = readQueue(state);
  const history = historyWithout(open, erasure, traces, changes);
  return [
    ...revisionOf(state, QUEUE_FOLDER, (record) => {
      const proposal = queue.get(String(record.id));
      const rest = proposal && proposalWithout(proposal, erasure, traces, layout);
      return rest === proposal ? record : rest && withClaimsRecounted(rest);
    }),
    ...revisionOf(state, "local/history", (record, name) => (history.has(name) ? history.get(name) : record)),
    ...NAMING.flatMap((folder) => revisionOf(state, folder, (record) => withoutNames(record, erasure, traces))),
    ...revisionOf(state, JOURNAL_FOLDER, (report) => reportWithout(report, erasure, hints)),
    ...listPages(state).flatMap((name) => rewritten(state, name, (page) => pageWithout(page, hints))),
    ...revisionOf(state, NOTEBOOK, (page, name) => notebookWithout(page, name, erasure, traces, hints)),
    ...["local/notes.json", "local/left-out.json"].flatMap((name) =>
      rewritten(state, name, (text) => withoutKeys(text, erasure, traces)),
    ),
    ...filesIn(state, EXPORTS_FOLDER).flatMap((name) =>
      rewritten(state, name, (text) => (paths.some((id) => text.includes(JSON.stringify(id))) ? undefined : text)),
    ),
    ...[...filesIn(state, "local/damaged"), AGENT_CYCLE].flatMap((name) =>
      rewritten(state, name, (text) => (hints(text) ? undefined : text)),
    ),
  ];
}

function recordsIn(state: State, folders: readonly string[]): StoredRecord[] {
  return folders.flatMap((folder) => [
    ...state.listLoose(folder).map((name) => state.readWhole(name) ?? {}),
    ...[...state.packsIn(folder).values()].flatMap((records) => [...records.values()]),
  ]);
}

function filesIn(state: State, folder: string): string[] {
  const entries = ifPresent(() => readdirSync(state.file(folder), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => (entry.isFile() ? `${folder}/${entry.name}` : []));
}

function rewritten(state: State, name: string, edit: (text: string) => string | undefined): FileChange[] {
  const change = state.change(name);
  const after = change.before && edit(change.before);
  return after === change.before ? [] : [{ ...change, after }];
}

/** The titles of the notes, pending or turned down, that were made of the source alone. */
function titlesFrom(state: State, { isSource }: Erasure): string[] {
  const proposals = [
    ...readQueue(state).values(),
    ...readHistory(state).flatMap((past) => (past.verdict === "rejected" ? past.proposal : [])),
  ];
  return proposals
    .flatMap(({ operations }) => operations.filter((each) => each.op === "claims"))
    .flatMap(({ title, existing, claims }) =>
      !existing && claims.every((claim) => sourcesCitedBy([claim]).some(isSource)) ? title : [],
    );
}

/** The words in a claim, a quotation, an open loop or a summary, without those of its form. */
function saidIn(item: object): string[] {
  const worded = [
    "text",
    "quote",
    "evidence",
    "feedback",
    "supports",
    "leadIn",
    "summary",
    "why",
    "how",
    "accomplishments",
    "friction",
  ];
  return Object.entries(item).flatMap(([key, value]) => {
    if (!worded.includes(key)) return [];
    return isStoredRecord(value) ? saidIn(value) : textsIn(value);
  });
}

/** A decision stands by its hashes, so it loses only the names that were made of the source's words. */
function withoutNames(record: StoredRecord, erasure: Erasure, traces: Traces): StoredRecord {
  const named = mapTexts(record, (text) => {
    if (erasure.renamed.has(text)) return erasure.pathOf(text);
    return /\.md\b/i.test(text) && !erasure.keeps(text) && traces.tells(text) ? hashOf(text) : text;
  });
  const { reason } = named;
  return typeof reason === "string" && traces.tells(reason) ? { ...named, reason: presetOf(reason) } : named;
}

function reportWithout(report: StoredRecord, { isSource }: Erasure, hints: (text: string) => boolean): StoredRecord {
  const rest = pruned(report, (item) => (typeof item === "string" ? hints(item) : isSource(sourceOf(item) ?? "")));
  return JSON.parse(JSON.stringify(rest), (key: string, value: unknown) =>
    typeof value === "string" && !FIXED_KEYS.includes(key) && hints(value) ? "" : value,
  );
}

/** A page's headings and its first sentence are the product's own words. All else is an item. */
function pageWithout(page: string, hints: (text: string) => boolean): string {
  return page
    .split(/(?<=\n)/)
    .filter((line) => !isListItem(line.trimStart()) || !hints(line))
    .join("");
}

/** An item that names another source goes only if it quotes this one. */
function notebookWithout(
  page: StoredRecord,
  name: string,
  erasure: Erasure,
  traces: Traces,
  hints: (text: string) => boolean,
): object | undefined {
  const goes = (item: unknown): boolean => {
    const source = sourceOf(item);
    if (source !== undefined)
      return erasure.isSource(source) || textsIn(item).some((text) => traces.repeats(text) && traces.quotes(text));
    // A rule that stands in its file keeps its record, though the source said it too.
    const rule = name === `${NOTEBOOK}/${RULES_PAGE}.json` && isStoredRecord(item) ? saidIn(item).join(" ") : "";
    if (rule && terms(rule).every((term) => traces.kept().has(term))) return false;
    return textsIn(item).some((text) => erasure.isSource(text) || hints(text));
  };
  const rest = pruned(page, goes);
  // Affect is a sum over transcripts, and is measured again from those that are left.
  // So are the typed sentences, since a fork of the transcript repeats them under a name of its own.
  const isSum =
    ["affect", TYPED_PAGE].some((each) => name === `${NOTEBOOK}/${each}.json`) &&
    erasure.names.some((each) => !isMarkdown(each));
  return isSum || !isStoredRecord(rest) ? undefined : rest;
}

/** For the files that keep something of each note under its path. */
function withoutKeys(text: string, erasure: Erasure, traces: Traces): string | undefined {
  const goes = (path: unknown): boolean =>
    typeof path === "string" &&
    isMarkdown(path) &&
    (erasure.isSource(path) || erasure.hasChanged(path) || (!erasure.keeps(path) && traces.tells(path)));
  const isKept = (path: unknown): boolean =>
    !goes(path) || (erasure.keeps(String(path)) && !erasure.renamed.has(String(path)));
  const data = attempt((): unknown =>
    JSON.parse(text, (key: string, value: unknown) => {
      if (Array.isArray(value)) return value.filter((each) => each !== undefined);
      return goes(key) || !isKept(value) ? undefined : value;
    }),
  );
  return data === undefined ? undefined : JSON.stringify(data);
}
