/** With a model: episodes become verified claims. */
import { bodyHash } from "../../brain/hash";
import { bodyOf } from "../../brain/note";
import { counted } from "../../brain/wording";
import { CONSOLIDATE_SYSTEM } from "../consolidate-prompt";
import { deadline, type PhaseContext, type Setback } from "../phase";
import { type Episode, quotableBody } from "./episodes";
import { extract, type Finding, proposeFindings, type Source } from "./extraction";
import { piecesOf } from "./pieces";

const BATCH_CHARACTERS = 6000;

/** What one cycle reads: short episodes share a batch, and each batch counts as one source. */
export function batchesOf(episodes: readonly Episode[], { settings, scope }: PhaseContext): Episode[][] {
  const batches: Episode[][] = [];
  let room = 0;
  for (const episode of episodes) {
    const size = bodyOf(episode.note).length + 200;
    if (size > room) {
      if (batches.length >= settings.consolidateSources && scope.catchUp === undefined) break;
      batches.push([]);
      room = BATCH_CHARACTERS;
    }
    batches.at(-1)?.push(episode);
    room -= size;
  }
  return batches;
}

export async function readEpisodes(
  episodes: readonly Episode[],
  context: PhaseContext,
): Promise<{ did: string; setbacks: Setback[] }> {
  const { settings } = context;
  const isOver = deadline(context, settings.consolidateMinutes);
  const waiting = batchesOf(episodes, context);
  const findings: Finding[] = [];
  const setbacks: Setback[] = [];
  const read: Episode[] = [];
  const mustStop = (): boolean =>
    isOver() || setbacks.some((each) => each.outcome === "stopped" && each.cause !== "dry-run");

  const reader = async (): Promise<void> => {
    for (let batch = waiting.shift(); batch && !mustStop(); batch = waiting.shift()) {
      const purpose = `consolidate ${batch.map(({ note }) => note.path).join(", ")}`;
      context.progress(batch[0]?.note.path ?? "");
      const pieces = batch.map(sourcesOf);
      let isWhole = true;
      for (const sources of batch.length > 1 ? [pieces.flat()] : pieces.flat().map((piece) => [piece])) {
        const result = await extract(context, { purpose, system: CONSOLIDATE_SYSTEM, sources, earlier: findings });
        if (Array.isArray(result)) findings.push(...result);
        else setbacks.push(result);
        isWhole &&= Array.isArray(result);
      }
      if (isWhole) read.push(...batch);
    }
  };
  await Promise.all(Array.from({ length: settings.concurrentCalls }, reader));

  const proposals = await proposeFindings(findings, context);
  for (const { note } of read) {
    context.readings.record("consolidate", note.path, bodyHash(note), proposals.get(note.path) ?? []);
    context.read(note.path, findings.filter(({ claim }) => claim.evidence.source === note.path).length);
  }
  if (read.length < episodes.length)
    context.next(`Consolidate ${counted(episodes.length - read.length, "unread episode")}.`);
  const notes = new Set([...proposals.values()].flat()).size;
  return {
    did: `Read ${read.length} of ${counted(episodes.length, "episode")}, and proposed ${counted(notes, "note")}.`,
    setbacks,
  };
}

function sourcesOf({ note, date }: Episode): Source[] {
  const body = quotableBody(note);
  const passages = [{ source: note.path, origin: "note" as const, date, text: body, context: note.title }];
  return piecesOf(body).map((text) => ({ id: note.path, title: note.title, date, text, passages }));
}
