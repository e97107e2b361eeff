/** How a model reads episodes: short ones together, a long one in pieces, and each request within the model's context. */

import { counted, groupBy, hashOf, inBatches } from "../../base";
import type { Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { noteSource, type Source } from "../../brain/sources";
import { bodyWording, closedUp } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { wordsHash } from "../../review/identity";
import { hasStopped } from "../shared/asking";
import { withAnswersShortened } from "../shared/condensing";
import { askInHalves } from "../shared/halves";
import { countQueued } from "../shared/pending";
import { deadline, type PhaseContext, remarkOnMinutes, type Setback, type Step } from "../shared/phase";
import { type ShownSource, shown } from "../shared/prompt";
import { refusedAmong, refusedStretches, setNoteAside } from "../shared/set-aside";
import { Coverage, fitted, halved, piecesOf, type Stretch, stretchMark } from "../shared/stretches";
import { batchesOf, type Episode } from "./episodes";
import { type ExtractedClaim, extract, proposalsOf, proposeExtracted, roomToExtract } from "./extraction";

/** A piece of an episode, or a stretch of one. Its text is redacted. */
interface EpisodePart extends Stretch {
  readonly note: Shared<Note>;
  readonly source: Source;
  /** Whether its episode has other pieces. */
  readonly isOneOfMany: boolean;
}

const KEY_LENGTH = 12;

/** Has a model take claims from as many episodes as the limits allow, proposes them, and records what was read. */
export async function readEpisodes(episodes: readonly Episode[], context: PhaseContext): Promise<Step> {
  const { settings, readings } = context;
  const reader = new EpisodeReader(context);
  // A request shows only what earlier rounds found, so it is the same whichever answer comes first. The first batch
  // goes alone, so that the others can take up the titles that it gives.
  const batches = batchesOf(episodes, context);
  for (const round of [batches.slice(0, 1), ...inBatches(batches.slice(1), { most: settings.concurrentCalls })])
    await reader.readRound(round);

  const { findings, whole, refused, setbacks } = reader;
  const queued = countQueued(context);
  const proposed = await proposeExtracted(findings, new Set(whole.map(({ path }) => path)), context);
  // Each part is marked on its own, so that an episode too long for one cycle is finished by the next.
  for (const { part, found } of reader.answered)
    if (part.within || part.isOneOfMany)
      readings.record(
        "consolidate",
        part.note.path,
        part.within ? stretchMark(part) : pieceMark(part),
        proposalsOf(found, proposed),
      );
  for (const note of whole) {
    const own = findings.filter((each) => each.claim.evidence.source === note.path && proposed.has(each));
    readings.record("consolidate", note.path, wordsHash(note), proposalsOf(own, proposed));
    context.read(note.path, own.length);
  }
  const left = episodes.length - whole.length - refused.length;
  if (left > 0) context.next(`Consolidate ${counted(left, "unread episode")}.`);
  if (left > 0 && reader.isOver()) remarkOnMinutes("consolidateMinutes", context);
  const aside = refused.length > 0 ? ` Set ${refused.length} aside.` : "";
  const summary = `Read ${whole.length} of ${counted(episodes.length, "episode")}, and proposed ${counted(queued(), "note")}.${aside}`;
  return { summary, setbacks };
}

/** Puts batches of episodes to the model, and keeps what came of each. */
class EpisodeReader {
  readonly findings: ExtractedClaim[] = [];
  readonly setbacks: Setback[] = [];
  readonly answered: { part: EpisodePart; found: readonly ExtractedClaim[] }[] = [];
  /** The episodes that were read to their end, and those of which all that is unread was refused. */
  readonly whole: Note[] = [];
  readonly refused: Note[] = [];
  readonly isOver: () => boolean;

  constructor(private readonly context: PhaseContext) {
    this.isOver = deadline(context, context.settings.consolidateMinutes);
  }

  async readRound(round: readonly (readonly Episode[])[]): Promise<void> {
    if (round.length === 0 || this.mustStop()) return;
    const room = await roomToExtract("episodes", this.context);
    if (typeof room !== "number") this.setbacks.push(room);
    else this.findings.push(...(await Promise.all(round.map((batch) => this.readBatch(batch, room)))).flat());
  }

  private mustStop(): boolean {
    return this.isOver() || hasStopped(this.setbacks);
  }

  private async readBatch(batch: readonly Episode[], room: number): Promise<ExtractedClaim[]> {
    const { context } = this;
    context.progress(batch[0]?.note.path ?? "");
    const parts = (await Promise.all(batch.map(({ note }) => unreadParts(note, context)))).flat();
    const own: ExtractedClaim[] = [];
    const unanswered = new Set<Note>();
    const groups = parts.some(({ isOneOfMany }) => isOneOfMany) ? parts.map((part) => [part]) : [parts];
    for (const group of groups.flatMap((each) => fitted(each, room))) {
      const open = new Map(group.map(({ note }) => [note, 0]));
      const count = (some: readonly EpisodePart[], sign: number): void => {
        for (const { note, text } of some) open.set(note, (open.get(note) ?? 0) + sign * text.length);
      };
      count(group, 1);
      // The minutes are looked at only here, since a slow model must get to the halves that it can answer.
      const failed = await askInHalves(this.mustStop() ? [] : group, {
        ask: async (some, canShrink): Promise<Setback | undefined> => {
          const sources = sourcesOf(some);
          const purpose = `consolidate ${sources.map(({ id }) => id).join(", ")}`;
          const earlier = [...this.findings, ...own];
          const { findings, setback } = await extract(context, {
            purpose,
            material: "episodes",
            sources,
            earlier,
            canShrink,
          });
          own.push(...findings);
          if (setback) return setback;
          for (const part of some)
            this.answered.push({
              part,
              found: findings.filter(({ claim }) => claim.evidence.source === part.note.path),
            });
          count(some, -1);
          return undefined;
        },
        smaller: halved,
        refused(part): void {
          setNoteAside(part.note, context, part);
          count([part], -1);
        },
      });
      this.setbacks.push(...failed);
      const left = [...open].flatMap(([note, characters]) => (characters > 0 ? [note] : []));
      const named = left.filter((note) => !unanswered.has(note)).map(({ path }) => path);
      if (named.length > 0 && failed.some(({ outcome }) => outcome === "failed"))
        context.remark(`Left unread: ${named.join(", ")}.`);
      for (const note of left) unanswered.add(note);
    }
    for (const { note } of batch.filter((each) => !unanswered.has(each.note))) await this.finish(note);
    return own;
  }

  private async finish(note: Shared<Note>): Promise<void> {
    const refused = refusedStretches(note, this.context);
    const keys = refused.length > 0 ? (await partsOf(note, this.context)).map(({ key }) => key) : [];
    if (refusedAmong(keys, refused).length === 0) return void this.whole.push(note);
    setNoteAside(note, this.context);
    this.refused.push(note);
  }
}

/** A formatter does not change it. */
function pieceMark({ text }: EpisodePart): string {
  return `piece ${hashOf(bodyWording(closedUp(text)))}`;
}

async function partsOf(note: Shared<Note>, { brain }: PhaseContext): Promise<EpisodePart[]> {
  const whole = noteSource(note, brain);
  const [passage] = whole.passages;
  // Redacted before it is cut, since half a secret matches no rule.
  const redacted = await redact(passage.text);
  const source = { ...whole, passages: [{ ...passage, redacted }] };
  const texts = piecesOf(withAnswersShortened(redacted)).filter((text) => text.trim() !== "");
  return texts.map((text) => ({
    key: hashOf(text).slice(0, KEY_LENGTH),
    text,
    note,
    source,
    isOneOfMany: texts.length > 1,
  }));
}

/** What has been neither read nor refused. A note that the person named is read anew. */
async function unreadParts(note: Shared<Note>, context: PhaseContext): Promise<EpisodePart[]> {
  const { readings, scope } = context;
  const parts = await partsOf(note, context);
  if (scope.notes) return parts;
  const covered = new Coverage([...readings.marks("consolidate", note.path), ...refusedStretches(note, context)]);
  const exact = ({ text }: EpisodePart): string[] => [
    `piece ${hashOf(closedUp(text).replaceAll("\r\n", "\n").trim())}`,
  ];
  return parts
    .filter(
      (part) =>
        !readings.includes(
          "consolidate",
          note.path,
          () => pieceMark(part),
          () => exact(part),
        ),
    )
    .flatMap((part) => covered.rest(part));
}

/** One source for each episode that has a part among these. */
function sourcesOf(parts: readonly EpisodePart[]): ShownSource[] {
  return [...groupBy(parts, ({ note }) => note.path)].map(([id, own]) => ({
    ...own[0].source,
    id,
    text: shown(own[0].note, own.map(({ text }) => text).join("")),
  }));
}
