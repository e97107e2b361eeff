/**
 * `recall/` gives the passages and claims that best answer a question. They come from a stored index that holds only
 * the shared view and the agreed transcripts, redacted. While nothing has changed, no note is read, and the code that
 * reads and judges notes' words is not loaded. So the command calls this file directly, and not through the table.
 */
import { version } from "../../../package.json";
import { hashOf, Refusal } from "../../base";
import { installedModel } from "../../model/meaning/local-model";
import { DamagedShelf, rankPassages } from "../../search";
import { forgottenSignature } from "../open/forgotten-marks";
import { OpenBrain } from "../open/open-brain";
import type { EngineOptions } from "../types/engine";
import { DEFAULT_RECALL_TOKENS, type MeaningUpdate, type Recalled } from "../types/recall";
import { choose } from "./choosing";
import type { RecallShelf, Shelves } from "./records";
import { signatureOf } from "./signature";
import { StoredIndex } from "./stored-index";

/** Raised when the same sources would give other records or terms. */
const FORMAT = 7;
/** How many passages are ranked at first, and how many if those do not fill the budget, as when they repeat each other. */
const CANDIDATES = [200, 5000];
const CHARACTERS_PER_TOKEN = 4;
/** A passage with less than this share of the best score only has a word or two of the question. */
const TELLING = 0.6;

/** It opens the brain afresh, since one that has been kept may have missed that a note became private. */
export async function recall(
  options: EngineOptions,
  query: string,
  tokens: number = DEFAULT_RECALL_TOKENS,
): Promise<Recalled[]> {
  if (!/[\p{L}\p{N}]/u.test(query)) throw new Refusal("The question has no words.");
  if (!(tokens >= 1)) throw new Refusal("The budget must be one token or more.");
  const open = new OpenBrain(options);
  const model = installedModel(options.meaning);
  const byMeaning = model && (await import("./by-meaning")).askByMeaning(open, model, query);
  const found = await withShelves(open, async (byUse) => {
    const shelves = [...byUse.values()].flat();
    const second = await byMeaning?.(byUse);
    const ranked = asNeeded((limit) => rankPassages(shelves, query, limit, second));
    return choose(ranked, shelves, query, Math.floor(tokens) * CHARACTERS_PER_TOKEN);
  });
  const telling = found.filter(({ score }) => score >= TELLING * (found[0]?.score ?? 0));
  if (telling.every(({ kind }) => kind === "episode" || kind === "transcript"))
    await (await import("./unanswered")).rememberSearch(
      open,
      query,
      telling.map(({ source }) => source),
    );
  return found;
}

/** Has the vectors made that passages lack: now, or else in the background. It does nothing while meaning is off. */
export async function updateMeaning(options: EngineOptions, { wait, onMade }: MeaningUpdate = {}): Promise<void> {
  const model = installedModel(options.meaning);
  if (!model) return;
  const open = new OpenBrain(options);
  const { passageVectors } = await import("./by-meaning");
  const most = wait ? Number.POSITIVE_INFINITY : 0;
  await withShelves(open, (shelves) => passageVectors(open, model, shelves, { most, onMade }));
}

/** The shelves are up to date, and open while `use` runs. Where one proves damaged, all are made again. */
async function withShelves<Result>(
  open: OpenBrain,
  use: (shelves: Shelves) => Promise<Result>,
  usesStored: boolean = true,
): Promise<Result> {
  const edition = hashOf(JSON.stringify([FORMAT, version, open.layout.name, forgottenSignature(open.state)]));
  const notes = new StoredIndex(open.state, "notes", edition);
  const sessions = new StoredIndex(open.state, "sessions", edition);
  try {
    const signature = signatureOf(open);
    if (usesStored) notes.load();
    if (notes.signature !== signature) await (await import("./updating")).updateNotes(open, notes, signature);
    const shelves = new Map<"notes" | "sessions", RecallShelf[]>([["notes", notes.shelves]]);
    if (open.options.transcriptFolders?.length) {
      if (usesStored) sessions.load();
      await (await import("./updating")).updateSessions(open, sessions);
      shelves.set("sessions", sessions.shelves);
    }
    return await use(shelves);
  } catch (error) {
    if (!(error instanceof DamagedShelf && usesStored)) throw error;
    return await withShelves(new OpenBrain(open.options), use, false);
  } finally {
    notes.close();
    sessions.close();
  }
}

function* asNeeded<Item>(best: (limit: number) => Item[]): Generator<Item> {
  let given = 0;
  for (const limit of CANDIDATES) {
    const items = best(limit);
    yield* items.slice(given);
    if (items.length < limit) return;
    given = limit;
  }
}
