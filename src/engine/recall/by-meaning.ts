/** How near each passage is to a question in meaning. This file is loaded only while meaning is on. */
import { counted, messageOf } from "../../base";
import { localEmbedder } from "../../model/meaning/local-embedder";
import type { LocalModel } from "../../model/meaning/local-model";
import type { Cosines } from "../../search";
import { localVectors, type Patience, type Vectors } from "../meaning/meaning";
import type { OpenBrain } from "../open/open-brain";
import type { RecallShelf, Shelves } from "./records";

/** The passages of an edited note take less than a second, so a recall waits for so many. */
const MOST_WAITED_FOR = 16;
/** The background's work is announced from this many passages, which take about a minute. */
const LONG_WORK = 1000;

/** Starts the model at once, so that it loads while the shelves are read. Where it fails, words alone rank. */
export function askByMeaning(
  open: OpenBrain,
  model: LocalModel,
  query: string,
): (shelves: Shelves) => Promise<Cosines<RecallShelf> | undefined> {
  const asked = localEmbedder(model).embed([query]);
  // It is awaited below, unless the shelves cannot be read.
  asked.catch(() => undefined);
  return async (shelves) => {
    const texts = textsOf(shelves);
    try {
      const [question] = await asked;
      if (!question?.some(Boolean)) return undefined;
      const { caches, missing, hasStarted } = await vectorsOf(open, model, shelves, texts, { most: MOST_WAITED_FOR });
      if (hasStarted && missing >= LONG_WORK)
        open.notice(`The local model reads ${counted(missing, "passage")} in the background. Words serve until then.`);
      const cacheOf = new Map([...shelves.values()].flatMap((group, at) => group.map((shelf) => [shelf, caches[at]])));
      return (shelf) =>
        texts.get(shelf)?.map((text) => (text && cacheOf.get(shelf)?.cosineOf(text, question)) || Number.NaN);
    } catch (error) {
      open.notice(`Recall went by words alone. ${messageOf(error)}`);
      return undefined;
    }
  };
}

export function passageVectors(
  open: OpenBrain,
  model: LocalModel,
  shelves: Shelves,
  patience: Patience,
): Promise<Vectors> {
  return vectorsOf(open, model, shelves, textsOf(shelves), patience);
}

type Texts = ReadonlyMap<RecallShelf, readonly string[]>;

function vectorsOf(
  open: OpenBrain,
  model: LocalModel,
  shelves: Shelves,
  texts: Texts,
  patience: Patience,
): Promise<Vectors> {
  const byUse = Array.from(
    shelves,
    ([use, group]) => [use, group.flatMap((shelf) => texts.get(shelf) ?? []).filter(Boolean)] as const,
  );
  return localVectors(model, open.state, byUse, patience);
}

/** By each passage's number. Those of dead documents are empty. */
function textsOf(shelves: Shelves): Texts {
  const textsIn = (shelf: RecallShelf): string[] =>
    Array.from({ length: shelf.passageCount }, (_, at) =>
      shelf.dead.has(shelf.documentOf(at)) ? "" : shelf.passage(at).text,
    );
  return new Map([...shelves.values()].flat().map((shelf) => [shelf, textsIn(shelf)]));
}
